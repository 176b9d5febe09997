#include "base/display.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "base/process.h"

static const char xlib_name[] = "libX11.so.6";

bool sb_display_lacks_glx(void)
{
    // Xlib is loaded here, so that a machine with none can still run the program.
    void *(*open_display)(const char *name);
    int (*query_extension)(void *display, const char *name, int *opcode, int *event, int *error);
    int (*close_display)(void *display);
    sb_error absent;
    void *xlib = sb_library_open(xlib_name, &absent);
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

static int (*on_loss)(void *data);
static void *on_loss_data;

// Other threads may be inside the driver, so no exit handlers are run.
static int handle_loss(void *display)
{
    (void)display;
    _Exit(on_loss(on_loss_data));
}

void sb_display_on_loss(int (*last_words)(void *data), void *data)
{
    void *(*set_handler)(int (*handler)(void *display));
    void *xlib = dlopen(xlib_name, RTLD_NOW | RTLD_NOLOAD);
    on_loss = last_words;
    on_loss_data = data;
    if (xlib && sb_library_find(xlib, "XSetIOErrorHandler", &set_handler))
        set_handler(handle_loss);
}
