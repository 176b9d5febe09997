#include "base/library.h"

#include "base/process.h"

bool sb_library_load(const char *file, const sb_library_function *functions, size_t count,
                     sb_error *error)
{
    void *library = sb_library_open(file, error);
    if (!library)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!sb_library_find(library, functions[i].name, functions[i].pointer))
            return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s is too old: it lacks %s", file,
                           functions[i].name);
    return true;
}
