# shellcheck shell=bash
# Bash completion for skybridge. Commands, options and choices are read from its --help pages.

_skybridge() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 commands command=view page words=
    commands=$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi
    page=$("$program" "$command" --help 2>/dev/null | sed -nE 's/^  (-., )?--/--/p')

    # Bash makes a word of the sign in --option=value.
    if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
    local line value=
    while read -r line; do
        line=${line%%  *}
        if [[ $line == "$previous "* ]]; then value=${line#* }; fi
    done <<<"$page"

    if [[ $value ]]; then
        words=$(tr '|' '\n' <<<"$value" | grep -xE '[[:lower:]0-9-]+') # not FILE, N or 1..3
    elif [[ $word == -* ]]; then
        words=$(cut -d ' ' -f 1 <<<"$page")
    elif ((COMP_CWORD == 1)); then
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word"; compgen -f -- "$word")
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# With no match, file names are offered.
complete -o default -F _skybridge skybridge
