#include "base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool sb_stream_is_pipe(const char *path)
{
    struct stat status;
    return is_standard_input(path) || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

bool sb_stream_open(sb_stream *stream, const char *path, sb_error *error)
{
    const int file = is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                             : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    *stream = (sb_stream){file, .open = file >= 0};
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return sb_fail(error, SB_ERROR_IO, "cannot open %s: %s", path, strerror(errno));
    stream->size_bytes = S_ISREG(status.st_mode) ? status.st_size : -1;
    return !isatty(file) || sb_fail(error, SB_ERROR_IO, "%s is a terminal, not a file or a pipe",
                                    is_standard_input(path) ? "standard input" : path);
}

void sb_stream_close(sb_stream *stream)
{
    if (stream->open)
        close((int)stream->handle);
    *stream = (sb_stream){0};
}

bool sb_stream_wait(const sb_stream *stream, int64_t timeout_ns)
{
    struct pollfd wanted = {(int)stream->handle, POLLIN};
    return poll(&wanted, 1, (int)(timeout_ns / SB_MILLISECOND)) > 0;
}

bool sb_stream_read(sb_stream *stream, void *bytes, size_t *size_bytes, sb_error *error)
{
    const ssize_t count = TEMP_FAILURE_RETRY(read((int)stream->handle, bytes, *size_bytes));
    *size_bytes = (size_t)SB_MAX(count, 0);
    return count >= 0 || sb_fail(error, SB_ERROR_IO, "cannot read: %s", strerror(errno));
}

bool sb_stream_seek(sb_stream *stream, int64_t offset_bytes, sb_error *error)
{
    return lseek((int)stream->handle, offset_bytes, SEEK_SET) >= 0 ||
           sb_fail(error, SB_ERROR_IO, "cannot seek: %s", strerror(errno));
}
