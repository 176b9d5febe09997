#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "base/text.h"

// Returns an errno value. The child leads a process group, so that its own children can be ended.
static int spawn(const char *const *arguments, const char *log_path, pid_t *child)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log_path, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    const int cause =
        posix_spawnp(child, arguments[0], &files, &attributes, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

bool sb_child_run(const char *const *arguments, const char *log_path, sb_error *error)
{
    pid_t child;
    const int cause = spawn(arguments, log_path, &child);
    if (cause)
        return sb_fail(error, cause == ENOENT ? SB_ERROR_UNSUPPORTED : SB_ERROR_IO,
                       "cannot run %s: %s", arguments[0], strerror(cause));
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (sb_interrupted())
            kill(-child, SIGKILL);
        sb_sleep(5 * SB_MILLISECOND);
    }
    if (!sb_check_interrupt(error))
        return false;
    if (WIFSIGNALED(status))
        return sb_fail(error, SB_ERROR_IO, "%s was ended by signal %d", arguments[0],
                       WTERMSIG(status));
    return WEXITSTATUS(status) == 0 ||
           sb_fail(error, SB_ERROR_IO, "%s exited with %d", arguments[0], WEXITSTATUS(status));
}

char *sb_scratch_folder_create(sb_error *error)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *path = sb_text_format(error, "%s/skybridge-XXXXXX", parent);
    if (path && !mkdtemp(path)) {
        sb_error_set(error, SB_ERROR_IO, "cannot make a folder in %s: %s", parent, strerror(errno));
        free(path);
        return NULL;
    }
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void sb_scratch_folder_destroy(char *path)
{
    if (path)
        nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(path);
}
