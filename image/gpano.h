// Google's photo sphere tags in XMP, which say what part of the sphere a picture covers.
#pragma once

#include "image/place.h"

// In pixels, when the tags were written. A missing tag is NaN.
typedef struct sb_gpano {
    double width, height; // of the cropped area
    double full_width, full_height;
    double left, top;
    double pitch_degrees, roll_degrees;
    bool cylindrical;
} sb_gpano;

// Reads the tags, as attributes or as elements. False if there are none.
bool sb_gpano_parse(sb_blob xmp, sb_gpano *tags);

// Whether the tags say anything of where the picture lies in a larger one.
bool sb_gpano_has_crop(const sb_gpano *tags);

// Scales the tags to a picture that may since have been resized. False, leaving `placement` alone,
// if they cannot describe it.
bool sb_gpano_place(const sb_gpano *tags, uint32_t width, uint32_t height, sb_placement *placement);
