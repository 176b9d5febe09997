// Running another program, and a folder for the files that it makes.
#pragma once

#include "base/error.h"

// Runs `arguments[0]`, found on PATH, with no shell, and waits for it. `arguments` ends with NULL.
// All that it prints goes to `log_path`. Fails with SB_ERROR_UNSUPPORTED if there is no such
// program, and with SB_ERROR_IO unless it exits with 0. Ctrl-C ends it.
bool sb_child_run(const char *const *arguments, const char *log_path, sb_error *error);

// Makes an empty folder that only this user can enter, and returns its path.
char *sb_scratch_folder_create(sb_error *error);

// Removes the folder and all in it, and frees the path. Accepts NULL.
void sb_scratch_folder_destroy(char *path);
