// What a process gets from the operating system: libraries, handles, signals and its terminal.
#pragma once

#include <stdio.h>

#include "base/error.h"

// Loads a shared library for the life of the process. GPU drivers do not survive being unloaded.
void *sb_library_open(const char *name, sb_error *error);

// Stores the address of `name`, or NULL, in the function pointer that `function` points to.
bool sb_library_find(void *library, const char *name, void *function);

// What an exported Vulkan object is passed by: a file descriptor here, a HANDLE on Windows.
typedef int sb_os_handle;
void sb_os_handle_close(sb_os_handle handle);

// From now on Ctrl-C and SIGTERM only set a flag, which every long loop polls. A second one ends
// the process at once.
void sb_interrupt_catch(void);
bool sb_interrupted(void);

// False, with SB_ERROR_INTERRUPTED, once the flag is set.
bool sb_check_interrupt(sb_error *error);

// The width of the terminal behind `stream`, or 0 if it is no terminal.
int sb_terminal_columns(FILE *stream);
