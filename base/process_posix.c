#include "base/process.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

void *sb_library_open(const char *name, sb_error *error)
{
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "%s", dlerror());
    return library;
}

bool sb_library_find(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

int sb_terminal_columns(FILE *stream)
{
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}
