// Mapped files. Each stays open until it is unmapped, and Windows lets no one write to it
// meanwhile.
#include <stdlib.h>

#include "base/calls_windows.h"
#include "base/file.h"

typedef struct mapping {
    struct mapping *next;
    HANDLE file;
    void *data;
} mapping;

static mapping *mappings;
static SRWLOCK lock = SRWLOCK_INIT;

static bool measure(HANDLE file, const char *path, size_t *size_bytes, sb_error *error)
{
    BY_HANDLE_FILE_INFORMATION info;
    if (GetFileType(file) != FILE_TYPE_DISK)
        return sb_fail(error, SB_ERROR_IO, "cannot read %s: it is not a regular file", path);
    if (!GetFileInformationByHandle(file, &info))
        return sb_fail_with_windows(error, "read", path);
    *size_bytes = (size_t)info.nFileSizeHigh << 32 | info.nFileSizeLow;
    return !(info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) ||
           sb_fail(error, SB_ERROR_IO, "cannot read %s: it is a folder", path);
}

static void *view(HANDLE file, const char *path, size_t size_bytes, sb_error *error)
{
    HANDLE section = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    void *data = section ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, size_bytes) : NULL;
    if (!data)
        sb_fail_with_windows(error, "read", path);
    if (section)
        CloseHandle(section);
    return data;
}

bool sb_file_map(const char *path, sb_blob *contents, sb_error *error)
{
    *contents = (sb_blob){0};
    HANDLE file = sb_open_existing(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE);
    if (file == INVALID_HANDLE_VALUE)
        return sb_fail_with_windows(error, "open", path);
    size_t size_bytes = 0;
    const bool measured = measure(file, path, &size_bytes, error);
    mapping *entry = measured && size_bytes ? sb_allocate(1, sizeof *entry, error) : NULL;
    void *data = entry ? view(file, path, size_bytes, error) : NULL;
    if (!data) {
        free(entry);
        CloseHandle(file);
        return measured && size_bytes == 0;
    }
    AcquireSRWLockExclusive(&lock);
    *entry = (mapping){mappings, file, data};
    mappings = entry;
    ReleaseSRWLockExclusive(&lock);
    *contents = (sb_blob){data, size_bytes};
    return true;
}

bool sb_file_check_unchanged(const char *path, sb_blob contents, sb_error *error)
{
    (void)path, (void)contents, (void)error;
    return true;
}

void sb_file_unmap(sb_blob *contents)
{
    AcquireSRWLockExclusive(&lock);
    mapping **link = &mappings;
    while (*link && (*link)->data != contents->data)
        link = &(*link)->next;
    mapping *entry = *link;
    if (entry)
        *link = entry->next;
    ReleaseSRWLockExclusive(&lock);
    if (entry) {
        UnmapViewOfFile(entry->data);
        CloseHandle(entry->file);
    }
    free(entry);
    *contents = (sb_blob){0};
}
