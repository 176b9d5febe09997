#include "app/view/player.h"

#include "base/clock.h"
#include "base/process.h"

// Matroska rounds times to milliseconds, which must not make a frame miss its turn.
static const int64_t head_start_ns = SB_MILLISECOND;
// A decoder that cannot keep up slows the clock, or it would show the end long after it was due.
static const int64_t most_lag_ns = 250 * SB_MILLISECOND;
static const int64_t poll_ns = 50 * SB_MILLISECOND;

static void note_fault(sb_player *p, const sb_error *fault)
{
    if (p->fault.status == SB_OK)
        p->fault = *fault;
}

static bool retire_frame(sb_player *p, sb_graph *graph, sb_error *error)
{
    struct sb_retired_frame *oldest = &p->retired[0];
    for (size_t i = 0; i < SB_COUNT(p->retired); i++)
        if (p->retired[i].graph_frame < oldest->graph_frame)
            oldest = &p->retired[i];
    if (oldest->frame.owner && !sb_graph_wait(graph, oldest->graph_frame, error))
        return false;
    sb_video_frame_release(&oldest->frame);
    *oldest = (struct sb_retired_frame){p->frame, sb_graph_frame(graph)};
    p->frame = (sb_video_frame){0};
    return true;
}

static bool adopt(sb_player *p, sb_graph *graph, sb_video_frame *frame, sb_error *error)
{
    p->dropped_count += p->frame_is_new;
    if (p->frame.owner && !p->frame_is_new && !retire_frame(p, graph, error)) {
        sb_video_frame_release(frame);
        return false;
    }
    sb_video_frame_release(&p->frame);
    p->frame = *frame;
    p->frame_is_new = true;
    p->awaiting = false;
    p->decode_ns += frame->decode_ns;
    p->recent_decode_ns += ((double)frame->decode_ns - p->recent_decode_ns) /
                           (double)SB_MIN(p->shown_count + p->dropped_count + 1, 30);
    return true;
}

void sb_player_seek(sb_player *player, int64_t time_ns)
{
    const int64_t duration_ns = sb_video_describe(player->video)->duration_ns;
    if (duration_ns)
        time_ns = SB_MIN(time_ns, duration_ns - 1);
    player->position_ns = SB_MAX(time_ns, head_start_ns);
    player->awaiting = true;
    player->at_end = false;
    sb_error error; // the video then gives its end
    if (!sb_video_seek(player->video, player->position_ns, &error))
        note_fault(player, &error);
}

static void take_step(sb_player *p)
{
    if (p->steps > 0)
        p->position_ns = p->frame.end_ns;
    else if (p->frame.begin_ns > 0)
        sb_player_seek(p, p->frame.begin_ns - 1);
    p->steps -= p->steps > 0 ? 1 : -1;
}

// Goes round, or stays on the last frame.
static void pass_end(sb_player *p)
{
    const int64_t end_ns = SB_MAX(p->frame.end_ns, 1);
    if (p->loops && !p->paused && !p->awaiting && sb_video_describe(p->video)->can_seek) {
        sb_player_seek(p, p->position_ns % end_ns);
        return;
    }
    p->position_ns = p->frame.end_ns - 1;
    p->awaiting = false;
    p->paused = true;
}

static bool needs_frame(sb_player *p)
{
    for (;;) {
        const bool overdue = p->awaiting || p->position_ns >= p->frame.end_ns;
        if (overdue && !p->at_end)
            return true;
        if (overdue)
            pass_end(p);
        else if (p->steps)
            take_step(p);
        else
            return false;
    }
}

bool sb_player_advance(sb_player *player, sb_graph *graph, int64_t step_ns, int64_t patience_ns,
                       sb_error *error)
{
    sb_player *p = player;
    if (!p->paused && !p->awaiting)
        p->position_ns += step_ns;
    const int64_t begin_ns = sb_clock_ns();
    while (needs_frame(p)) {
        const int64_t left_ns = SB_MAX(patience_ns - (sb_clock_ns() - begin_ns), 0);
        sb_video_frame frame;
        sb_error fault;
        const sb_video_result result =
            sb_video_next(p->video, SB_MIN(left_ns, poll_ns), &frame, &fault);
        if (!sb_check_interrupt(error) && result != SB_VIDEO_FRAME)
            return false;
        if (result == SB_VIDEO_FRAME && !adopt(p, graph, &frame, error))
            return false;
        if (result == SB_VIDEO_DAMAGED || result == SB_VIDEO_FAILED)
            note_fault(p, &fault);
        p->at_end = result == SB_VIDEO_END;
        if (result == SB_VIDEO_NOT_YET && left_ns <= poll_ns) {
            if (!p->awaiting)
                p->position_ns = SB_MIN(p->position_ns, p->frame.end_ns + most_lag_ns);
            break;
        }
    }
    return true;
}

bool sb_player_take_news(sb_player *player)
{
    const bool news = player->frame_is_new;
    player->shown_count += news;
    player->frame_is_new = false;
    return news;
}

static bool await_frame(sb_player *p, sb_error *error)
{
    p->awaiting = true;
    if (!sb_player_advance(p, NULL, 0, INT64_MAX, error))
        return false;
    if (!p->frame.owner && p->fault.status != SB_OK)
        *error = p->fault;
    else if (!p->frame.owner)
        sb_error_set(error, SB_ERROR_BAD_DATA, "the video has no frame to show");
    return p->frame.owner;
}

bool sb_player_init(sb_player *player, sb_video *video, const sb_decoding_desc *desc,
                    sb_error *error)
{
    *player = (sb_player){video, .position_ns = head_start_ns, .loops = true};
    return sb_video_start(video, desc, error) && await_frame(player, error);
}

static void release_frames(sb_player *p)
{
    sb_video_frame_release(&p->frame);
    p->frame_is_new = false;
    for (size_t i = 0; i < SB_COUNT(p->retired); i++) {
        sb_video_frame_release(&p->retired[i].frame);
        p->retired[i].graph_frame = 0;
    }
}

void sb_player_destroy(sb_player *player)
{
    release_frames(player);
    sb_video_close(player->video);
    *player = (sb_player){0};
}

void sb_player_suspend(sb_player *player)
{
    release_frames(player);
    sb_video_stop(player->video);
}

bool sb_player_resume(sb_player *player, const sb_decoding_desc *desc, sb_error *error)
{
    player->at_end = false;
    return sb_video_start(player->video, desc, error) &&
           sb_video_seek(player->video, player->position_ns, error) && await_frame(player, error);
}
