#include "image/read.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "image/codec.h"
#include "image/formats.h"
#include "image/texture.h"

bool sb_image_is_recognised(sb_blob file)
{
    sb_error ignored;
    return sb_format_of(file, &ignored);
}

// A damaged one counts. The compressed and flat textures that lie beside a game's sky do not.
static bool is_cube_texture(sb_blob file)
{
    sb_host_cube cube;
    sb_error refusal;
    return sb_texture_is_recognised(file) &&
           (sb_texture_inspect(file, &cube, &refusal) || refusal.status != SB_ERROR_UNSUPPORTED);
}

bool sb_image_is_picture(const char *path)
{
    // These begin as TIFF does, but the picture that they show so is only a thumbnail.
    static const char *const camera_raw[] = {".arw", ".cr2", ".dng", ".gpr", ".nef", ".pef"};
    for (size_t i = 0; i < SB_COUNT(camera_raw); i++)
        if (sb_path_has_extension(path, camera_raw[i]))
            return false;
    if (sb_format_has_extension(path))
        return true;
    sb_blob file;
    sb_error ignored;
    const bool recognised = sb_file_map(path, &file, &ignored) &&
                            (sb_image_is_recognised(file) || is_cube_texture(file));
    sb_file_unmap(&file);
    return recognised;
}

static bool run_decoder(const char *name, sb_blob file, sb_decoding *decoding, sb_image *image,
                        sb_error *error)
{
    *decoding->notes = (sb_image_notes){0};
    const sb_format *format = sb_format_of(file, error);
    if (format && !format->has_layers && decoding->options->layer)
        sb_image_notes_add(decoding->notes, "ignored --layer, as %s has no layers", format->name);
    const bool ok = format && format->decode(file, decoding, error) &&
                    (!decoding->target || sb_decoding_finish(decoding, error));
    sb_decoding_destroy(decoding);
    if (ok)
        *image = decoding->panorama;
    else
        sb_error_prefix(error, "cannot read %s", name);
    return ok;
}

bool sb_image_inspect(const char *name, sb_blob file, const sb_input_options *options,
                      sb_image *image, sb_image_notes *notes, sb_error *error)
{
    return run_decoder(name, file, &(sb_decoding){options, notes}, image, error);
}

bool sb_image_decode(const char *name, sb_blob file, const sb_input_options *options,
                     sb_image *image, sb_image_notes *notes, sb_error *error)
{
    return run_decoder(name, file, &(sb_decoding){options, notes, image}, image, error);
}

bool sb_baseline_inspect(sb_blob file, const sb_input_options *options, sb_baseline *jpeg,
                         sb_image_notes *notes)
{
    *notes = (sb_image_notes){.largest_value = 1};
    sb_decoding decoding = {options, notes, .baseline = jpeg};
    sb_error ignored; // libjpeg will say it again
    const bool ok = sb_jpeg_decode(file, &decoding, &ignored) && sb_decoding_is_plain(&decoding);
    sb_decoding_destroy(&decoding);
    return ok;
}

bool sb_image_read_memory(const char *name, sb_blob file, sb_image *image, sb_image_notes *notes,
                          sb_error *error)
{
    const sb_input_options *options = &(sb_input_options){0};
    *image = (sb_image){0};
    if (!sb_image_inspect(name, file, options, image, notes, error))
        return false;
    if (notes->is_exr_cube)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "cannot read %s: it is a cube map", name);
    image->pixels = sb_allocate_large(sb_image_bytes(image), error);
    if (!image->pixels)
        sb_error_prefix(error, "cannot read %s", name);
    else if (sb_image_decode(name, file, options, image, notes, error))
        return true;
    free(image->pixels);
    image->pixels = NULL;
    return false;
}

bool sb_image_read(const char *path, sb_image *image, sb_image_notes *notes, sb_error *error)
{
    *image = (sb_image){0};
    sb_blob file;
    if (!sb_file_map(path, &file, error))
        return false;
    bool ok = sb_image_read_memory(path, file, image, notes, error);
    if (!sb_file_check_unchanged(path, file, error)) {
        free(image->pixels);
        image->pixels = NULL;
        ok = false;
    }
    sb_file_unmap(&file);
    return ok;
}
