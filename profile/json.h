// Reads JSON a value at a time. A tree of a million events, as cJSON would build, takes a gigabyte.
// After the first fault every call does nothing, so a caller need only check `fault` at the end.
#pragma once

#include "base/error.h"

typedef struct sb_json {
    const char *begin, *next, *end;
    const char *fault;   // what was expected at `next`, or NULL
    bool is_first_entry; // an object or array has just been entered
} sb_json;

sb_json sb_json_open(sb_blob text);

// The next character that is not white space, or 0 at the end or after a fault.
char sb_json_peek(sb_json *json);

// Steps into an object, given '{', or an array, given '['.
void sb_json_enter(sb_json *json, char bracket);

// Each steps to the next value, or out of the array or object and returns false.
bool sb_json_next_item(sb_json *json);
bool sb_json_next_member(sb_json *json, char *key, size_t key_size);

// A string longer than `size` allows is cut short.
void sb_json_read_string(sb_json *json, char *text, size_t size);

// The number times ten to the `power`: exact if that is a whole number of up to 15 digits.
double sb_json_read_number(sb_json *json, int power);
void sb_json_skip_value(sb_json *json);

// Records that `expected` should have come next.
void sb_json_reject(sb_json *json, const char *expected);

// Fails, naming the line, if there was a fault or if more text follows.
bool sb_json_close(sb_json *json, sb_error *error);
