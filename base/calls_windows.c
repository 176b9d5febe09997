#include "base/calls_windows.h"

#include <bcrypt.h>
#include <stdlib.h>
#include <wchar.h>

static void *allocate(size_t count, size_t item_bytes)
{
    void *memory = calloc(count, item_bytes);
    if (!memory)
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return memory;
}

wchar_t *sb_wide(const char *text)
{
    const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = count ? allocate((size_t)count, sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *sb_narrow(const wchar_t *text)
{
    const int count = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = count ? allocate((size_t)count, 1) : NULL;
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, count, NULL, NULL);
    return narrow;
}

bool sb_is_device(const wchar_t *wide_path)
{
    return wcsncmp(wide_path, L"\\\\.\\", 4) == 0;
}

// `path` has room for the longest prefix.
static void lift_length_limit(wchar_t *path)
{
    if (sb_is_device(path) || wcsncmp(path, L"\\\\?\\", 4) == 0)
        return;
    const bool is_share = path[0] == L'\\'; // \\host\share becomes \\?\UNC\host\share
    const wchar_t *prefix = is_share ? L"\\\\?\\UNC" : L"\\\\?\\", *rest = path + is_share;
    wmemmove(path + wcslen(prefix), rest, wcslen(rest) + 1);
    wmemcpy(path, prefix, wcslen(prefix));
}

wchar_t *sb_wide_path(const char *path)
{
    wchar_t *given = sb_wide(path);
    const DWORD count = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    wchar_t *full = count ? allocate(count + sizeof "\\\\?\\UNC", sizeof *full) : NULL;
    if (full) {
        GetFullPathNameW(given, count, full, NULL);
        lift_length_limit(full);
    }
    free(given);
    return full;
}

HANDLE sb_open_existing(const char *path, DWORD access, DWORD sharing)
{
    wchar_t *wide = sb_wide_path(path);
    HANDLE file = wide ? CreateFileW(wide, access, sharing, NULL, OPEN_EXISTING,
                                     FILE_FLAG_BACKUP_SEMANTICS, NULL)
                       : INVALID_HANDLE_VALUE;
    free(wide);
    return file;
}

bool sb_fail_with_windows(sb_error *error, const char *action, const char *path)
{
    const DWORD code = GetLastError();
    wchar_t wide[256] = L"";
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, code, 0, wide, SB_COUNT(wide), NULL);
    while (length && wcschr(L". \r\n", wide[length - 1]))
        wide[--length] = L'\0';
    char *reason = sb_narrow(wide);
    const bool no_memory = code == ERROR_NOT_ENOUGH_MEMORY || code == ERROR_COMMITMENT_LIMIT;
    sb_error_set(error, no_memory ? SB_ERROR_OUT_OF_MEMORY : SB_ERROR_IO,
                 "cannot %s %s: %s (Windows error %lu)", action, path, reason ? reason : "", code);
    free(reason);
    return false;
}

uint64_t sb_random_name(void)
{
    uint64_t random = 0;
    BCryptGenRandom(NULL, (UCHAR *)&random, sizeof random, BCRYPT_USE_SYSTEM_PREFERRED_RNG);
    return random;
}
