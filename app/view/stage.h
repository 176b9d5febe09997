// The viewer's frame: the resources that it draws with, and the passes from panorama to picture.
// Nothing here needs a window, or even a GPU.
#pragma once

#include "app/camera_options.h"
#include "app/view/loader.h"
#include "passes/cross.h"
#include "passes/lighting.h"
#include "passes/planes.h"
#include "passes/tonemap.h"

enum {
    SB_MAX_HUD_SHAPES = 4096
};

typedef enum sb_view {
    SB_VIEW_SKY,
    SB_VIEW_BALL,
    SB_VIEW_CROSS,
    SB_VIEW_DIFFERENCE,
    SB_VIEW_MATERIALS,
    SB_VIEW_COUNT,
} sb_view;

// By sb_view, and ending with NULL.
extern const char *const sb_view_names[SB_VIEW_COUNT + 1];

// What may change from one frame to the next at no cost.
typedef struct sb_shot {
    sb_path path;
    sb_path other_path; // for the difference view
    sb_view view;
    sb_rotation rotation;
    sb_camera camera;
    double exposure_stops;
    bool auto_exposure;    // for HDR only
    sb_tone_curve curve;   // likewise
    uint32_t covered_rows; // at the bottom of the picture, which the cross keeps clear of
} sb_shot;

typedef struct sb_stage {
    sb_graph *graph;
    sb_resource *panorama; // or with NULL, a video's `feed`
    sb_planes_feed feed;
    sb_resource *video_frame; // `feed` as a panorama, while the cube's filter needs one
    sb_image source;          // without pixels
    bool is_cube, hdr;
    float scale, rim;
    sb_tilt tilt;
    sb_cube cube;
    sb_resource *scene;   // linear light
    sb_resource *picture; // sRGB values in RGBA8
    sb_resource *bins, *exposure;
    bool drawn;                  // `picture` holds a frame
    bool adapted;                // `exposure` suits this panorama
    sb_resource *atlas, *shapes; // the HUD's

    // What automatic exposure chose, a few frames ago.
    sb_resource *exposure_readback;
    uint64_t metered_frames[SB_FRAME_SLOTS]; // whose results have yet to be read
    double metered_stops;                    // for the light that the file holds

    // For the materials view.
    sb_light specular, brdf;
    bool has_table; // `brdf` has been filled

    // For the difference view.
    sb_cube other_cube;
    sb_resource *largest, *largest_readback;
    uint64_t compared_frames[SB_FRAME_SLOTS];    // whose results have yet to be read
    int difference_codes, most_difference_codes; // the newest result and the worst; -1 with none
} sb_stage;

// Destroy the stage even if this fails. It needs a panorama and a size before its first frame.
bool sb_stage_init(sb_stage *stage, sb_graph *graph, sb_error *error);
void sb_stage_destroy(sb_stage *stage);

// Call these between frames. One that fails leaves the stage as it was.

// Uploads the pixels, if there are any, and makes a cube for them.
bool sb_stage_set_panorama(sb_stage *stage, const sb_panorama *panorama, uint32_t face_size,
                           uint32_t cubes, sb_error *error);
// The same for pixels that are on the GPU already. Takes `uploaded`, even if it fails. With
// NULL it is a video, whose frames go to `feed`.
bool sb_stage_adopt_panorama(sb_stage *stage, const sb_panorama *panorama, sb_resource *uploaded,
                             uint32_t face_size, uint32_t cubes, sb_error *error);
bool sb_stage_set_cube(sb_stage *stage, uint32_t face_size, uint32_t cubes, sb_error *error);
bool sb_stage_set_size(sb_stage *stage, VkExtent2D size, sb_error *error);
bool sb_stage_set_atlas(sb_stage *stage, const sb_image *atlas, sb_error *error);

// Makes what the shot's view needs, the first time. That can be another cube.
bool sb_stage_prepare(sb_stage *stage, const sb_shot *shot, sb_error *error);

// Reads the exposures and the differences of the frames that have finished. Does not wait.
void sb_stage_collect_results(sb_stage *stage);

// The stops that the picture is brightened by, with what automatic exposure chose.
double sb_stage_exposure_stops(const sb_stage *stage, const sb_shot *shot);

sb_cross_place sb_stage_cross_place(const sb_stage *stage, const sb_shot *shot);
bool sb_stage_sky_uses_mips(const sb_stage *stage, const sb_shot *shot);

// Adds the passes that draw the picture. `elapsed_seconds` is the time since the last frame.
void sb_stage_declare(sb_stage *stage, const sb_shot *shot, double elapsed_seconds);

// Draws over that picture what the host has put in `shapes`.
void sb_stage_declare_hud(sb_stage *stage, uint32_t shape_count);
