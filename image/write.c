#include "image/write.h"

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

static bool encode(sb_file_format format, sb_encoding *encoding, sb_error *error)
{
    const sb_image *tile = &encoding->sheet->tile;
    const bool opaque = tile->alpha == SB_ALPHA_OPAQUE;
    sb_image *stored = &encoding->image;
    switch (format) {
    case SB_FILE_PNG:
        stored->format =
            tile->linear || tile->format == SB_PIXEL_RGBA8 ? SB_PIXEL_RGBA8 : SB_PIXEL_RGBA16;
        stored->alpha = opaque ? SB_ALPHA_OPAQUE : SB_ALPHA_STRAIGHT;
        return sb_png_encode(encoding, error);
    case SB_FILE_JPEG:
        return sb_jpeg_encode(encoding, error);
    case SB_FILE_RADIANCE:
        stored->format = SB_PIXEL_RGBA32F;
        stored->linear = true;
        return sb_radiance_encode(encoding, error);
    case SB_FILE_EXR:
        stored->format = sb_pixel_bytes(tile->format) == 4 || tile->format == SB_PIXEL_RGBA16F
                             ? SB_PIXEL_RGBA16F
                             : SB_PIXEL_RGBA32F;
        stored->alpha = opaque ? SB_ALPHA_OPAQUE : SB_ALPHA_PREMULTIPLIED;
        stored->linear = true;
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
    sb_encoding encoding = {
        .image = {.width = sheet->columns * sheet->tile.width,
                  .height = sheet->rows * sheet->tile.height},
        .quality = options && options->quality ? options->quality : SB_DEFAULT_JPEG_QUALITY,
        .thread_count = options && options->thread_count ? options->thread_count : sb_core_count(),
        .stream = output.stream,
        .sheet = sheet,
    };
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
