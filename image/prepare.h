// Makes any panorama into one of the two kinds that a viewer uploads.
#pragma once

#include "image/image.h"
#include "image/notes.h"

// Takes the image and notes that sb_image_read gave, and leaves the image opaque, flattened over
// black: as RGBA8 sRGB values if it had 8 bits, and otherwise as linear RGBA16F. Light past half's
// range is divided by a power of two; multiplying by *scale restores it. An image wider or taller
// than `max_dimension` is shrunk to fit in linear light, with a warning in `notes`.
// The pixels are still the caller's to free, after a failure too.
bool sb_image_prepare(sb_image *image, uint32_t max_dimension, float *scale, sb_image_notes *notes,
                      sb_error *error);
