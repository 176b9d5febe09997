// Keeps a video's clock, and the frame that is due by it.
#pragma once

#include "video/video.h"
#include <skybridge/skybridge.h>

// Zeroed, there is no video.
typedef struct sb_player {
    sb_video *video;
    sb_video_frame frame; // on show
    int64_t position_ns;
    bool paused, loops;
    int steps;     // frames to go forwards or backwards by, once it has arrived where it was going
    bool awaiting; // the next frame is due, whatever its time
    bool at_end;
    sb_error fault; // the first damage or failure

    // Frames that were on show, until the GPU has finished the last of its frames that read them.
    struct sb_retired_frame {
        sb_video_frame frame;
        uint64_t graph_frame;
    } retired[SB_MAX_HELD_FRAMES - 2];
    bool frame_is_new; // the GPU has not been given it

    uint64_t shown_count, dropped_count;
    int64_t decode_ns;       // of all of those
    double recent_decode_ns; // for one, smoothed
} sb_player;

// Takes the video, starts decoding and waits for the first frame. Destroy it even if this fails.
bool sb_player_init(sb_player *player, sb_video *video, const sb_decoding_desc *desc,
                    sb_error *error);

// The GPU must have finished with its frames.
void sb_player_destroy(sb_player *player);

// For a change of decoder: the first gives up the frames, with which the GPU must have finished.
// The second waits for the frame that was on show.
void sb_player_suspend(sb_player *player);
bool sb_player_resume(sb_player *player, const sb_decoding_desc *desc, sb_error *error);

// Call this between the graph's frames. It moves the clock on, and drops the frames that are late.
// If the one that is due does not come within `patience_ns`, an earlier one stays on show. A fault
// of the video's is no failure.
bool sb_player_advance(sb_player *player, sb_graph *graph, int64_t step_ns, int64_t patience_ns,
                       sb_error *error);

// Whether `frame` has changed since the last call. From now on the GPU may read it.
bool sb_player_take_news(sb_player *player);

// Not for a pipe.
void sb_player_seek(sb_player *player, int64_t time_ns);
