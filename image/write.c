#include "image/write.h"

#include <math.h>

#include "base/file.h"
#include "base/path.h"
#include "base/thread.h"
#include "image/codec.h"

bool sb_file_format_from_path(const char *path, sb_file_format *format, sb_error *error)
{
    static const struct {
        const char *extension;
        sb_file_format format;
    } known[] = {
        {".png", SB_FILE_PNG},      {".jpg", SB_FILE_JPEG}, {".jpeg", SB_FILE_JPEG},
        {".hdr", SB_FILE_RADIANCE}, {".exr", SB_FILE_EXR},  {".ktx2", SB_FILE_KTX2},
        {".dds", SB_FILE_DDS},
    };
    for (size_t i = 0; i < SB_COUNT(known); i++) {
        if (sb_path_has_extension(path, known[i].extension)) {
            *format = known[i].format;
            return true;
        }
    }
    return sb_fail(error, SB_ERROR_USAGE,
                   "cannot write %s: the name must end in .png, .jpg, .hdr, .exr, .ktx2 or .dds",
                   path);
}

bool sb_file_format_check_size(sb_file_format format, uint32_t width, uint32_t height,
                               sb_error *error)
{
    const uint32_t max_jpeg_side = 65500; // libjpeg's
    if (format == SB_FILE_JPEG && SB_MAX(width, height) > max_jpeg_side)
        return sb_fail(error, SB_ERROR_LIMIT,
                       "%ux%u is past the limit of %u pixels a side for JPEG; PNG has none", width,
                       height, max_jpeg_side);
    return true;
}

bool sb_path_is_texture(const char *path)
{
    sb_file_format format;
    sb_error ignored;
    return sb_file_format_from_path(path, &format, &ignored) && sb_file_format_is_texture(format);
}

const char *const sb_stored_format_names[] = {"auto", "rgba8", "rgba16f", "rgba32f", NULL};

bool sb_file_format_holds(sb_file_format file, sb_stored_format format)
{
    if (format == SB_STORED_AUTO || sb_file_format_is_texture(file))
        return true;
    return format == SB_STORED_RGBA8 ? file == SB_FILE_PNG || file == SB_FILE_JPEG
                                     : file == SB_FILE_EXR;
}

static sb_pixel_format nearest_format(sb_file_format file, const sb_image *picture)
{
    const bool eight_bits = picture->format == SB_PIXEL_RGBA8;
    switch (file) {
    case SB_FILE_PNG:
        return eight_bits || picture->linear ? SB_PIXEL_RGBA8 : SB_PIXEL_RGBA16;
    case SB_FILE_JPEG:
        return SB_PIXEL_RGBA8;
    case SB_FILE_RADIANCE:
        return SB_PIXEL_RGBA32F;
    case SB_FILE_EXR:
        return eight_bits || picture->format == SB_PIXEL_RGBA16F ? SB_PIXEL_RGBA16F
                                                                 : SB_PIXEL_RGBA32F;
    default: // what a GPU can sample with no more work: no 16-bit format decodes sRGB
        return eight_bits || picture->linear ? picture->format : SB_PIXEL_RGBA16F;
    }
}

sb_image sb_stored_kind(sb_file_format file, const sb_image *picture, sb_stored_format format)
{
    sb_image stored = {picture->width, picture->height};
    stored.format = format == SB_STORED_RGBA8     ? SB_PIXEL_RGBA8
                    : format == SB_STORED_RGBA16F ? SB_PIXEL_RGBA16F
                    : format == SB_STORED_RGBA32F ? SB_PIXEL_RGBA32F
                                                  : nearest_format(file, picture);
    stored.linear = stored.format == SB_PIXEL_RGBA16F || stored.format == SB_PIXEL_RGBA32F;
    if (picture->alpha != SB_ALPHA_OPAQUE && file != SB_FILE_JPEG && file != SB_FILE_RADIANCE)
        stored.alpha = stored.linear ? SB_ALPHA_PREMULTIPLIED : SB_ALPHA_STRAIGHT;
    return stored;
}

const char *sb_stored_kind_name(sb_file_format file, const sb_image *stored)
{
    static const char *const names[] = {[SB_PIXEL_RGBA8] = "rgba8",
                                        [SB_PIXEL_RGBA16] = "rgba16",
                                        [SB_PIXEL_RGBA16F] = "rgba16f",
                                        [SB_PIXEL_RGBA32F] = "rgba32f"};
    return file == SB_FILE_RADIANCE ? "rgbe" : names[stored->format];
}

static bool encode(sb_file_format format, const sb_encoding *encoding, sb_error *error)
{
    if (!sb_file_format_check_size(format, encoding->image.width, encoding->image.height, error))
        return false;
    switch (format) {
    case SB_FILE_PNG:
        return sb_png_encode(encoding, error);
    case SB_FILE_JPEG:
        return sb_jpeg_encode(encoding, error);
    case SB_FILE_RADIANCE:
        return sb_radiance_encode(encoding, error);
    case SB_FILE_EXR:
        return sb_exr_encode(encoding, error);
    default:
        return sb_fail(error, SB_ERROR_USAGE, "KTX2 and DDS are for whole cubes");
    }
}

bool sb_sheet_write(const char *path, const sb_sheet *sheet, const sb_write_options *options,
                    sb_error *error)
{
    sb_file_format format;
    sb_output output;
    if (!sb_file_format_from_path(path, &format, error) || !sb_output_open(&output, path, error))
        return false;
    const sb_write_options how = options ? *options : (sb_write_options){0};
    sb_encoding encoding = {
        .image = sb_stored_kind(format, &sheet->tile, how.format),
        .gain = exp2f(how.exposure_stops),
        .quality = how.quality ? how.quality : SB_DEFAULT_JPEG_QUALITY,
        .thread_count = how.thread_count ? how.thread_count : sb_core_count(),
        .stream = output.stream,
        .sheet = sheet,
    };
    encoding.image.width *= sheet->columns;
    encoding.image.height *= sheet->rows;
    // After a failed write, committing fails too, with the system's reason in place of a codec's.
    if (encode(format, &encoding, error) || ferror(output.stream))
        return sb_output_commit(&output, error);
    sb_error_prefix(error, "cannot write %s", path);
    sb_output_discard(&output);
    return false;
}

bool sb_image_write(const char *path, const sb_image *image, const sb_write_options *options,
                    sb_error *error)
{
    const sb_sheet sheet = {.tile = *image, .columns = 1, .rows = 1, .cells = {{image->pixels}}};
    return sb_sheet_write(path, &sheet, options, error);
}
