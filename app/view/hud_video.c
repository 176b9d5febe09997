// The HUD's position bar, with what the decoder costs.
#include <math.h>

#include "app/view/hud_parts.h"
#include "base/clock.h"

enum {
    BAR_HEIGHT = 44,
    WIDTH_FOR_DECODER = 560 // a narrower bar has only the time
};

typedef struct clock_text {
    char text[32];
} clock_text;

static clock_text as_clock(int64_t time_ns)
{
    const long long hundredths = SB_MAX(time_ns, 0) / (10 * SB_MILLISECOND);
    clock_text clock;
    snprintf(clock.text, sizeof clock.text, "%lld:%02lld.%02lld", hundredths / 6000,
             hundredths / 100 % 60, hundredths % 100);
    return clock;
}

// Its share is of the time for which a frame is on show: past 100%, it cannot keep up.
static void draw_decoder(sb_canvas *c, const sb_player *player, sb_pen pen)
{
    const sb_video_info *info = sb_video_describe(player->video);
    const double share =
        player->recent_decode_ns / SB_SECOND * info->rate_numerator / info->rate_denominator;
    pen.color = share > 1 ? SB_COLOR_ALERT : SB_COLOR_SOFT;
    pen.align = SB_ALIGN_RIGHT;
    sb_canvas_text(c, pen, "%s on %s: %.1f ms, %.0f%% busy, %llu dropped", info->codec,
                   player->frame.planes.on_device ? "NVDEC" : "the CPU",
                   player->recent_decode_ns / SB_MILLISECOND, 100 * share,
                   (unsigned long long)player->dropped_count);
}

double sb_hud_draw_position(sb_canvas *canvas, sb_viewer *viewer, double floor)
{
    const sb_player *player = &viewer->player;
    const sb_box panel = {SB_HUD_MARGIN, floor - SB_HUD_MARGIN - BAR_HEIGHT,
                          canvas->width - 2 * SB_HUD_MARGIN, BAR_HEIGHT};
    viewer->hud.position_bar = (sb_box){0};
    if (!player->video || !viewer->shows_hud || panel.y < 0 || panel.width < 4 * SB_HUD_PADDING)
        return floor;
    const int64_t duration_ns = sb_video_describe(player->video)->duration_ns;
    const int64_t time_ns = player->awaiting ? player->position_ns : player->frame.begin_ns;
    sb_canvas_box(canvas, panel, SB_HUD_RADIUS, SB_COLOR_PANEL);
    sb_box track = {panel.x + SB_HUD_PADDING, panel.y + 28, panel.width - 2 * SB_HUD_PADDING, 6};

    sb_pen pen = {track.x, panel.y + 19, SB_COLOR_TEXT, SB_TEXT_SMALL, .room = track.width};
    sb_canvas_text(canvas, pen, "%s%s%s%s", as_clock(time_ns).text, duration_ns ? " / " : "",
                   duration_ns ? as_clock(duration_ns).text : "", player->paused ? "  paused" : "");
    pen.x += track.width;
    if (track.width >= WIDTH_FOR_DECODER)
        draw_decoder(canvas, player, pen);

    sb_canvas_box(canvas, track, 3, SB_COLOR_TRACK);
    if (duration_ns) {
        viewer->hud.position_bar =
            (sb_box){track.x / canvas->width, panel.y / canvas->width, track.width / canvas->width,
                     panel.height / canvas->width};
        track.width *= fmin((double)time_ns / (double)duration_ns, 1);
        sb_canvas_box(canvas, track, 3, sb_path_color(viewer->shot.path));
    }
    return panel.y;
}
