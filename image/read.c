#include "image/read.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "image/clean.h"
#include "image/codec.h"
#include "image/gpano.h"
#include "image/pixel.h"
#include "image/place.h"

struct sb_decoding {
    const sb_image *target; // NULL to read the header alone
    sb_image_notes *notes;
    sb_image stored;
    uint32_t orientation;
    sb_placement placement;
    sb_image panorama;
};

typedef bool decoder(sb_blob file, sb_decoding *decoding, sb_error *error);

static decoder *find_decoder(sb_blob file)
{
    static const struct {
        const char *magic;
        size_t length;
        decoder *decode;
    } formats[] = {
        {"\xFF\xD8\xFF", 3, sb_jpeg_decode}, {"\x89PNG", 4, sb_png_decode},
        {"II*\0", 4, sb_tiff_decode},        {"MM\0*", 4, sb_tiff_decode},
        {"II+\0", 4, sb_tiff_decode},        {"MM\0+", 4, sb_tiff_decode},
        {"#?", 2, sb_radiance_decode},       {"v/1\x01", 4, sb_exr_decode},
    };
    for (size_t i = 0; i < SB_COUNT(formats); i++)
        if (file.size >= formats[i].length &&
            memcmp(file.data, formats[i].magic, formats[i].length) == 0)
            return formats[i].decode;
    return NULL;
}

bool sb_image_is_recognised(sb_blob file)
{
    return find_decoder(file) != NULL;
}

void sb_image_notes_add(sb_image_notes *notes, const char *format, ...)
{
    if (notes->warning_count == SB_COUNT(notes->warnings))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notes->warnings[notes->warning_count++], sizeof notes->warnings[0], format,
              arguments);
    va_end(arguments);
}

static bool check_size(const char *what, uint32_t width, uint32_t height, sb_error *error)
{
    if (width == 0 || height == 0)
        return sb_fail(error, SB_ERROR_BAD_DATA, "%s has no pixels", what);
    if (width > SB_MAX_PANORAMA_WIDTH || height > SB_MAX_PANORAMA_HEIGHT)
        return sb_fail(error, SB_ERROR_LIMIT, "%s is %ux%u, past the limit of %dx%d", what, width,
                       height, SB_MAX_PANORAMA_WIDTH, SB_MAX_PANORAMA_HEIGHT);
    return true;
}

static sb_placement find_placement(sb_blob xmp, uint32_t width, uint32_t height,
                                   sb_image_notes *notes)
{
    sb_placement placement = {.full_width = width, .full_height = height};
    sb_gpano tags;
    if (sb_gpano_parse(xmp, &tags) && !sb_gpano_place(&tags, width, height, &placement))
        sb_image_notes_add(notes, "ignored GPano tags that do not fit the picture");

    // Halving an odd width leaves a sphere one pixel from 2:1.
    const bool whole = placement.full_width == width && placement.full_height == height;
    if (whole && llabs((long long)width - 2LL * height) > 1)
        sb_image_notes_add(notes, "%ux%u is %.4g:1, not 2:1; taking it as a full sphere", width,
                           height, (double)width / height);
    return placement;
}

bool sb_decoding_start(sb_decoding *decoding, const sb_stored *stored, void **pixels,
                       sb_error *error)
{
    const bool sideways = sb_orientation_is_sideways(stored->orientation);
    const uint32_t width = sideways ? stored->image.height : stored->image.width;
    const uint32_t height = sideways ? stored->image.width : stored->image.height;
    if (!check_size("the picture", width, height, error))
        return false;

    decoding->stored = stored->image;
    decoding->orientation = stored->orientation;
    decoding->placement = find_placement(stored->xmp, width, height, decoding->notes);
    sb_image *panorama = &decoding->panorama;
    *panorama = stored->image;
    panorama->width = decoding->placement.full_width;
    panorama->height = decoding->placement.full_height;
    if (panorama->alpha != SB_ALPHA_OPAQUE || panorama->width != width ||
        panorama->height != height)
        panorama->alpha = panorama->linear ? SB_ALPHA_PREMULTIPLIED : SB_ALPHA_STRAIGHT;
    if (!check_size("its full sphere", panorama->width, panorama->height, error))
        return false;

    const sb_image *target = decoding->target;
    if (target && (target->width != panorama->width || target->height != panorama->height ||
                   target->format != panorama->format))
        return sb_fail(error, SB_ERROR_BAD_DATA, "the file changed while it was being read");
    *pixels = decoding->stored.pixels = panorama->pixels = target ? target->pixels : NULL;
    return true;
}

// TIFF has either kind of alpha at any depth, and multiplies the values as they are stored.
static void change_alpha(sb_image *image, sb_alpha alpha)
{
    sb_image from = *image;
    from.linear = true;
    sb_image to = from;
    to.alpha = image->alpha = alpha;
    sb_pixels_convert(&from, from.pixels, (size_t)from.width * from.height, &to, to.pixels);
}

// The decoder has left its packed rows at the start of the panorama's memory.
static bool finish(sb_decoding *decoding, sb_error *error)
{
    sb_image *picture = &decoding->stored;
    sb_image *panorama = &decoding->panorama;
    sb_image_clean(picture, decoding->notes);
    if (picture->alpha != SB_ALPHA_OPAQUE && picture->alpha != panorama->alpha)
        change_alpha(picture, panorama->alpha);
    if (!sb_image_turn_upright(picture, decoding->orientation, error))
        return false;
    if (picture->width != panorama->width || picture->height != panorama->height)
        sb_image_place(picture, &decoding->placement);
    else if (picture->alpha == SB_ALPHA_OPAQUE)
        panorama->alpha = SB_ALPHA_OPAQUE;
    return true;
}

static bool run_decoder(const char *name, sb_blob file, sb_decoding *decoding, sb_image *image,
                        sb_error *error)
{
    *decoding->notes = (sb_image_notes){0};
    decoder *decode = find_decoder(file);
    if (file.size == 0) {
        sb_error_set(error, SB_ERROR_BAD_DATA, "the file is empty");
    } else if (!decode) {
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "not a JPEG, PNG, TIFF, Radiance or EXR file");
    } else if (decode(file, decoding, error) && (!decoding->target || finish(decoding, error))) {
        *image = decoding->panorama;
        return true;
    }
    sb_error_prefix(error, "cannot read %s", name);
    return false;
}

bool sb_image_inspect(const char *name, sb_blob file, sb_image *image, sb_error *error)
{
    sb_image_notes unused;
    return run_decoder(name, file, &(sb_decoding){.notes = &unused}, image, error);
}

bool sb_image_decode(const char *name, sb_blob file, sb_image *image, sb_image_notes *notes,
                     sb_error *error)
{
    return run_decoder(name, file, &(sb_decoding){.target = image, .notes = notes}, image, error);
}

bool sb_image_read_memory(const char *name, sb_blob file, sb_image *image, sb_image_notes *notes,
                          sb_error *error)
{
    *image = (sb_image){0};
    if (!sb_image_inspect(name, file, image, error))
        return false;
    image->pixels = sb_allocate_large(sb_image_bytes(image), error);
    if (!image->pixels)
        sb_error_prefix(error, "cannot read %s", name);
    else if (sb_image_decode(name, file, image, notes, error))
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
    const bool ok = sb_image_read_memory(path, file, image, notes, error);
    sb_file_unmap(&file);
    return ok;
}
