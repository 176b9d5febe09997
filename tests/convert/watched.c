// Linked into the program, in front of the C library.
// - Says "fsync INODE BYTES" and "rename INODE BYTES" as each happens.
// - With REWRITE naming a file, writes to it just after it is mapped for the second time, which is
//   to decode it. REWRITE_AS is "shortened" or "same".
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names
__typeof__(fsync) __real_fsync, __wrap_fsync;
__typeof__(rename) __real_rename, __wrap_rename;
__typeof__(sb_file_map) __real_sb_file_map, __wrap_sb_file_map;

static void say(const char *call, const struct stat *status)
{
    fprintf(stderr, "%s %llu %lld\n", call, (unsigned long long)status->st_ino,
            (long long)status->st_size);
}

int __wrap_fsync(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) == 0)
        say("fsync", &status);
    return __real_fsync(descriptor);
}

int __wrap_rename(const char *from, const char *to)
{
    struct stat status;
    if (stat(from, &status) == 0)
        say("rename", &status);
    return __real_rename(from, to);
}

bool __wrap_sb_file_map(const char *path, sb_blob *contents, sb_error *error)
{
    static atomic_int count;
    const bool ok = __real_sb_file_map(path, contents, error);
    const char *victim = getenv("REWRITE"), *how = getenv("REWRITE_AS");
    if (!ok || !victim || !how || strcmp(path, victim) != 0 || ++count != 2)
        return ok;
    const int descriptor = open(path, O_WRONLY);
    const off_t middle = (off_t)contents->size / 2;
    if (strcmp(how, "same") == 0 ? pwrite(descriptor, "new", 3, middle) != 3
                                 : ftruncate(descriptor, middle) != 0)
        abort();
    close(descriptor);
    return ok;
}
// NOLINTEND(bugprone-reserved-identifier)
