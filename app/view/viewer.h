// The viewer while it runs: what its files share.
#pragma once

#include <cjson/cJSON.h>

#include "app/view/hud.h"
#include "app/view/options.h"
#include "app/view/player.h"
#include "app/view/stats.h"
#include "app/view/upload.h"
#include "window/presenter.h"

// All but the path and the panorama that a frame's cost depends on. Compared whole: no padding.
typedef struct sb_workload {
    uint32_t width, height, face_size, cubes;
    sb_view view;
    bool uses_mips, meters, shows_hud, vsync;
} sb_workload;

typedef struct sb_viewer {
    const sb_view_options *options;
    sb_trace *trace;
    sb_window *window; // none when headless
    sb_engine *engine;
    sb_presenter presenter;
    sb_loader loader;
    sb_panorama panorama; // kept, to upload again should CUDA fail
    sb_panorama incoming; // has pixels while `upload` takes them to the GPU
    sb_upload upload;
    sb_player player;
    sb_error video_fault; // the run's first, which decides its exit status
    bool told_of_fault, told_of_cpu;
    struct sb_scrub {
        bool held;  // the last click was on the position bar
        bool moved; // and the player has yet to follow
        double x;   // in window widths
    } scrub;
    sb_stage stage;
    sb_stats stats;
    sb_workload workload; // of the last frame
    sb_hud hud;

    // What the keys change.
    sb_shot shot;
    uint32_t cubes, face_size;                  // as in the options
    double owed_right_degrees, owed_up_degrees; // of the arrow keys' turn, which is spread out
    bool spinning, vsync, shows_hud, shows_help, quit;

    uint32_t frame;   // how many have been submitted
    double seconds;   // the time of the last of them
    int64_t clock_ns; // and sb_clock_ns then
    size_t next_key;  // in the script
    bool capturing;

    struct {
        char text[sizeof(sb_error){0}.message];
        bool is_warning;
        double until_seconds;
    } message;
} sb_viewer;

// viewer.c: from start-up to exit.
bool sb_viewer_run(const sb_view_options *options, sb_error *error);

// files.c: refuses a screenshot or a trace that would destroy a file, or cannot be written. The
// loader must have been opened.
bool sb_viewer_check_outputs(const sb_viewer *viewer, sb_error *error);

// files.c: has the trace written should the display go away, which ends the process.
void sb_viewer_guard_trace(sb_viewer *viewer);

// sky.c: waits for the first panorama that can be read, and shows it.
bool sb_viewer_show_first(sb_viewer *viewer, sb_error *error);

// The rest are for between frames.

// actions.c: does what the key does.
void sb_viewer_press(sb_viewer *viewer, sb_key key);

// actions.c: puts the camera, the view and the exposure back as the command line had them.
void sb_viewer_reset(sb_viewer *viewer);

// actions.c: changes the view, and finds the path that the difference view compares with.
void sb_viewer_set_view(sb_viewer *viewer, sb_view view);

// sky.c: moves a new panorama on from the loader to the upload to the stage, or says why not.
void sb_viewer_poll_loader(sb_viewer *viewer);

// sky.c: the name of the panorama that is on its way, or NULL.
const char *sb_viewer_loading(const sb_viewer *viewer);

// sky.c: the size of the cube for this panorama.
uint32_t sb_viewer_face_size(const sb_viewer *viewer, const sb_panorama *panorama);

// playback.c: takes panorama->video, puts it on the stage, and fills in the rest of `panorama`. If
// it fails, what was on the stage stays.
bool sb_viewer_start_video(sb_viewer *viewer, sb_panorama *panorama, sb_error *error);

// playback.c: after sb_player_suspend, puts the video on a new stage.
bool sb_viewer_resume_video(sb_viewer *viewer, sb_error *error);

// playback.c: these four are for any viewer, with a video or without. The second gives the stage
// the frame that is due after that much more time.
void sb_viewer_stop_video(sb_viewer *viewer);
bool sb_viewer_play(sb_viewer *viewer, double step_seconds, sb_error *error);
void sb_viewer_press_for_video(sb_viewer *viewer, sb_key key);
void sb_viewer_summarise_video(const sb_viewer *viewer, cJSON *summary);

// playback.c: seeks as the position bar is clicked or dragged, and says if it has the pointer.
bool sb_viewer_scrub(sb_viewer *viewer, const sb_input *input);

// report.c: a line in the HUD, for a few seconds. A warning is an alert that goes to standard
// error too.
void sb_viewer_tell(sb_viewer *viewer, const char *format, ...) SB_PRINTF(2);
void sb_viewer_alert(sb_viewer *viewer, const char *text);
void sb_viewer_warn(sb_viewer *viewer, const sb_error *warning);

// report.c: the last frame as a file, and the run as JSON.
bool sb_viewer_save_picture(sb_viewer *viewer, const char *path, sb_error *error);
cJSON *sb_viewer_summarise(const sb_viewer *viewer);
