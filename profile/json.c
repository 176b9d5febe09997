#include "profile/json.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool take_word(sb_json *json, const char *word)
{
    const size_t length = strlen(word);
    if ((size_t)(json->end - json->next) < length || memcmp(json->next, word, length) != 0)
        return false;
    json->next += length;
    return true;
}

sb_json sb_json_open(sb_blob text)
{
    const char *begin = text.size ? text.data : "";
    sb_json json = {.begin = begin, .next = begin, .end = begin + text.size};
    take_word(&json, "\uFEFF");
    return json;
}

void sb_json_reject(sb_json *json, const char *expected)
{
    if (!json->fault)
        json->fault = expected;
}

char sb_json_peek(sb_json *json)
{
    for (; !json->fault && json->next < json->end; json->next++)
        if (*json->next != ' ' && *json->next != '\n' && *json->next != '\r' && *json->next != '\t')
            return *json->next;
    return 0;
}

static bool take(sb_json *json, char character)
{
    const bool found = sb_json_peek(json) == character;
    json->next += found;
    return found;
}

void sb_json_enter(sb_json *json, char bracket)
{
    if (!take(json, bracket))
        sb_json_reject(json, bracket == '{' ? "an object" : "an array");
    json->is_first_entry = true;
}

static bool next_entry(sb_json *json, char closing)
{
    const bool is_first = json->is_first_entry;
    json->is_first_entry = false;
    if (take(json, closing))
        return false;
    if (!is_first && !take(json, ','))
        sb_json_reject(json, closing == '}' ? "',' or '}'" : "',' or ']'");
    return !json->fault;
}

bool sb_json_next_item(sb_json *json)
{
    return next_entry(json, ']');
}

bool sb_json_next_member(sb_json *json, char *key, size_t key_size)
{
    if (!next_entry(json, '}'))
        return false;
    sb_json_read_string(json, key, key_size);
    if (!take(json, ':'))
        sb_json_reject(json, "':'");
    return !json->fault;
}

static uint32_t read_hex(sb_json *json)
{
    char digits[5] = {0};
    for (int i = 0; i < 4; i++) {
        if (json->next < json->end && isxdigit((unsigned char)*json->next))
            digits[i] = *json->next++;
        else
            sb_json_reject(json, "four hexadecimal digits");
    }
    return (uint32_t)strtoul(digits, NULL, 16);
}

// The character that follows a backslash. U+FFFD stands for a zero or a lone surrogate.
static uint32_t read_escape(sb_json *json)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    for (size_t i = 0; letters[i]; i++)
        if (take_word(json, (char[]){letters[i], 0}))
            return (uint32_t)meanings[i];
    if (!take_word(json, "u")) {
        sb_json_reject(json, "an escape");
        return 0xFFFD;
    }
    const uint32_t code = read_hex(json);
    if (code >> 10 == 0xD800 >> 10 && take_word(json, "\\u")) {
        const uint32_t low = read_hex(json);
        if (low >> 10 == 0xDC00 >> 10)
            return 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
    }
    return code == 0 || code >> 11 == 0xD800 >> 11 ? 0xFFFD : code;
}

static size_t encode_utf8(uint32_t code, char bytes[4])
{
    static const uint32_t leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(leads[length] | code);
    return length;
}

void sb_json_read_string(sb_json *json, char *text, size_t size)
{
    size_t length = 0;
    if (!take(json, '"'))
        sb_json_reject(json, "a string");
    while (!json->fault) {
        if (json->next == json->end || (unsigned char)*json->next < ' ') {
            sb_json_reject(json, "the end of a string");
            break;
        }
        char bytes[4] = {*json->next++};
        if (bytes[0] == '"')
            break;
        const size_t count = bytes[0] == '\\' ? encode_utf8(read_escape(json), bytes) : 1;
        for (size_t i = 0; i < count && length + 1 < size; i++)
            text[length++] = bytes[i];
    }
    text[length] = '\0';
}

// Appends digits to `value`, and returns how many.
static double read_digits(sb_json *json, double *value)
{
    const char *first = json->next;
    for (; json->next < json->end && *json->next >= '0' && *json->next <= '9'; json->next++)
        *value = *value * 10 + (*json->next - '0');
    if (json->next == first)
        sb_json_reject(json, "a number");
    return (double)(json->next - first);
}

double sb_json_read_number(sb_json *json, int power)
{
    const double sign = take(json, '-') ? -1 : 1;
    if (json->fault)
        return 0;
    double digits = 0, scale = power;
    read_digits(json, &digits);
    if (take_word(json, "."))
        scale -= read_digits(json, &digits);
    if (take_word(json, "e") || take_word(json, "E")) {
        const bool is_negative = !take_word(json, "+") && take_word(json, "-");
        double exponent = 0;
        read_digits(json, &exponent);
        scale += is_negative ? -exponent : exponent;
    }
    return scale == 0 ? sign * digits : sign * digits * pow(10, scale);
}

void sb_json_skip_value(sb_json *json)
{
    char open[64], ignored[1]; // the brackets around the value being skipped
    size_t depth = 0;
    do {
        const char first = sb_json_peek(json);
        if (first == '"') {
            sb_json_read_string(json, ignored, sizeof ignored);
        } else if (first != '{' && first != '[') {
            if (!take_word(json, "true") && !take_word(json, "false") && !take_word(json, "null"))
                sb_json_read_number(json, 0);
        } else if (depth == sizeof open) {
            sb_json_reject(json, "less nesting");
        } else {
            sb_json_enter(json, first);
            open[depth++] = first;
        }
        while (depth > 0 && !(open[depth - 1] == '{' ? sb_json_next_member(json, ignored, 1)
                                                     : sb_json_next_item(json)))
            depth--;
    } while (depth > 0);
}

bool sb_json_close(sb_json *json, sb_error *error)
{
    sb_json_peek(json);
    if (json->next < json->end)
        sb_json_reject(json, "the end of the file");
    if (!json->fault)
        return true;
    size_t line = 1;
    for (const char *at = json->begin; at < json->next; at++)
        line += *at == '\n';
    if (json->next == json->end)
        return sb_fail(error, SB_ERROR_BAD_DATA, "it is cut short at line %zu", line);
    return sb_fail(error, SB_ERROR_BAD_DATA, "line %zu: expected %s", line, json->fault);
}
