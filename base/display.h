#pragma once

#include <stdbool.h>

// Whether the display is an X server without the GLX extension.
bool sb_display_lacks_glx(void);
