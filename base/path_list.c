#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"

bool sb_path_list_add(sb_path_list *list, const char *path, sb_error *error)
{
    char **paths = realloc(list->paths, (list->count + 1) * sizeof *paths);
    if (!paths)
        return sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory: cannot list %s", path);
    list->paths = paths;
    paths[list->count] = sb_text_format(error, "%s", path);
    if (!paths[list->count])
        return false;
    list->count++;
    return true;
}

void sb_path_list_free(sb_path_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (sb_path_list){0};
}
