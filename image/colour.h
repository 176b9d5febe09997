// Brings a file's colours to sRGB's primaries and curve. Private to image/.
#pragma once

#include <skybridge/base.h>

#include "image/image.h"
#include "image/notes.h"

// CIE x and y.
typedef struct sb_primaries {
    float red[2], green[2], blue[2], white[2];
} sb_primaries;

// For channels that are X, Y and Z themselves.
extern const sb_primaries sb_xyz_primaries;

typedef enum sb_curve {
    SB_CURVE_SRGB,
    SB_CURVE_GAMMA,
    SB_CURVE_PQ,
    SB_CURVE_HLG,
} sb_curve;

// What a file says of its colours. Zeroed, it is sRGB. Floats are linear whatever the curve.
typedef struct sb_colour_space {
    sb_blob icc; // stands for the rest, if there is one
    sb_primaries primaries;
    sb_curve curve;
    double gamma; // the power that turns a value into light
} sb_colour_space;

extern const sb_colour_space sb_adobe_rgb;

// From one of the Color Interop Forum's names for linear light, such as lin_ap1_scene.
sb_colour_space sb_colour_space_from_name(const char *name, sb_image_notes *notes);

// From the numbers of ITU-T H.273, which AVIF, HEIC and PNG's cICP use.
sb_colour_space sb_colour_space_from_codes(unsigned primaries, unsigned transfer,
                                           sb_image_notes *notes);

// Such a file is decoded as RGBA16, and converts to linear RGBA16F.
static inline bool sb_colour_space_is_hdr(const sb_colour_space *space)
{
    return space->curve == SB_CURVE_PQ || space->curve == SB_CURVE_HLG;
}

typedef struct sb_colour_transform sb_colour_transform;

// Leaves *transform NULL if there is nothing to do: the picture is sRGB already, or the notes say
// why it is taken to be. Nothing of `space` is kept.
bool sb_colour_transform_create(const sb_colour_space *space, const sb_image *picture,
                                sb_image_notes *notes, sb_colour_transform **transform,
                                sb_error *error);
void sb_colour_transform_destroy(sb_colour_transform *transform);

// In place. Integers must not be premultiplied. A colour outside sRGB is clipped.
bool sb_colour_transform_apply(const sb_colour_transform *transform, sb_image *picture,
                               sb_error *error);
