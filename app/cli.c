#include "app/cli.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/console.h"
#include "base/text.h"

enum {
    MAX_OPTIONS = 48,
    FIRST_CODE = 256,
    HELP_COLUMN = 28
};

bool sb_parse_number(const char *text, double min, double max, double *number, sb_error *error)
{
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || isspace((unsigned char)*text) || strpbrk(text, "xX") ||
        !isfinite(value) || value < min || value > max)
        return sb_fail(error, SB_ERROR_USAGE, "'%s' is not a number from %.10g to %.10g", text, min,
                       max);
    *number = value;
    return true;
}

bool sb_parse_count(const char *text, double min, double max, uint32_t *count, sb_error *error)
{
    double value;
    if (text[strspn(text, "0123456789")] || !sb_parse_number(text, min, max, &value, error))
        return sb_fail(error, SB_ERROR_USAGE, "'%s' is not a whole number from %.0f to %.0f", text,
                       min, max);
    *count = (uint32_t)value;
    return true;
}

static void join(const char *const *words, const char *separator, char *text, size_t size)
{
    *text = '\0';
    for (size_t i = 0; words[i]; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s", i ? separator : "", words[i]);
    }
}

bool sb_parse_choice(const char *text, const char *const *choices, int *choice, sb_error *error)
{
    for (int i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            *choice = i;
            return true;
        }
    }
    char list[512];
    join(choices, ", ", list, sizeof list);
    return sb_fail(error, SB_ERROR_USAGE, "'%s' is not one of %s", text, list);
}

bool sb_parse_pair(const char *text, char separator, const char *form, sb_pair *pair,
                   sb_error *error)
{
    const char *middle = strchr(text, separator);
    if (!middle || strlen(text) >= sizeof pair->first)
        return sb_fail(error, SB_ERROR_USAGE, "'%s' is not of the form %s", text, form);
    snprintf(pair->first, sizeof pair->first, "%.*s", (int)(middle - text), text);
    snprintf(pair->second, sizeof pair->second, "%s", middle + 1);
    return true;
}

const char *sb_suggest(const char *typed, const char *const *words)
{
    const char *best = NULL;
    size_t best_distance = strlen(typed) <= 4 ? 2 : 3;
    for (; *words; words++) {
        const bool begins = strlen(typed) > 2 && strncmp(*words, typed, strlen(typed)) == 0;
        const size_t distance = begins ? 1 : sb_text_distance(typed, *words);
        if (distance < best_distance) {
            best = *words;
            best_distance = distance;
        }
    }
    return best;
}

void sb_print_version(void)
{
    puts("skybridge " SB_VERSION);
}

static void print_option(const sb_option *option)
{
    char value[128];
    if (option->choices)
        join(option->choices, "|", value, sizeof value);
    else
        snprintf(value, sizeof value, "%s", option->value ? option->value : "");
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    column += printf("--%s%s%s", option->name, *value ? " " : "", value);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - column, "", option->help);
}

static bool store_value(const sb_option *option, const char *text, sb_error *error)
{
    if (option->count)
        return sb_parse_count(text, option->min, option->max, option->count, error);
    if (option->number)
        return sb_parse_number(text, option->min, option->max, option->number, error);
    if (option->choice)
        return sb_parse_choice(text, option->choices, option->choice, error);
    if (option->parse)
        return option->parse(text, option->target, error);
    if (option->flag)
        *option->flag = true;
    else if (*text)
        *option->text = text;
    else
        return sb_fail(error, SB_ERROR_USAGE, "the value is empty");
    return true;
}

static bool fail_unknown(const sb_option *options, const char *command, const char *word,
                         sb_error *error)
{
    const char *names[MAX_OPTIONS] = {0};
    for (size_t i = 0; options[i].name; i++)
        names[i] = options[i].name;
    char typed[64];
    const char *name = word + strspn(word, "-");
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
    const char *meant = sb_suggest(typed, names);
    if (meant)
        return sb_fail(error, SB_ERROR_USAGE, "unknown option '%s'; did you mean --%s?", word,
                       meant);
    return sb_fail(error, SB_ERROR_USAGE, "unknown option '%s'; see %s --help", word, command);
}

static const sb_option *find_option(const sb_option *options, int code)
{
    for (int i = 0; options[i].name; i++)
        if (code == FIRST_CODE + i || (code && code == options[i].letter))
            return &options[i];
    return NULL;
}

// Stores every option, and moves the operands to the front of argv + 1.
static bool read_words(const sb_option *options, const char *command, int argc, char **argv,
                       sb_operands *operands, sb_error *error)
{
    struct option table[MAX_OPTIONS] = {0};
    char letters[2 * MAX_OPTIONS] = "-:"; // operands come back as code 1, a missing value as ':'
    for (int i = 0; options[i].name; i++) {
        const int argument = options[i].flag ? no_argument : required_argument;
        table[i] = (struct option){options[i].name, argument, NULL, FIRST_CODE + i};
        if (options[i].letter)
            snprintf(strchr(letters, '\0'), 3, "%c%s", options[i].letter, argument ? ":" : "");
    }

    optind = 0;
    for (int at = 1, code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;
         at = optind) {
        if (code == 1) {
            operands->words[operands->count++] = optarg;
            continue;
        }
        const sb_option *option = find_option(options, code == '?' || code == ':' ? optopt : code);
        // getopt takes abbreviations, which a later option could make ambiguous. We take none.
        if (!option || (argv[at][1] == '-' && strcspn(argv[at] + 2, "=") != strlen(option->name)))
            return fail_unknown(options, command, argv[at], error);
        if (code == '?' || code == ':')
            return sb_fail(error, SB_ERROR_USAGE, "--%s %s value", option->name,
                           code == ':' ? "needs a" : "takes no");
        if (!store_value(option, optarg, error)) {
            sb_error_prefix(error, "--%s", option->name);
            return false;
        }
    }
    while (optind < argc)
        operands->words[operands->count++] = argv[optind++];
    return true;
}

static const char *program_of(const sb_cli *cli)
{
    return cli->program ? cli->program : "skybridge";
}

static bool check_operands(const sb_cli *cli, const sb_operands *operands, sb_error *error)
{
    if (operands->count < cli->min_operands)
        return sb_fail(error, SB_ERROR_USAGE, "a file is missing; usage: %s %s", program_of(cli),
                       cli->usage);
    if (operands->count > cli->max_operands)
        return sb_fail(error, SB_ERROR_USAGE, "unexpected '%s'; usage: %s %s",
                       operands->words[cli->max_operands], program_of(cli), cli->usage);
    return true;
}

bool sb_cli_parse(const sb_cli *cli, int argc, char **argv, sb_operands *operands)
{
    bool help = false, version = false;
    sb_option options[MAX_OPTIONS] = {0};
    size_t count = 0;
    for (; cli->options[count].name; count++)
        options[count] = cli->options[count];
    options[count++] = (sb_option){"help", 'h', .help = "print this page", .flag = &help};
    options[count++] = (sb_option){"version", .help = "print the version", .flag = &version};

    *operands = (sb_operands){.words = argv + 1, .exit_status = SB_EXIT_DONE};
    char command[64];
    snprintf(command, sizeof command, "skybridge %s", argv[0]);
    sb_error error;
    if (!read_words(options, cli->program ? cli->program : command, argc, argv, operands, &error) ||
        (!help && !version && !check_operands(cli, operands, &error))) {
        operands->exit_status = sb_say_error(&error);
        return false;
    }
    if (help) {
        printf("Usage: %s %s\n\n%s\n\nOptions:\n", program_of(cli), cli->usage, cli->about);
        for (size_t i = 0; i < count; i++)
            print_option(&options[i]);
    } else if (version) {
        sb_print_version();
    }
    return !help && !version;
}
