// Reads panoramas in the formats of docs/inputs.md, told apart by their content.
//
//   8-bit files                    RGBA8    sRGB values, straight alpha
//   10- to 16-bit files            RGBA16   sRGB values, straight alpha
//   halves, and PQ or HLG curves   RGBA16F  linear, premultiplied alpha
//   floats, Radiance and LogLuv    RGBA32F  linear, premultiplied alpha
//
// Colours are converted to sRGB's primaries.
// The result is upright and covers the whole sphere: EXIF orientation is applied, and a partial
// photo sphere is placed on transparent black. Alpha is SB_ALPHA_OPAQUE when every pixel is. Every
// value is finite and not negative. Any thread may call these. Errors name the file.
#pragma once

#include "image/baseline.h"
#include "image/image.h"
#include "image/input.h"
#include "image/notes.h"
#include <skybridge/base.h>

// Whether the file begins as one of these formats does.
bool sb_image_is_recognised(sb_blob file);

// Whether a file in a folder counts as a picture, by its name or else its content. A damaged
// sky.jpg does, and has to be reported. The sky.xmp beside it does not.
bool sb_image_is_picture(const char *path);

// With the default options. Release image->pixels with free. They are NULL after a failure.
bool sb_image_read(const char *path, sb_image *image, sb_image_notes *notes, sb_error *error);
bool sb_image_read_memory(const char *name, sb_blob file, sb_image *image, sb_image_notes *notes,
                          sb_error *error);

// The same in two steps, for a caller with memory of its own. The first reads only the header,
// refuses what is past the limits, and fills in all but the pixels; an alpha channel that it
// reports may yet prove opaque. The second takes that image, with `pixels` pointing to
// sb_image_bytes of memory, which it both writes and reads.
bool sb_image_inspect(const char *name, sb_blob file, const sb_input_options *options,
                      sb_image *image, sb_image_notes *notes, sb_error *error);
bool sb_image_decode(const char *name, sb_blob file, const sb_input_options *options,
                     sb_image *image, sb_image_notes *notes, sb_error *error);

// Reads the header of a JPEG that baseline.h can describe. False for any other file, good or bad.
// The notes are as decoding would leave them.
bool sb_baseline_inspect(sb_blob file, const sb_input_options *options, sb_baseline *jpeg,
                         sb_image_notes *notes);
