// Stands in for screen.c where there is no curses.
#include "app/gaps/views.h"

bool sb_gaps_explore(const sb_gaps_scope *scope, bool has_blocks, sb_error *error)
{
    (void)scope, (void)has_blocks;
    return sb_fail(error, SB_ERROR_UNSUPPORTED,
                   "this program was built without the timeline's explorer; add --width 100 to "
                   "print the timeline, with --from and --to to zoom");
}
