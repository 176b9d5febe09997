// Mapped files, which another program may shorten at any time. Reading past the new end raises
// SIGBUS. The handler puts zeros in the file's place, so that the reader runs on to its own end.
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/posix.h"

// The handler walks the list with no lock, so entries are reused and never freed.
typedef struct mapping {
    struct mapping *next;
    atomic_bool taken;
    _Atomic(void *) data; // NULL unless it is mapped
    atomic_size_t size_bytes;
    atomic_bool faulted;
    struct stat status; // of the file, before it was mapped
} mapping;

static _Atomic(mapping *) mappings;
static struct sigaction earlier_action;

static mapping *find_mapping(const void *address)
{
    for (mapping *entry = mappings; entry; entry = entry->next) {
        void *data = entry->data;
        // Looking twice rules out one file's address with the next file's size.
        if (data && (uintptr_t)address - (uintptr_t)data < entry->size_bytes && data == entry->data)
            return entry;
    }
    return NULL;
}

static void on_bus_error(int signal_number, siginfo_t *fault, void *context)
{
    (void)context;
    const int saved_errno = errno;
    mapping *entry = fault->si_code == BUS_ADRERR ? find_mapping(fault->si_addr) : NULL;
    if (entry)
        entry->faulted = true;
    if (!entry || mmap(entry->data, entry->size_bytes, PROT_READ,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) {
        sigaction(signal_number, &earlier_action, NULL);
        raise(signal_number);
    }
    errno = saved_errno;
}

static void catch_bus_errors(void)
{
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              &earlier_action);
}

static mapping *take_entry(sb_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, catch_bus_errors);
    for (mapping *entry = mappings; entry; entry = entry->next)
        if (!atomic_exchange(&entry->taken, true))
            return entry;
    mapping *entry = sb_allocate(1, sizeof *entry, error);
    if (!entry)
        return NULL;
    entry->taken = true;
    while (!atomic_compare_exchange_weak(&mappings, &entry->next, entry))
        continue;
    return entry;
}

static bool map_descriptor(int descriptor, const char *path, sb_blob *contents, sb_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return sb_fail_with_errno(error, "read", path);
    if (!S_ISREG(status.st_mode))
        return sb_fail(error, SB_ERROR_IO, "cannot read %s: it is %s", path,
                       S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    if (status.st_size == 0)
        return true;
    mapping *entry = take_entry(error);
    if (!entry)
        return false;
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED) {
        entry->taken = false;
        return sb_fail_with_errno(error, "read", path);
    }
    *contents = (sb_blob){data, (size_t)status.st_size};
    entry->status = status;
    entry->faulted = false;
    entry->size_bytes = contents->size;
    entry->data = data;
    return true;
}

bool sb_file_map(const char *path, sb_blob *contents, sb_error *error)
{
    *contents = (sb_blob){0};
    // O_NONBLOCK, or opening a pipe would wait for its writer.
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return sb_fail_with_errno(error, "open", path);
    const bool mapped = map_descriptor(descriptor, path, contents, error);
    close(descriptor);
    return mapped;
}

// A file that was removed, or replaced by another, is still whole where it is mapped.
static bool was_written(const char *path, const struct stat *then)
{
    struct stat now;
    return stat(path, &now) == 0 && now.st_dev == then->st_dev && now.st_ino == then->st_ino &&
           (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

bool sb_file_check_unchanged(const char *path, sb_blob contents, sb_error *error)
{
    const mapping *entry = find_mapping(contents.data);
    if (entry && was_written(path, &entry->status))
        return sb_fail(error, SB_ERROR_IO,
                       "cannot read %s: the file changed while it was being read", path);
    return !entry || !entry->faulted ||
           sb_fail(error, SB_ERROR_IO, "cannot read %s: part of the file was lost while being read",
                   path);
}

void sb_file_unmap(sb_blob *contents)
{
    mapping *entry = find_mapping(contents->data);
    if (entry) {
        entry->data = NULL;
        munmap((void *)contents->data, contents->size);
        entry->taken = false;
    }
    *contents = (sb_blob){0};
}
