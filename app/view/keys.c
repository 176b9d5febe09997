#include "app/view/keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli.h"

const char *const sb_key_names[SB_KEY_COUNT + 1] = {
    [SB_KEY_NEXT_PATH] = "tab",
    [SB_KEY_CUDA] = "1",
    [SB_KEY_GLSL] = "2",
    [SB_KEY_INLINE] = "3",
    [SB_KEY_CUBES] = "c",
    [SB_KEY_SMALLER] = "[",
    [SB_KEY_LARGER] = "]",
    [SB_KEY_SPIN] = "space",
    [SB_KEY_LEFT] = "left",
    [SB_KEY_RIGHT] = "right",
    [SB_KEY_UP] = "up",
    [SB_KEY_DOWN] = "down",
    [SB_KEY_BALL] = "b",
    [SB_KEY_MATERIALS] = "m",
    [SB_KEY_CROSS] = "x",
    [SB_KEY_DIFFERENCE] = "d",
    [SB_KEY_DARKER] = "-",
    [SB_KEY_BRIGHTER] = "=",
    [SB_KEY_AUTO_EXPOSURE] = "e",
    [SB_KEY_TONE_CURVE] = "t",
    [SB_KEY_PREVIOUS_FILE] = "pageup",
    [SB_KEY_NEXT_FILE] = "pagedown",
    [SB_KEY_PAUSE] = "k",
    [SB_KEY_PREVIOUS_FRAME] = ",",
    [SB_KEY_NEXT_FRAME] = ".",
    [SB_KEY_BACK] = "j",
    [SB_KEY_FORWARD] = "l",
    [SB_KEY_BEGINNING] = "0",
    [SB_KEY_LOOP] = "o",
    [SB_KEY_VSYNC] = "v",
    [SB_KEY_FULL_SCREEN] = "f",
    [SB_KEY_SCREENSHOT] = "s",
    [SB_KEY_HUD] = "h",
    [SB_KEY_HELP] = "f1",
    [SB_KEY_RESET] = "r",
    [SB_KEY_QUIT] = "esc",
};

bool sb_key_find(const char *name, sb_key *key)
{
    char lower[16] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    if (strcmp(lower, "+") == 0) // the same key on some keyboards, and the natural one on the rest
        lower[0] = '=';
    for (*key = 0; *key < SB_KEY_COUNT; ++*key)
        if (strcmp(lower, sb_key_names[*key]) == 0)
            return true;
    return false;
}

bool sb_key_from_window(const char *name, bool repeated, sb_key *key)
{
    return sb_key_find(strcmp(name, "f11") == 0 ? sb_key_names[SB_KEY_FULL_SCREEN] : name, key) &&
           (!repeated || (*key >= SB_KEY_LEFT && *key <= SB_KEY_DOWN) || *key == SB_KEY_DARKER ||
            *key == SB_KEY_BRIGHTER || (*key >= SB_KEY_PREVIOUS_FRAME && *key <= SB_KEY_FORWARD));
}

static bool parse_press(const char *text, size_t length, sb_key_press *press, sb_error *error)
{
    while (length && isspace((unsigned char)*text))
        text++, length--;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    char word[64] = "";
    if (length >= sizeof word)
        return sb_fail(error, SB_ERROR_USAGE, "'%.20s...' is too long for FRAME:KEY", text);
    memcpy(word, text, length);

    sb_pair pair;
    if (!sb_parse_pair(word, ':', "FRAME:KEY", &pair, error) ||
        !sb_parse_count(pair.first, 0, INT32_MAX, &press->frame, error))
        return false;
    int unknown; // parsing it as a choice words the error
    return sb_key_find(pair.second, &press->key) ||
           sb_parse_choice(pair.second, sb_key_names, &unknown, error);
}

static void insert(sb_key_script *script, sb_key_press press)
{
    size_t at = script->count++;
    for (; at > 0 && script->presses[at - 1].frame > press.frame; at--)
        script->presses[at] = script->presses[at - 1];
    script->presses[at] = press;
}

bool sb_key_script_add(sb_key_script *script, const char *text, sb_error *error)
{
    size_t count = script->count + 1;
    for (const char *c = text; *c; c++)
        count += *c == ',';
    sb_key_press *presses = realloc(script->presses, count * sizeof *presses);
    if (!presses)
        return sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory for %zu keys", count);
    script->presses = presses;

    for (bool more = true; more;) {
        size_t length = strcspn(text, ",");
        if (length && text[length - 1] == ':' && text[length]) // the comma is the key
            length += 1 + strcspn(text + length + 1, ",");
        sb_key_press press;
        if (!parse_press(text, length, &press, error))
            return false;
        insert(script, press);
        more = text[length];
        text += length + 1;
    }
    return true;
}
