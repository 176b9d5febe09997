#include "base/path.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/calls_windows.h"
#include "base/file.h"
#include "base/text.h"

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE
};

bool sb_path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && _stricmp(dot, extension) == 0;
}

// The form that people write, without \\?\.
static char *plain_path(wchar_t *wide)
{
    if (wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0) {
        wide[6] = L'\\';
        return sb_narrow(wide + 6);
    }
    return sb_narrow(wcsncmp(wide, L"\\\\?\\", 4) == 0 && wide[5] == L':' ? wide + 4 : wide);
}

// Follows links, junctions, mapped drives and short names. NULL if there is nothing at `path`.
static char *final_path(const char *path)
{
    HANDLE file = sb_open_existing(path, 0, SHARE_ALL);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    const DWORD count = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    wchar_t *wide = count ? calloc(count + 1, sizeof *wide) : NULL;
    char *final = wide && GetFinalPathNameByHandleW(file, wide, count + 1, 0) - 1 < count
                      ? plain_path(wide)
                      : NULL;
    free(wide);
    CloseHandle(file);
    return final;
}

// Resolves the longest part of an absolute path that exists, and keeps the rest.
static char *resolve_what_exists(char *path, sb_error *error)
{
    char *whole = final_path(path);
    if (whole)
        return whole;
    for (size_t end = strlen(path); end > 2; end--) {
        if (path[end - 1] != '\\')
            continue;
        const char first = path[end];
        path[end] = '\0';
        char *folder = final_path(path);
        path[end] = first;
        if (folder) {
            char *joined = sb_text_format(error, "%s%s%s", folder,
                                          *sb_path_name(folder) ? "\\" : "", path + end);
            free(folder);
            return joined;
        }
    }
    return sb_text_format(error, "%s", path);
}

char *sb_path_resolve(const char *path, sb_error *error)
{
    wchar_t *wide = sb_wide_path(path);
    const bool is_device = wide && sb_is_device(wide); // to open a pipe would use it up
    char *absolute = wide ? plain_path(wide) : NULL;
    if (!absolute)
        sb_fail_with_windows(error, "find", path);
    free(wide);
    if (!absolute || is_device)
        return absolute;
    char *resolved = resolve_what_exists(absolute, error);
    free(absolute);
    return resolved;
}

int sb_path_compare(const char *a, const char *b)
{
    wchar_t *wide_a = sb_wide(a), *wide_b = sb_wide(b);
    const int order = wide_a && wide_b
                          ? CompareStringOrdinal(wide_a, -1, wide_b, -1, TRUE) - CSTR_EQUAL
                          : strcmp(a, b);
    free(wide_a);
    free(wide_b);
    return order;
}

sb_file_id sb_path_file_id(const char *path)
{
    if (!sb_path_exists(path) || sb_path_is_folder(path))
        return (sb_file_id){0};
    HANDLE file = sb_open_existing(path, 0, SHARE_ALL);
    if (file == INVALID_HANDLE_VALUE)
        return (sb_file_id){0};
    BY_HANDLE_FILE_INFORMATION info = {0};
    GetFileInformationByHandle(file, &info);
    CloseHandle(file);
    return (sb_file_id){info.dwVolumeSerialNumber,
                        (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow};
}

static char *parent_of(const char *path, sb_error *error)
{
    return sb_text_format(error, "%.*s.", (int)(sb_path_name(path) - path), path);
}

bool sb_path_has_parent(const char *path)
{
    sb_error ignored;
    char *folder = parent_of(path, &ignored);
    const bool exists = folder && sb_path_is_folder(folder);
    free(folder);
    return exists;
}

// A drive or a share cannot be made, and says so in many ways. So only the last folder is judged.
bool sb_path_make_parents(const char *path, sb_error *error)
{
    wchar_t *wide = sb_wide_path(path);
    if (!wide)
        return sb_fail_with_windows(error, "make the folder of", path);
    const bool is_needed = !sb_is_device(wide) && !sb_path_has_parent(path);
    DWORD cause = ERROR_PATH_NOT_FOUND;
    for (wchar_t *end = wide + 4; is_needed && (end = wcschr(end, L'\\')); *end++ = L'\\') {
        *end = L'\0';
        if (!CreateDirectoryW(wide, NULL) && GetLastError() != ERROR_PATH_NOT_FOUND)
            cause = GetLastError();
    }
    free(wide);
    if (!is_needed || sb_path_has_parent(path))
        return true;
    SetLastError(cause);
    return sb_fail_with_windows(error, "make the folder of", path);
}
