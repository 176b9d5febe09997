#include "base/file.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/posix.h"
#include "base/text.h"

bool sb_path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool sb_path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *sb_path_name(const char *path)
{
    const char *separator = strrchr(path, '/');
    return separator ? separator + 1 : path;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

bool sb_path_list_add_folder(sb_path_list *list, const char *folder, sb_error *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        return sb_fail_with_errno(error, "list", folder);
    const char *separator = *sb_path_name(folder) ? "/" : "";
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char *path = sb_text_format(error, "%s%s%s", folder, separator, entries[i]->d_name);
        ok = ok && path && (sb_path_is_folder(path) || sb_path_list_add(list, path, error));
        free(path);
        free(entries[i]);
    }
    free(entries);
    return ok;
}
