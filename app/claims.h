// The files that a command is about to read and write, listed so that it can refuse to destroy one
// before it does any work. Zeroed, a list is empty. A NULL path adds nothing.
#pragma once

#include "base/error.h"

typedef struct sb_claims {
    const char *advice; // follows the message about two inputs with one output, unless NULL
    struct sb_claim *items;
    size_t count, capacity, input_count;
    const char *last_input;
} sb_claims;

// `path` must outlive the list.
bool sb_claims_add_input(sb_claims *claims, const char *path, sb_error *error);

// A result of the input that was added last, if there is one.
bool sb_claims_add_output(sb_claims *claims, const char *path, sb_error *error);

// An account of the run in text; `what` is "the trace", for example. `--trace in/*.png` makes a
// panorama into one by mistake, so it never replaces a picture, or any other binary file.
bool sb_claims_add_report(sb_claims *claims, const char *what, const char *path, sb_error *error);

// Fails with SB_ERROR_USAGE if an input would be written, or anything else twice.
bool sb_claims_check(sb_claims *claims, sb_error *error);

// Sets `marks[i]` if the input that was added i-th is an output of another.
void sb_claims_mark_outputs_among_inputs(sb_claims *claims, bool *marks);

void sb_claims_destroy(sb_claims *claims);
