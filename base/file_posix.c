#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static bool fail_with_errno(sb_error *error, const char *action, const char *path)
{
    return sb_fail(error, SB_ERROR_IO, "cannot %s %s: %s", action, path, strerror(errno));
}

static bool map_descriptor(int descriptor, const char *path, sb_blob *contents, sb_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_with_errno(error, "read", path);
    if (!S_ISREG(status.st_mode))
        return sb_fail(error, SB_ERROR_IO, "cannot read %s: it is %s", path,
                       S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    if (status.st_size == 0)
        return true;
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return fail_with_errno(error, "read", path);
    *contents = (sb_blob){data, (size_t)status.st_size};
    return true;
}

bool sb_file_map(const char *path, sb_blob *contents, sb_error *error)
{
    *contents = (sb_blob){0};
    // O_NONBLOCK, or opening a pipe would wait for its writer.
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail_with_errno(error, "open", path);
    const bool mapped = map_descriptor(descriptor, path, contents, error);
    close(descriptor);
    return mapped;
}

void sb_file_unmap(sb_blob *contents)
{
    if (contents->data)
        munmap((void *)contents->data, contents->size);
    *contents = (sb_blob){0};
}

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

bool sb_path_list_add(sb_path_list *list, const char *path, sb_error *error)
{
    char **paths = reallocarray(list->paths, list->count + 1, sizeof *paths);
    if (!paths)
        return fail_with_errno(error, "list", path);
    list->paths = paths;
    paths[list->count] = sb_text_format(error, "%s", path);
    if (!paths[list->count])
        return false;
    list->count++;
    return true;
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
        return fail_with_errno(error, "list", folder);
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

void sb_path_list_free(sb_path_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (sb_path_list){0};
}

bool sb_output_open(sb_output *output, const char *path, sb_error *error)
{
    static atomic_uint serial;
    struct stat status;
    const bool direct = stat(path, &status) == 0 && !S_ISREG(status.st_mode);

    // An existing link is followed, so that the rename replaces its target and not the link.
    char *target = direct ? NULL : realpath(path, NULL);
    *output = (sb_output){.path = target ? target : sb_text_format(error, "%s", path)};
    if (!output->path)
        return false;
    if (!direct) {
        const int folder_length = (int)(sb_path_name(output->path) - output->path);
        output->hidden_path = sb_text_format(error, "%.*s.skybridge-%d-%u.part", folder_length,
                                             output->path, getpid(), serial++);
        if (!output->hidden_path)
            goto error;
    }
    output->stream = fopen(direct ? path : output->hidden_path, "wbe");
    if (!output->stream) {
        fail_with_errno(error, "write", path);
        goto error;
    }
    return true;

error:
    sb_output_discard(output);
    return false;
}

bool sb_output_commit(sb_output *output, sb_error *error)
{
    bool ok = !ferror(output->stream);
    ok = fclose(output->stream) == 0 && ok;
    output->stream = NULL;
    ok = ok && (!output->hidden_path || rename(output->hidden_path, output->path) == 0);
    if (!ok)
        fail_with_errno(error, "write", output->path);
    sb_output_discard(output);
    return ok;
}

void sb_output_discard(sb_output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->hidden_path)
        unlink(output->hidden_path);
    free(output->hidden_path);
    free(output->path);
    *output = (sb_output){0};
}
