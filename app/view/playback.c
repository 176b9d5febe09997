// A video in the viewer: from the loader to the player to the stage, and its keys.
#include <math.h>

#include "app/video.h"
#include "app/view/viewer.h"
#include "base/clock.h"

static const int64_t jump_ns = 5 * SB_SECOND;

static sb_decoding_desc choose_decoding(const sb_viewer *v)
{
    return (sb_decoding_desc){sb_engine_cuda_context(v->engine), 1, .trace = v->trace};
}

// Video of more than 8 bits gets a cube of linear light, as such a picture does.
static void describe(const sb_player *player, sb_panorama *panorama)
{
    const sb_video_info *info = sb_video_describe(player->video);
    const sb_planes *planes = &player->frame.planes;
    panorama->hdr = planes->color.transfer != SB_TRANSFER_SDR;
    panorama->image = sb_planes_panorama(planes, info->coverage,
                                         panorama->hdr || planes->color.bits > 8 ? SB_PIXEL_RGBA16F
                                                                                 : SB_PIXEL_RGBA8);
    panorama->scale = 1;
    panorama->notes = info->notes;
}

static bool stage_video(sb_viewer *v, const sb_panorama *panorama, sb_error *error)
{
    return sb_stage_adopt_panorama(&v->stage, panorama, NULL, sb_viewer_face_size(v, panorama),
                                   v->cubes, error);
}

void sb_viewer_stop_video(sb_viewer *viewer)
{
    if (!viewer->player.video)
        return;
    // If the GPU cannot be waited for, what it may be reading is left to the operating system.
    if (!viewer->engine->graph || sb_graph_come_to_rest(viewer->engine->graph))
        sb_player_destroy(&viewer->player);
    viewer->player = (sb_player){0};
}

bool sb_viewer_start_video(sb_viewer *viewer, sb_panorama *panorama, sb_error *error)
{
    sb_player player;
    const sb_decoding_desc decoding = choose_decoding(viewer);
    sb_range_begin(viewer->trace, "start video");
    bool ok = sb_player_init(&player, panorama->video, &decoding, error);
    sb_range_end(viewer->trace);
    panorama->video = NULL;
    if (ok) {
        describe(&player, panorama);
        ok = stage_video(viewer, panorama, error);
        if (!ok)
            sb_error_prefix(error, "%s", panorama->name);
    }
    if (!ok) {
        sb_player_destroy(&player);
        return false;
    }
    sb_viewer_stop_video(viewer);
    viewer->player = player;
    viewer->told_of_fault = false;
    sb_say_if_on_cpu(player.video, panorama->name, viewer->engine, &viewer->told_of_cpu);
    return true;
}

bool sb_viewer_resume_video(sb_viewer *viewer, sb_error *error)
{
    const sb_decoding_desc decoding = choose_decoding(viewer);
    return sb_player_resume(&viewer->player, &decoding, error) &&
           stage_video(viewer, &viewer->panorama, error);
}

// A change of size or of depth in mid-stream needs another cube.
static bool follow_format(sb_viewer *v, sb_error *error)
{
    sb_panorama *panorama = &v->panorama;
    const sb_image was = panorama->image;
    describe(&v->player, panorama);
    if (panorama->image.width == was.width && panorama->image.format == was.format &&
        panorama->hdr == v->stage.hdr)
        return true;
    sb_stats_change_workload(&v->stats);
    return stage_video(v, panorama, error);
}

// It goes to standard error at the end, as the reason for the exit status.
static void tell_of_fault(sb_viewer *v)
{
    if (v->player.fault.status == SB_OK || v->told_of_fault)
        return;
    v->told_of_fault = true;
    if (v->video_fault.status == SB_OK)
        v->video_fault = v->player.fault;
    sb_viewer_alert(v, v->player.fault.message);
}

bool sb_viewer_play(sb_viewer *viewer, double step_seconds, sb_error *error)
{
    sb_player *player = &viewer->player;
    if (!player->video)
        return true;
    // A window must stay alive whatever the decoder does. A headless run must repeat exactly.
    const int64_t step_ns = llround(step_seconds * 1e9);
    const int64_t patience_ns = viewer->window ? step_ns / 2 : INT64_MAX;
    sb_range_begin(viewer->trace, "wait for video");
    const bool ok = sb_player_advance(player, viewer->engine->graph, step_ns, patience_ns, error);
    sb_range_end(viewer->trace);
    tell_of_fault(viewer);
    if (!ok || !sb_player_take_news(player))
        return ok;
    const sb_video_info *info = sb_video_describe(player->video);
    return follow_format(viewer, error) &&
           sb_planes_feed_set(&viewer->stage.feed, viewer->engine->graph, &player->frame.planes,
                              info->coverage, error);
}

static void toggle_pause(sb_player *player, bool can_seek)
{
    player->paused = !player->paused;
    if (!player->paused && player->at_end && can_seek)
        sb_player_seek(player, 0);
}

void sb_viewer_press_for_video(sb_viewer *viewer, sb_key key)
{
    sb_player *player = &viewer->player;
    if (!player->video) {
        sb_viewer_tell(viewer, "that key is for video");
        return;
    }
    const bool can_seek = sb_video_describe(player->video)->can_seek;
    if (key == SB_KEY_PAUSE) {
        toggle_pause(player, can_seek);
    } else if (key != SB_KEY_NEXT_FRAME && !can_seek) {
        sb_viewer_tell(viewer, "a pipe cannot seek");
    } else if (key == SB_KEY_NEXT_FRAME || key == SB_KEY_PREVIOUS_FRAME) {
        player->paused = true;
        player->steps += key == SB_KEY_NEXT_FRAME ? 1 : -1;
    } else if (key == SB_KEY_LOOP) {
        player->loops = !player->loops;
        sb_viewer_tell(viewer, "looping %s", player->loops ? "on" : "off");
    } else {
        const int64_t by_ns = key == SB_KEY_FORWARD ? jump_ns : -jump_ns;
        sb_player_seek(player, key == SB_KEY_BEGINNING ? 0 : player->position_ns + by_ns);
    }
}

// One seek at a time, so that a long drag shows frames on its way.
bool sb_viewer_scrub(sb_viewer *viewer, const sb_input *input)
{
    struct sb_scrub *scrub = &viewer->scrub;
    sb_player *player = &viewer->player;
    const sb_box bar = viewer->hud.position_bar;
    if (!player->video || !sb_video_describe(player->video)->can_seek || bar.width == 0)
        return scrub->held = false;
    if (input->clicked) {
        scrub->held = input->click_y >= bar.y && input->click_y < bar.y + bar.height;
        scrub->x = input->click_x;
    }
    scrub->x += input->drag_right;
    scrub->moved |= input->clicked || input->drag_right != 0;
    if (scrub->held && scrub->moved && !player->awaiting) {
        const double share = SB_CLAMP((scrub->x - bar.x) / bar.width, 0, 1);
        sb_player_seek(player,
                       llround(share * (double)sb_video_describe(player->video)->duration_ns));
        scrub->moved = false;
    }
    return scrub->held;
}

void sb_viewer_summarise_video(const sb_viewer *viewer, cJSON *summary)
{
    const sb_player *player = &viewer->player;
    if (!player->video)
        return;
    const sb_video_info *info = sb_video_describe(player->video);
    cJSON *video = cJSON_AddObjectToObject(summary, "video");
    cJSON_AddStringToObject(video, "codec", info->codec);
    cJSON_AddStringToObject(video, "decoder", player->frame.planes.on_device ? "nvdec" : "cpu");
    cJSON_AddNumberToObject(video, "duration", (double)info->duration_ns / SB_SECOND);
    cJSON_AddNumberToObject(video, "frame_time", (double)player->frame.begin_ns / SB_SECOND);
    cJSON_AddBoolToObject(video, "paused", player->paused);
    cJSON_AddBoolToObject(video, "loops", player->loops);
    cJSON_AddNumberToObject(video, "frames_shown", (double)player->shown_count);
    cJSON_AddNumberToObject(video, "frames_dropped", (double)player->dropped_count);
    const uint64_t decoded = SB_MAX(player->shown_count + player->dropped_count, 1);
    cJSON_AddNumberToObject(video, "decode_us", (double)player->decode_ns / 1e3 / (double)decoded);
}
