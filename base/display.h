#pragma once

#include <stdbool.h>

// Whether the display is an X server without the GLX extension.
bool sb_display_lacks_glx(void);

// Xlib ends the process from within any call that finds its server gone. This has it call
// `last_words(data)` first, which returns the exit status. Does nothing where Xlib is not in use.
void sb_display_on_loss(int (*last_words)(void *data), void *data);
