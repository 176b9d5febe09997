// Windows has no X server.
#include "base/display.h"

bool sb_display_lacks_glx(void)
{
    return false;
}

void sb_display_on_loss(int (*last_words)(void *data), void *data)
{
    (void)last_words, (void)data;
}
