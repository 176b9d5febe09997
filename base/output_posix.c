#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/posix.h"
#include "base/process.h"
#include "base/text.h"

enum {
    POLL_MS = 50, // how soon Ctrl-C is noticed
    MAX_NAME_TRIES = 100,
};

// stdio's own streams forget why a write failed, and cannot give up on a pipe.
typedef struct sb_sink {
    int descriptor;
    bool is_socket;
    int failure; // errno, from the first call that failed; EINTR after Ctrl-C
} sb_sink;

static bool should_stop(void)
{
    sb_error ignored;
    return !sb_check_interrupt(&ignored);
}

// After Ctrl-C, a reader that keeps up still gets all there is.
static ssize_t write_to_sink(void *cookie, const char *bytes, size_t size)
{
    sb_sink *sink = cookie;
    size_t done = 0;
    while (done < size && !sink->failure) {
        const ssize_t written =
            sink->is_socket ? send(sink->descriptor, bytes + done, size - done, MSG_DONTWAIT)
                            : write(sink->descriptor, bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EAGAIN && errno != EINTR)
            sink->failure = errno;
        else if (poll(&(struct pollfd){sink->descriptor, POLLOUT}, 1, 5 * POLL_MS) == 0 &&
                 should_stop())
            sink->failure = EINTR;
    }
    return (ssize_t)done;
}

static int seek_in_sink(void *cookie, off64_t *offset, int whence)
{
    *offset = lseek64(((sb_sink *)cookie)->descriptor, *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static bool fail_to_write(const char *path, sb_error *error)
{
    return errno == EINTR ? sb_fail(error, SB_ERROR_INTERRUPTED, "interrupted")
                          : sb_fail_with_errno(error, "write", path);
}

typedef enum target_kind {
    TARGET_REFUSED,
    TARGET_NEW,
    TARGET_FILE,
    TARGET_STREAM, // is written where it is
} target_kind;

// Behind one of these there may be a file that the shell opened, such as a log that is added to.
static bool names_a_descriptor(const char *path)
{
    static const char *const starts[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/",
                                         "/proc/self/fd/"};
    for (size_t i = 0; i < SB_COUNT(starts); i++)
        if (strncmp(path, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static target_kind examine(const char *path, struct stat *status, sb_error *error)
{
    if (stat(path, status) != 0) {
        if (errno == ENOENT)
            return TARGET_NEW;
        sb_fail_with_errno(error, "write", path);
    } else if (S_ISDIR(status->st_mode)) {
        sb_error_set(error, SB_ERROR_IO, "cannot write %s: %s", path, strerror(EISDIR));
    } else if (!S_ISREG(status->st_mode) || names_a_descriptor(path)) {
        return TARGET_STREAM;
    } else if (!(status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH))) {
        sb_error_set(error, SB_ERROR_IO, "cannot write %s: the file is read-only", path);
    } else if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0) {
        sb_fail_with_errno(error, "write", path); // a rename asks only the folder's permission
    } else {
        return TARGET_FILE;
    }
    return TARGET_REFUSED;
}

// A pipe cannot be opened until it has a reader. Standard output or error is opened again only if
// it is a pipe, which can then be non-blocking for us alone. A socket cannot be, nor another user's
// pipe, and a stream that was closed has to fail.
static int open_stream(const char *path, const struct stat *status)
{
    const int flags = O_WRONLY | O_CLOEXEC | O_NONBLOCK | (S_ISREG(status->st_mode) ? O_APPEND : 0);
    const int standard = strcmp(path, "/dev/stdout") == 0   ? STDOUT_FILENO
                         : strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO
                                                            : -1;
    for (;;) {
        int descriptor = standard < 0 || S_ISFIFO(status->st_mode) ? open(path, flags) : -1;
        if (descriptor < 0 && standard >= 0)
            return fcntl(standard, F_DUPFD_CLOEXEC, 0);
        if (descriptor >= 0 && S_ISFIFO(status->st_mode))
            fcntl(descriptor, F_SETPIPE_SZ,
                  1 << 20); // a frame of video fills the usual 64 KiB often
        if (descriptor >= 0 || errno != ENXIO || !S_ISFIFO(status->st_mode))
            return descriptor;
        if (should_stop()) {
            errno = EINTR;
            return -1;
        }
        sb_sleep(POLL_MS * SB_MILLISECOND);
    }
}

// Processes in other containers and on other machines have our process id, and may share the
// folder. So the name is random, and O_EXCL settles a tie.
static int create_hidden(sb_output *output, mode_t mode)
{
    const int folder_length = (int)(sb_path_name(output->path) - output->path);
    for (int i = 0; i < MAX_NAME_TRIES; i++) {
        uint64_t random;
        sb_error ignored; // errno has the cause
        if (getrandom(&random, sizeof random, 0) != sizeof random)
            return -1;
        char *path = sb_text_format(&ignored, "%.*s.skybridge-%016" PRIx64 ".part", folder_length,
                                    output->path, random);
        const int descriptor =
            path ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode) : -1;
        if (descriptor >= 0) {
            output->hidden_path = path;
            return descriptor;
        }
        free(path);
        if (errno != EEXIST)
            break;
    }
    return -1;
}

// As far as this user and the file system allow. Where a step fails, the file is left more private.
static void copy_permissions(const char *path, const struct stat *old, int descriptor)
{
    static const char acl_name[] = "system.posix_acl_access";
    mode_t mode = old->st_mode & ACCESSPERMS;
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, old->st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3; // our group gets no more than anyone
    char acl[4096];
    const ssize_t acl_bytes = getxattr(path, acl_name, acl, sizeof acl);
    if (acl_bytes <= 0)
        fremovexattr(descriptor, acl_name); // the folder's default
    else if (fsetxattr(descriptor, acl_name, acl, (size_t)acl_bytes, 0) != 0)
        mode &= ~(mode_t)S_IRWXG;
    fchmod(descriptor, mode);
}

bool sb_output_open(sb_output *output, const char *path, sb_error *error)
{
    *output = (sb_output){0};
    struct stat old;
    const target_kind kind = examine(path, &old, error);
    if (kind == TARGET_REFUSED)
        return false;

    // A link is followed, so that the rename replaces its target and not the link.
    struct stat link;
    const bool follow = kind != TARGET_STREAM && lstat(path, &link) == 0;
    output->path = follow ? sb_path_resolve(path, error) : sb_text_format(error, "%s", path);
    sb_sink *sink = output->sink = output->path ? sb_allocate(1, sizeof *sink, error) : NULL;
    if (!sink)
        goto error;
    sink->is_socket = kind == TARGET_STREAM && S_ISSOCK(old.st_mode);
    sink->descriptor = kind == TARGET_STREAM
                           ? open_stream(path, &old)
                           : create_hidden(output, kind == TARGET_FILE ? 0600 : 0666);
    if (sink->descriptor >= 0)
        output->stream = fopencookie(
            sink, "w", (cookie_io_functions_t){.write = write_to_sink, .seek = seek_in_sink});
    if (!output->stream) {
        fail_to_write(path, error);
        goto error;
    }
    if (kind == TARGET_FILE)
        copy_permissions(output->path, &old, sink->descriptor);
    return true;

error:
    sb_output_discard(output);
    return false;
}

bool sb_output_check(const char *path, sb_error *error)
{
    // Closing a pipe would tell its reader that there is no more.
    struct stat status;
    if (examine(path, &status, error) == TARGET_STREAM)
        return true;
    sb_output output;
    const bool ok = sb_output_open(&output, path, error);
    sb_output_discard(&output);
    return ok;
}

bool sb_output_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

int64_t sb_output_tell(FILE *stream)
{
    return ftello(stream);
}

void sb_output_seek(FILE *stream, int64_t offset_bytes)
{
    fseeko(stream, offset_bytes, SEEK_SET);
}

// The bytes reach the disk before the name does. After a power cut the path then has the old file,
// the new one or none, but never a part that would pass for finished.
static bool reach_disk(const sb_output *output)
{
    if (!output->hidden_path || (output->can_be_redone && !sb_path_exists(output->path)))
        return true;
    // EINVAL is from a file system that cannot synchronise.
    return fsync(output->sink->descriptor) == 0 || errno == EINVAL;
}

// False leaves errno set.
static bool publish(sb_output *output)
{
    sb_sink *sink = output->sink;
    fflush(output->stream);
    errno = sink->failure;
    if (sink->failure || !reach_disk(output))
        return false;
    const int descriptor = sink->descriptor;
    sink->descriptor = -1;
    if (close(descriptor) != 0 ||
        (output->hidden_path && rename(output->hidden_path, output->path) != 0))
        return false;
    free(output->hidden_path);
    output->hidden_path = NULL;
    return true;
}

bool sb_output_commit(sb_output *output, sb_error *error)
{
    const bool ok = publish(output) || fail_to_write(output->path, error);
    sb_output_discard(output);
    return ok;
}

void sb_output_discard(sb_output *output)
{
    if (output->stream) {
        output->sink->failure = ECANCELED; // so that closing writes nothing
        fclose(output->stream);
    }
    if (output->sink && output->sink->descriptor >= 0)
        close(output->sink->descriptor);
    if (output->hidden_path)
        unlink(output->hidden_path);
    free(output->sink);
    free(output->hidden_path);
    free(output->path);
    *output = (sb_output){0};
}
