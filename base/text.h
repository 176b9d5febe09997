// Text from users and files is UTF-8, may be broken, and must stay text wherever it is shown.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

// printf into new memory. Release with free.
char *sb_text_format(sb_error *error, const char *format, ...) SB_PRINTF(2);

// Returns the character at *text and steps past it. A byte that is not UTF-8 gives U+FFFD.
uint32_t sb_text_next(const char **text);

// Replaces control characters and bytes that are not UTF-8 with '?', in place.
void sb_text_make_printable(char *text);

// Writes printable text with XML's five special characters escaped, for SVG and for DOT's labels.
void sb_text_write_xml(FILE *stream, const char *text);

// How many insertions, deletions, replacements and swaps of neighbours turn `a` into `b`.
// Only the first 32 bytes of each count.
size_t sb_text_distance(const char *a, const char *b);
