#include "base/process.h"

#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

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

void sb_process_set_default(const char *variable, const char *value)
{
    setenv(variable, value, 0);
}

const char *sb_system_caveat(void)
{
    return NULL;
}

int sb_terminal_columns(FILE *stream)
{
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

bool sb_terminal_use_utf8(void)
{
    setlocale(LC_CTYPE, "");
    return mblen("█", strlen("█")) == (int)strlen("█");
}

int sb_terminal_character_columns(uint32_t code)
{
    const int columns = wcwidth((wchar_t)code);
    return columns < 0 ? 1 : columns;
}
