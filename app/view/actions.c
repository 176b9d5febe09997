// What each key does.
#include "app/console.h"
#include "app/view/viewer.h"

static bool is_ready(sb_viewer *viewer, sb_path path)
{
    if (path == SB_PATH_INLINE)
        sb_engine_poll_inline(viewer->engine, true);
    return viewer->engine->paths[path].state == SB_PATH_READY;
}

void sb_viewer_press(sb_viewer *viewer, sb_key key)
{
    sb_shot *shot = &viewer->shot;
    if (key == SB_KEY_NEXT_PATH) {
        do
            shot->path = (shot->path + 1) % SB_PATH_COUNT;
        while (!is_ready(viewer, shot->path));
    } else if (key <= SB_KEY_INLINE && is_ready(viewer, (sb_path)(key - SB_KEY_CUDA))) {
        shot->path = (sb_path)(key - SB_KEY_CUDA);
    } else if (key == SB_KEY_SPIN) {
        viewer->spinning = !viewer->spinning;
    } else if (key == SB_KEY_QUIT) {
        viewer->quit = true;
    }
}
