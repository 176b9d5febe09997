#include "base/text.h"

#include <stdarg.h>
#include <string.h>

enum {
    REPLACEMENT_CHARACTER = 0xFFFD
};

char *sb_text_format(sb_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = sb_allocate(size, 1, error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

uint32_t sb_text_next(const char **text)
{
    static const uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return REPLACEMENT_CHARACTER;

    const int length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return REPLACEMENT_CHARACTER;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < smallest_of_length[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return REPLACEMENT_CHARACTER;
    *text += length - 1;
    return code;
}

static bool is_printable(uint32_t code)
{
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return !control && !reorders && (code < REPLACEMENT_CHARACTER || code > 0xFFFF);
}

void sb_text_make_printable(char *text)
{
    for (const char *next = text; *next;) {
        const char *start = next;
        if (!is_printable(sb_text_next(&next)))
            *text++ = '?';
        else
            while (start < next)
                *text++ = *start++;
    }
    *text = '\0';
}

void sb_text_write_xml(FILE *stream, const char *text)
{
    while (*text) {
        const char *start = text;
        const uint32_t code = sb_text_next(&text);
        if (!is_printable(code))
            fputc('?', stream);
        else if (strchr("<>&\"'", *start))
            fprintf(stream, "&#%u;", code);
        else
            fwrite(start, 1, (size_t)(text - start), stream);
    }
}

size_t sb_text_distance(const char *a, const char *b)
{
    enum {
        LONGEST = 32
    };
    const size_t a_length = SB_MIN(strlen(a), LONGEST), b_length = SB_MIN(strlen(b), LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = SB_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = SB_MIN(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = SB_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}
