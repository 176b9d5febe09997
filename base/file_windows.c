#include "base/file.h"

#include <stdlib.h>
#include <string.h>

#include "base/calls_windows.h"
#include "base/text.h"

#include <shlwapi.h>

static DWORD attributes_of(const char *path)
{
    wchar_t *wide = sb_wide_path(path);
    const DWORD attributes =
        wide && !sb_is_device(wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    free(wide);
    return attributes;
}

bool sb_path_exists(const char *path)
{
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

bool sb_path_is_folder(const char *path)
{
    const DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

const char *sb_path_name(const char *path)
{
    const char *name = *path && path[1] == ':' ? path + 2 : path; // C:sky.exr
    for (const char *next = name; *next; next++)
        if (*next == '\\' || *next == '/')
            name = next + 1;
    return name;
}

// As Explorer sorts: 2 comes before 10.
static int by_name(const void *a, const void *b)
{
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    wchar_t *wide_first = sb_wide(first), *wide_second = sb_wide(second);
    const int order = wide_first && wide_second ? StrCmpLogicalW(wide_first, wide_second) : 0;
    free(wide_first);
    free(wide_second);
    return order ? order : strcmp(first, second);
}

static bool add_entry(sb_path_list *list, const char *folder, const char *separator,
                      const WIN32_FIND_DATAW *entry, sb_error *error)
{
    if (entry->cFileName[0] == L'.' ||
        entry->dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_HIDDEN))
        return true;
    char *name = sb_narrow(entry->cFileName);
    if (!name)
        return sb_fail_with_windows(error, "list", folder);
    char *path = sb_text_format(error, "%s%s%s", folder, separator, name);
    const bool ok = path && sb_path_list_add(list, path, error);
    free(path);
    free(name);
    return ok;
}

bool sb_path_list_add_folder(sb_path_list *list, const char *folder, sb_error *error)
{
    const char *separator = *sb_path_name(folder) ? "\\" : "";
    char *pattern = sb_text_format(error, "%s%s*", folder, separator);
    wchar_t *wide = pattern ? sb_wide_path(pattern) : NULL;
    WIN32_FIND_DATAW entry;
    HANDLE search = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    free(wide);
    free(pattern);
    if (search == INVALID_HANDLE_VALUE) // an empty drive has not even "." in it
        return GetLastError() == ERROR_FILE_NOT_FOUND ||
               sb_fail_with_windows(error, "list", folder);

    const size_t first = list->count;
    bool ok;
    do
        ok = add_entry(list, folder, separator, &entry, error);
    while (ok && FindNextFileW(search, &entry));
    ok = ok &&
         (GetLastError() == ERROR_NO_MORE_FILES || sb_fail_with_windows(error, "list", folder));
    FindClose(search);
    if (list->count > first)
        qsort(list->paths + first, list->count - first, sizeof *list->paths, by_name);
    return ok;
}
