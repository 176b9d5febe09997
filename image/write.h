// Writes pictures. The extension chooses the format, and a file appears whole or not at all.
// Any thread may call these. Errors name the file.
//
// PNG has 8 bits, or 16 for sRGB values that have more. Linear light is tone mapped into PNG and
// JPEG, and sRGB values are made linear for Radiance and EXR. JPEG and Radiance have no alpha, and
// get the picture over black.
#pragma once

#include "image/sheet.h"

typedef enum sb_file_format {
    SB_FILE_PNG,
    SB_FILE_JPEG,
    SB_FILE_RADIANCE,
    SB_FILE_EXR,
    SB_FILE_KTX2, // cubes only
    SB_FILE_DDS,  // cubes only
} sb_file_format;

// Fails with SB_ERROR_USAGE, listing the extensions.
bool sb_file_format_from_path(const char *path, sb_file_format *format, sb_error *error);

static inline bool sb_file_format_is_texture(sb_file_format format)
{
    return format == SB_FILE_KTX2 || format == SB_FILE_DDS;
}

// Fails with SB_ERROR_LIMIT if a picture of this size is more than the format's writer takes.
bool sb_file_format_check_size(sb_file_format format, uint32_t width, uint32_t height,
                               sb_error *error);

// By its extension.
bool sb_path_is_texture(const char *path);

enum {
    SB_DEFAULT_JPEG_QUALITY = 95
};

typedef enum sb_stored_format {
    SB_STORED_AUTO, // the nearest to the picture's that the file can hold
    SB_STORED_RGBA8,
    SB_STORED_RGBA16F,
    SB_STORED_RGBA32F,
} sb_stored_format;

// By sb_stored_format, and ending with NULL.
extern const char *const sb_stored_format_names[];

bool sb_file_format_holds(sb_file_format file, sb_stored_format format);

// How a file would store a picture. The file must hold `format`.
sb_image sb_stored_kind(sb_file_format file, const sb_image *picture, sb_stored_format format);

// One of sb_stored_format_names, or "rgba16", or Radiance's "rgbe".
const char *sb_stored_kind_name(sb_file_format file, const sb_image *stored);

// Zero is the default of each.
typedef struct sb_write_options {
    uint32_t quality;      // JPEG's, from 1 to 100
    uint32_t thread_count; // among which one PNG is shared; by default, one for each core
    sb_stored_format format;
    float exposure_stops; // brightens; sRGB values then clip at white
} sb_write_options;

// `options` may be NULL.
bool sb_image_write(const char *path, const sb_image *image, const sb_write_options *options,
                    sb_error *error);

bool sb_sheet_write(const char *path, const sb_sheet *sheet, const sb_write_options *options,
                    sb_error *error);
