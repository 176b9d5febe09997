// Keeping the user's files, and the viewer's own, from harm.
#include "app/claims.h"
#include "app/console.h"
#include "app/view/viewer.h"
#include "base/display.h"

// The files beside one that was named can be stepped to, but were not asked for.
static bool claim_inputs(const sb_viewer *v, sb_claims *claims, sb_error *error)
{
    const char *named = v->options->panorama;
    if (!named || !sb_path_is_folder(named))
        return sb_claims_add_input(claims, named, error);
    for (size_t i = 0; i < v->loader.files.count; i++)
        if (!sb_claims_add_input(claims, v->loader.files.paths[i], error))
            return false;
    return true;
}

bool sb_viewer_check_outputs(const sb_viewer *viewer, sb_error *error)
{
    const sb_view_options *o = viewer->options;
    if (!o->screenshot && !o->engine.trace)
        return true;
    sb_claims claims = {0};
    const bool ok = claim_inputs(viewer, &claims, error) &&
                    sb_claims_add_output(&claims, o->screenshot, error) &&
                    sb_claims_add_report(&claims, "the trace", o->engine.trace, error) &&
                    sb_claims_check(&claims, error);
    sb_claims_destroy(&claims);
    return ok && (!o->screenshot || sb_output_check(o->screenshot, error));
}

static int on_display_lost(void *data)
{
    const sb_viewer *v = data;
    sb_say("the connection to the X server was lost");
    sb_error error;
    if (v->frame && !sb_trace_write(v->trace, &error))
        sb_say_error(&error);
    return SB_EXIT_FAILED;
}

void sb_viewer_guard_trace(sb_viewer *viewer)
{
    sb_display_on_loss(on_display_lost, viewer);
}
