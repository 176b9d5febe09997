#include "app/console.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/text.h"

void sb_say(const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    sb_text_make_printable(line);
    fprintf(stderr, "skybridge: %s\n", line);
    fflush(stderr);
}

int sb_say_error(const sb_error *error)
{
    sb_say("%s", error->message);
    return error->status == SB_ERROR_USAGE ? SB_EXIT_USAGE : SB_EXIT_FAILED;
}

void sb_json_add_text(cJSON *object, const char *key, const char *text)
{
    cJSON *item = cJSON_AddStringToObject(object, key, text);
    if (!item)
        return;
    // cJSON escapes control characters itself, but copies any other byte as it is.
    for (const char *next = item->valuestring; *next;) {
        char *start = item->valuestring + (next - item->valuestring);
        if (sb_text_next(&next) >= 0x80 && next == start + 1)
            *start = '?';
    }
}

void sb_json_print(cJSON *json)
{
    char *text = cJSON_Print(json);
    if (text)
        puts(text);
    free(text);
    cJSON_Delete(json);
}
