#include "app/gaps/page.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include "base/text.h"

enum {
    LINE_BYTES = 1024
};

// Steps past one printable character.
static sb_glyph next_glyph(const char **text)
{
    const char *start = *text;
    sb_glyph glyph = {.width = (uint8_t)sb_terminal_character_columns(sb_text_next(text))};
    memcpy(glyph.bytes, start, (size_t)(*text - start));
    return glyph;
}

static int width_of(const char *text, const char *end)
{
    int width = 0;
    while (text < end)
        width += next_glyph(&text).width;
    return width;
}

static void add_glyph(sb_page *page, sb_glyph glyph)
{
    glyph.style = (uint8_t)page->style;
    page->column += glyph.width;
    (void)sb_array_add(&page->glyphs, glyph, &page->error);
}

static void add_printable(sb_page *page, const char *text, const char *end)
{
    while (text < end)
        add_glyph(page, next_glyph(&text));
}

static void pad_to(sb_page *page, int column)
{
    while (page->column < column)
        add_glyph(page, (sb_glyph){" ", 1});
}

// Formats the arguments that follow `format` into the array `text`, and makes it printable.
#define FORMAT_PRINTABLE(text, format)                    \
    do {                                                  \
        va_list arguments;                                \
        va_start(arguments, format);                      \
        vsnprintf(text, sizeof(text), format, arguments); \
        va_end(arguments);                                \
        sb_text_make_printable(text);                     \
    } while (0)

void sb_page_add(sb_page *page, const char *format, ...)
{
    char text[LINE_BYTES];
    FORMAT_PRINTABLE(text, format);
    add_printable(page, text, text + strlen(text));
}

void sb_page_add_line(sb_page *page, sb_style style, const char *format, ...)
{
    char text[LINE_BYTES];
    FORMAT_PRINTABLE(text, format);
    page->style = style;
    add_printable(page, text, text + strlen(text));
    sb_page_end_line(page);
}

void sb_page_end_line(sb_page *page)
{
    while (page->glyphs.count && page->glyphs.items[page->glyphs.count - 1].bytes[0] == ' ')
        page->glyphs.count--;
    page->style = SB_STYLE_PLAIN;
    add_glyph(page, (sb_glyph){"\n"});
    page->column = 0;
}

void sb_page_add_cell(sb_page *page, const char *text, int width)
{
    char printable[LINE_BYTES];
    snprintf(printable, sizeof printable, "%s", text);
    sb_text_make_printable(printable);
    const int end_column = page->column + width;
    const bool is_cut = width_of(printable, printable + strlen(printable)) > width;
    const int dots = is_cut && width > 4 ? 2 : 0;
    for (const char *next = printable; *next;) {
        const sb_glyph glyph = next_glyph(&next);
        if (page->column + glyph.width > end_column - dots)
            break;
        add_glyph(page, glyph);
    }
    sb_page_add(page, "%.*s", dots, "..");
    pad_to(page, end_column);
}

static bool starts_with_unit(const char *word)
{
    const size_t length = strcspn(word, " ,;.)");
    return length && word[length - 1] == 's' &&
           (length == 1 || (length == 2 && strchr("num", *word)));
}

void sb_page_add_wrapped(sb_page *page, const char *format, ...)
{
    char text[LINE_BYTES];
    FORMAT_PRINTABLE(text, format);
    const int indent = page->column;
    const sb_style style = page->style;
    for (const char *word = text; *word;) {
        const char *end = word + strcspn(word, " ");
        if (*end && starts_with_unit(end + 1)) // a number keeps its unit
            end += 1 + strcspn(end + 1, " ");
        if (page->column > indent && page->column + width_of(word, end) > page->width) {
            sb_page_end_line(page);
            pad_to(page, indent);
            page->style = style;
        }
        end += *end == ' ';
        add_printable(page, word, end);
        word = end;
    }
    sb_page_end_line(page);
}

void sb_page_add_shade(sb_page *page, double share)
{
    static const char *const shades[2][5] = {{" ", ".", ":", "+", "#"}, {" ", "░", "▒", "▓", "█"}};
    const int level = (share > 0) + (share > 1.0 / 3) + (share > 2.0 / 3) + (share >= 0.95);
    sb_page_add(page, "%s", shades[page->has_blocks][level]);
}

void sb_page_print(const sb_page *page)
{
    for (size_t i = 0; i < page->glyphs.count; i++)
        fputs(page->glyphs.items[i].bytes, stdout);
}

void sb_page_free(sb_page *page)
{
    free(page->glyphs.items);
    *page = (sb_page){.width = page->width, .has_blocks = page->has_blocks};
}

sb_phrase sb_phrase_duration(double duration_ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    double value = duration_ns;
    for (; value >= 999.5 && unit + 1 < SB_COUNT(units); unit++)
        value /= 1000;
    const int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    sb_phrase phrase = {"0"};
    if (duration_ns > 0)
        snprintf(phrase.text, sizeof phrase.text, "%.*f %s", decimals, value, units[unit]);
    return phrase;
}

sb_phrase sb_phrase_instant(int64_t time_ns)
{
    sb_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.3fms", (double)time_ns / 1e6);
    return phrase;
}

sb_phrase sb_phrase_share(double part, double whole)
{
    sb_phrase phrase = {"-"};
    if (whole > 0)
        snprintf(phrase.text, sizeof phrase.text, "%.1f%%", 100 * part / whole);
    return phrase;
}

sb_phrase sb_phrase_name(const char *name)
{
    const char *end = name;
    while (*end && end - name < 40)
        sb_text_next(&end);
    sb_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*s%s", (int)(end - name), name, *end ? ".." : "");
    return phrase;
}
