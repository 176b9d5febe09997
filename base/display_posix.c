#include "base/display.h"

#include "base/process.h"

bool sb_display_lacks_glx(void)
{
    // Xlib is loaded here, so that a machine with none can still run the program.
    void *(*open_display)(const char *name);
    int (*query_extension)(void *display, const char *name, int *opcode, int *event, int *error);
    int (*close_display)(void *display);
    sb_error absent;
    void *xlib = sb_library_open("libX11.so.6", &absent);
    if (!xlib || !sb_library_find(xlib, "XOpenDisplay", &open_display) ||
        !sb_library_find(xlib, "XQueryExtension", &query_extension) ||
        !sb_library_find(xlib, "XCloseDisplay", &close_display))
        return false;

    void *display = open_display(NULL);
    if (!display)
        return false;
    int opcode, first_event, first_error;
    const bool has_glx = query_extension(display, "GLX", &opcode, &first_event, &first_error);
    close_display(display);
    return !has_glx;
}
