#include "python/native/x11.h"

#include <X11/Xlib.h>
#include <stdatomic.h>

#include "base/library.h"

Display *glfwGetX11Display(void);

#define XLIB_FUNCTIONS(X) X(XSetErrorHandler)
#define GLFW_FUNCTIONS(X) X(glfwGetX11Display)
SB_LIBRARY(xlib, "libX11.so.6", XLIB_FUNCTIONS)
SB_LIBRARY(glfw, "libglfw.so.3", GLFW_FUNCTIONS)

// The process has one handler, which a toolkit such as Tk may be relying on for its own display.
static _Atomic(Display *) ours;
static XErrorHandler previous;

static int handle_error(Display *display, XErrorEvent *event)
{
    const bool is_lost = event->error_code == BadWindow || event->error_code == BadDrawable;
    return is_lost && display == ours ? 0 : previous(display, event);
}

void sb_x11_forgive_lost_windows(void)
{
    sb_error absent;
    ours = load_glfw(&absent) ? glfw.glfwGetX11Display() : NULL;
    if (ours && !previous && load_xlib(&absent))
        previous = xlib.XSetErrorHandler(handle_error);
}
