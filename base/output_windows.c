#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "base/calls_windows.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

// Windows has no such names, but scripts know them from elsewhere.
static HANDLE standard_stream(const char *path)
{
    return strcmp(path, "/dev/stdout") == 0   ? GetStdHandle(STD_OUTPUT_HANDLE)
           : strcmp(path, "/dev/stderr") == 0 ? GetStdHandle(STD_ERROR_HANDLE)
                                              : NULL;
}

// Such as NUL or \\.\pipe\NAME, which is written where it is.
static bool is_stream(const char *path)
{
    wchar_t *wide = sb_wide_path(path);
    const bool is_device = wide && sb_is_device(wide);
    free(wide);
    return is_device || standard_stream(path);
}

static HANDLE open_stream(const char *path)
{
    HANDLE process = GetCurrentProcess(), standard = standard_stream(path), copy;
    if (!standard)
        return sb_open_existing(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE);
    return DuplicateHandle(process, standard, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)
               ? copy
               : INVALID_HANDLE_VALUE;
}

// A rename may ask only the folder's permission, so this asks the file's.
static bool check_replaceable(const char *path, const wchar_t *wide, sb_error *error)
{
    const DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return GetLastError() == ERROR_FILE_NOT_FOUND || sb_fail_with_windows(error, "write", path);
    if (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY))
        return sb_fail(error, SB_ERROR_IO, "cannot write %s: %s", path,
                       attributes & FILE_ATTRIBUTE_DIRECTORY ? "it is a folder"
                                                             : "the file is read-only");
    HANDLE file = sb_open_existing(path, FILE_WRITE_DATA,
                                   FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE);
    return file != INVALID_HANDLE_VALUE ? CloseHandle(file)
                                        : sb_fail_with_windows(error, "write", path);
}

// NULL where there is no file, or its file system keeps no list. Release with free.
static void *read_access_list(const wchar_t *path)
{
    DWORD size_bytes = 0;
    GetFileSecurityW(path, DACL_SECURITY_INFORMATION, NULL, 0, &size_bytes);
    void *list = size_bytes ? malloc(size_bytes) : NULL;
    if (list && GetFileSecurityW(path, DACL_SECURITY_INFORMATION, list, size_bytes, &size_bytes))
        return list;
    free(list);
    return NULL;
}

static HANDLE create_hidden(sb_output *output, const wchar_t *target)
{
    sb_error ignored; // GetLastError has the cause
    char *path = sb_text_format(&ignored, "%.*s.skybridge-%016" PRIx64 ".part",
                                (int)(sb_path_name(output->path) - output->path), output->path,
                                sb_random_name());
    wchar_t *wide = path ? sb_wide_path(path) : NULL;
    SECURITY_ATTRIBUTES security = {sizeof security, read_access_list(target)};
    HANDLE file = wide ? CreateFileW(wide, GENERIC_WRITE, 0, &security, CREATE_NEW,
                                     FILE_ATTRIBUTE_NORMAL, NULL)
                       : INVALID_HANDLE_VALUE;
    if (file != INVALID_HANDLE_VALUE)
        output->hidden_path = path;
    else
        free(path);
    free(security.lpSecurityDescriptor);
    free(wide);
    return file;
}

static bool attach(sb_output *output, HANDLE file, const char *path, sb_error *error)
{
    if (file == INVALID_HANDLE_VALUE)
        return sb_fail_with_windows(error, "write", path);
    const int descriptor = _open_osfhandle((intptr_t)file, _O_WRONLY | _O_BINARY | _O_NOINHERIT);
    output->stream = descriptor >= 0 ? _fdopen(descriptor, "wb") : NULL;
    if (output->stream) {
        setvbuf(output->stream, NULL, _IOFBF, 64 << 10);
        return true;
    }
    if (descriptor >= 0)
        _close(descriptor);
    else
        CloseHandle(file);
    return sb_fail(error, SB_ERROR_IO, "cannot write %s: too many files are open", path);
}

static bool open_file(sb_output *output, const char *path, sb_error *error)
{
    wchar_t *target = sb_wide_path(output->path);
    const bool ok = target ? check_replaceable(path, target, error) &&
                                 attach(output, create_hidden(output, target), path, error)
                           : sb_fail_with_windows(error, "write", path);
    free(target);
    return ok;
}

bool sb_output_open(sb_output *output, const char *path, sb_error *error)
{
    // A link is followed, so that the rename replaces its target and not the link.
    const bool direct = is_stream(path), follow = !direct && sb_path_exists(path);
    *output = (sb_output){.path = follow ? sb_path_resolve(path, error)
                                         : sb_text_format(error, "%s", path)};
    if (output->path &&
        (direct ? attach(output, open_stream(path), path, error) : open_file(output, path, error)))
        return true;
    sb_output_discard(output);
    return false;
}

bool sb_output_check(const char *path, sb_error *error)
{
    // Closing a pipe would tell its reader that there is no more.
    if (is_stream(path))
        return true;
    sb_output output;
    const bool ok = sb_output_open(&output, path, error);
    sb_output_discard(&output);
    return ok;
}

bool sb_output_exists(const char *path)
{
    if (!sb_path_exists(path) || sb_path_is_folder(path))
        return false;
    HANDLE file = sb_open_existing(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE);
    LARGE_INTEGER size = {0};
    if (file != INVALID_HANDLE_VALUE) {
        GetFileSizeEx(file, &size);
        CloseHandle(file);
    }
    return size.QuadPart > 0;
}

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr)
}

// On a pipe, the C library would make a position up.
int64_t sb_output_tell(FILE *stream)
{
    return GetFileType(handle_of(stream)) == FILE_TYPE_PIPE ? -1 : _ftelli64(stream);
}

void sb_output_seek(FILE *stream, int64_t offset_bytes)
{
    _fseeki64(stream, offset_bytes, SEEK_SET);
}

// stdio forgets why a write failed, so this tries one more. The file is dropped anyway.
static void recall_failure(const sb_output *output)
{
    static const char zeros[64 << 10];
    DWORD written;
    if (WriteFile(handle_of(output->stream), zeros, output->hidden_path ? sizeof zeros : 0,
                  &written, NULL))
        SetLastError(ERROR_WRITE_FAULT);
}

static bool rename_hidden(const sb_output *output)
{
    wchar_t *from = sb_wide_path(output->hidden_path), *to = sb_wide_path(output->path);
    const bool ok =
        from && to && MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
    free(from);
    free(to);
    return ok;
}

// The bytes reach the disk before the name does. False leaves the cause in GetLastError.
static bool publish(sb_output *output)
{
    if (fflush(output->stream) != 0 || ferror(output->stream)) {
        recall_failure(output);
        return false;
    }
    if (!output->hidden_path)
        return true;
    // ERROR_INVALID_FUNCTION is from a file system that cannot synchronise.
    if (!FlushFileBuffers(handle_of(output->stream)) && GetLastError() != ERROR_INVALID_FUNCTION)
        return false;
    fclose(output->stream);
    output->stream = NULL;
    if (!rename_hidden(output))
        return false;
    free(output->hidden_path);
    output->hidden_path = NULL;
    return true;
}

bool sb_output_commit(sb_output *output, sb_error *error)
{
    const bool ok = publish(output) || sb_fail_with_windows(error, "write", output->path);
    sb_output_discard(output);
    return ok;
}

void sb_output_discard(sb_output *output)
{
    if (output->stream)
        fclose(output->stream);
    wchar_t *hidden = output->hidden_path ? sb_wide_path(output->hidden_path) : NULL;
    if (hidden)
        DeleteFileW(hidden);
    free(hidden);
    free(output->hidden_path);
    free(output->path);
    *output = (sb_output){0};
}
