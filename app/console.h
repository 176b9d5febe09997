// Results go to standard output; progress and messages go to standard error.
#pragma once

#include <cjson/cJSON.h>

#include "base/error.h"

enum {
    SB_EXIT_DONE = 0,
    SB_EXIT_FAILED = 1,
    SB_EXIT_USAGE = 2
};

// Prints "skybridge: MESSAGE" as one line with no control characters. Any thread may call it.
void sb_say(const char *format, ...) SB_PRINTF(1);

// Says the error, and returns the exit status that it calls for.
int sb_say_error(const sb_error *error);

// Adds text from a user, a file or a driver to a JSON object, as valid UTF-8.
void sb_json_add_text(cJSON *object, const char *key, const char *text);

// Prints `json` on standard output and deletes it.
void sb_json_print(cJSON *json);
