// What the passes that fill a cube, a panorama or a view have in common: the kernel's parameters,
// and the sampler that goes with them.
#pragma once

#include "image/notes.h"
#include "passes/cube.h"
#include "shaders/cube_parameters.h"

// Turns the source into the result, with the signs and order of ffmpeg's v360: at 90 degrees, yaw
// brings +X to +Z, pitch +Y to +Z, and roll +X to +Y.
typedef struct sb_rotation {
    double yaw_degrees, pitch_degrees, roll_degrees;
} sb_rotation;

// Whether each angle is a whole number of turns.
bool sb_rotation_is_none(sb_rotation rotation);

// Fills in the parameters' rotation and yaw, for a camera that looks within the rotated sky.
void sb_rotation_set(struct sb_cube_parameters *p, sb_rotation rotation, sb_rotation look);

typedef enum sb_surface {
    SB_SURFACE_CUBE,
    SB_SURFACE_PANORAMA,
    SB_SURFACE_VIEW,
} sb_surface;

// The default size of a face. Four go round the horizon, so a quarter of a panorama's width keeps
// the detail there. A cube, which is three faces wide, keeps its size.
static inline uint32_t sb_natural_face_size(uint32_t source_width, bool is_cube)
{
    return SB_MAX(source_width / (is_cube ? 3 : 4), 1);
}

// The width of a panorama with as much detail as a source of this size. Six faces count as one
// picture, with px nx py above ny pz nz.
uint32_t sb_source_detail(uint32_t width, uint32_t height, bool is_cube);

// OpenEXR's outermost pixels are centred on the cube's edges. Other formats' end there.
static inline float sb_source_rim(uint32_t source_width, const sb_image_notes *notes)
{
    return notes->is_exr_cube ? 1.5F / (float)source_width : 0;
}

typedef struct sb_sampling_desc {
    sb_resource *source;
    bool from_cube;
    float rim;   // the share of a face's width that lies past each of the cube's edges
    bool shrunk; // the source is the shrink pass's copy of a picture that held what `result` does
    sb_surface surface;
    sb_image result; // a face or the picture, without pixels; the source holds the same kind
    sb_filter filter;
    sb_rotation rotation;
    sb_rotation look;   // of a view's camera, within the rotated sky
    double fov_degrees; // across a view
} sb_sampling_desc;

// Fills in only what says where each texel of the result looks. Reads nothing of the source.
void sb_sampling_aim(struct sb_cube_parameters *p, const sb_sampling_desc *desc);

typedef struct sb_sampling {
    struct sb_cube_parameters parameters;
    sb_use use; // of the source
} sb_sampling;

sb_sampling sb_sampling_plan(const sb_sampling_desc *desc);
