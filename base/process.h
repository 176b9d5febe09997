// What a process gets from the operating system: libraries, signals and its terminal.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

// Loads a shared library for the life of the process. GPU drivers do not survive being unloaded.
void *sb_library_open(const char *name, sb_error *error);

// Stores the address of `name`, or NULL, in the function pointer that `function` points to.
bool sb_library_find(void *library, const char *name, void *function);

// For main to call first. From then on:
// - Ctrl-C, SIGTERM, a hang-up and the limit on CPU time only set a flag, which every long loop
//   polls. A second Ctrl-C or SIGTERM ends the process at once.
// - A write past the limit on file size, or to a pipe with no reader, fails like any other.
// - A standard stream that was closed refuses writes, and no file can take its place.
// - On Windows, the standard streams carry bytes unchanged, and the console reads them as UTF-8.
//   Standard error has a buffer there, so flush it after each message.
void sb_process_begin(void);

// After a failed write to standard output: if its reader has left, as `head` does, ends the
// process by SIGPIPE, which shells expect and keep quiet about.
void sb_process_end_if_unread(void);

// Sets an environment variable, unless the user has.
void sb_process_set_default(const char *variable, const char *value);

// What a user should know about the program on this system, or NULL.
const char *sb_system_caveat(void);

bool sb_interrupted(void);

// False, with SB_ERROR_INTERRUPTED, once the flag is set or this thread's work is cancelled.
bool sb_check_interrupt(sb_error *error);

// The width of the terminal behind `stream`, or 0 if it is no terminal.
int sb_terminal_columns(FILE *stream);

// Takes up the user's character set, and returns whether it is UTF-8.
bool sb_terminal_use_utf8(void);

// How many columns a printable character takes, after sb_terminal_use_utf8.
int sb_terminal_character_columns(uint32_t code);
