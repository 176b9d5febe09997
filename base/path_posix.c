#include "base/path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

bool sb_path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

// Takes one step from a resolved folder, which it frees. The root is the empty string.
static char *step_into(char *folder, const char *name, size_t length, sb_error *error)
{
    if (strspn(name, ".") >= length && length <= 2) {
        char *last = strrchr(folder, '/');
        if (length == 2 && last)
            *last = '\0';
        return folder;
    }
    char *joined = sb_text_format(error, "%s/%.*s", folder, (int)length, name);
    free(folder);
    char *real = joined ? realpath(joined, NULL) : NULL;
    if (!real)
        return joined;
    free(joined);
    return real;
}

static char *resolve_what_exists(const char *path, sb_error *error)
{
    char *resolved = realpath(path, NULL);
    if (resolved)
        return resolved;
    resolved = realpath(*path == '/' ? "/" : ".", NULL);
    if (!resolved)
        sb_error_set(error, SB_ERROR_IO, "cannot find %s: %s", path, strerror(errno));
    while (resolved && *path) {
        if (strcmp(resolved, "/") == 0)
            *resolved = '\0';
        const size_t length = strcspn(path, "/");
        resolved = step_into(resolved, path, length, error);
        path += length + (path[length] == '/');
    }
    return resolved;
}

char *sb_path_resolve(const char *path, sb_error *error)
{
    enum {
        MAX_LINKS = 40 // as in Linux
    };
    char *resolved = resolve_what_exists(path, error);
    // Only a link to nothing is left as it was.
    for (int i = 0; resolved && i < MAX_LINKS; i++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(resolved, target, sizeof target);
        if (length <= 0)
            break;
        const int folder_length = *target == '/' ? 0 : (int)(sb_path_name(resolved) - resolved);
        char *joined =
            sb_text_format(error, "%.*s%.*s", folder_length, resolved, (int)length, target);
        free(resolved);
        resolved = joined ? resolve_what_exists(joined, error) : NULL;
        free(joined);
    }
    return resolved;
}

int sb_path_compare(const char *a, const char *b)
{
    return strcmp(a, b);
}

sb_file_id sb_path_file_id(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (sb_file_id){0};
    return (sb_file_id){status.st_dev, status.st_ino};
}

bool sb_path_has_parent(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(sb_path_name(path) - path), path);
    return sb_path_is_folder(folder);
}

bool sb_path_make_parents(const char *path, sb_error *error)
{
    char *folder = sb_text_format(error, "%s", path);
    bool ok = folder;
    for (size_t end = 1; ok && *path && path[end]; end++) {
        if (path[end] != '/')
            continue;
        folder[end] = '\0';
        if (!sb_path_is_folder(folder) && mkdir(folder, 0777) != 0 && errno != EEXIST)
            ok = sb_fail(error, SB_ERROR_IO, "cannot make the folder %s: %s", folder,
                         strerror(errno));
        folder[end] = '/';
    }
    free(folder);
    return ok;
}
