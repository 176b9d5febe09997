// The command line. A command describes its options in a table, from which come its parsing, its
// --help and the suggestions for a mistyped word.
#pragma once

#include <stdint.h>

#include "base/error.h"

// Exactly one of flag, text, count, number, choice and parse says where the value goes.
typedef struct sb_option {
    const char *name;  // without the dashes
    char letter;       // its short form, if any
    const char *value; // what --help calls the value; a choice lists itself
    const char *help;

    bool *flag;
    const char **text;
    uint32_t *count; // a whole number from min to max
    double *number;  // a finite number from min to max
    double min, max;
    int *choice;                // an index into choices
    const char *const *choices; // ends with NULL
    bool (*parse)(const char *text, void *target, sb_error *error);
    void *target;
} sb_option;

typedef struct sb_cli {
    const char *usage; // what follows the program's name in --help
    const char *about;
    const sb_option *options; // ends with a zeroed entry
    int min_operands, max_operands;
    const char *program; // its name, if this is no command of skybridge but a program of its own
} sb_cli;

typedef struct sb_operands {
    char **words; // points into argv
    int count;
    int exit_status;
} sb_operands;

// Parses the words after argv[0], which names the command. False means that the command is over
// (help or an error has been printed) and should return operands->exit_status.
bool sb_cli_parse(const sb_cli *cli, int argc, char **argv, sb_operands *operands);

// Each takes the whole of `text` or fails with SB_ERROR_USAGE.
bool sb_parse_count(const char *text, double min, double max, uint32_t *count, sb_error *error);
bool sb_parse_number(const char *text, double min, double max, double *number, sb_error *error);
bool sb_parse_choice(const char *text, const char *const *choices, int *choice, sb_error *error);

// Copies the two sides of "A<separator>B", or fails saying that `form` was expected.
typedef struct sb_pair {
    char first[64], second[64];
} sb_pair;
bool sb_parse_pair(const char *text, char separator, const char *form, sb_pair *pair,
                   sb_error *error);

// The one of `words` (ending with NULL) that `typed` most likely meant, or NULL if none is close.
const char *sb_suggest(const char *typed, const char *const *words);

void sb_print_version(void);
