// Private to base/. The program's text is UTF-8 throughout, and Windows's is UTF-16.
#pragma once

#include <windows.h>

#include "base/error.h"

// These three return NULL with the cause in GetLastError. Release with free.
wchar_t *sb_wide(const char *text);
char *sb_narrow(const wchar_t *text);
// An absolute path that begins \\?\, and so may be of any length; or \\.\ for a device or a pipe.
wchar_t *sb_wide_path(const char *path);

bool sb_is_device(const wchar_t *wide_path);

// CreateFileW for what exists, a folder included.
HANDLE sb_open_existing(const char *path, DWORD access, DWORD sharing);

// Reports GetLastError, and returns false.
bool sb_fail_with_windows(sb_error *error, const char *action, const char *path);

// For names that other processes, and other machines, will not choose.
uint64_t sb_random_name(void);
