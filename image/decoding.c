#include "image/decoding.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "image/clean.h"
#include "image/pixel.h"

static bool check_size(const char *what, uint32_t width, uint32_t height, sb_error *error)
{
    if (width == 0 || height == 0)
        return sb_fail(error, SB_ERROR_BAD_DATA, "%s has no pixels", what);
    if (width > SB_MAX_PANORAMA_WIDTH || height > SB_MAX_PANORAMA_HEIGHT)
        return sb_fail(error, SB_ERROR_LIMIT, "%s is %ux%u, past the limit of %dx%d", what, width,
                       height, SB_MAX_PANORAMA_WIDTH, SB_MAX_PANORAMA_HEIGHT);
    return true;
}

static bool plan_panorama(sb_decoding *decoding, const sb_stored *stored, sb_error *error)
{
    const bool sideways = sb_orientation_is_sideways(stored->orientation);
    const sb_geometry_clues clues = {
        .width = sideways ? stored->image.height : stored->image.width,
        .height = sideways ? stored->image.width : stored->image.height,
        .xmp = stored->xmp,
        .canvas = stored->orientation > 1 ? (sb_placement){0} : stored->canvas,
        .one_eye = stored->one_eye,
    };
    sb_geometry *geometry = &decoding->geometry;
    const sb_region *used = &geometry->used;
    const sb_placement *placement = &geometry->placement;
    geometry->used = sb_geometry_choose_eye(&clues, decoding->options);
    if (!check_size("the picture", used->width, used->height, error) ||
        !sb_geometry_place(geometry, &clues, decoding->options, decoding->notes, error) ||
        !check_size("its full sphere", placement->full_width, placement->full_height, error))
        return false;

    sb_image *panorama = &decoding->panorama;
    *panorama = stored->image;
    panorama->width = placement->full_width;
    panorama->height = placement->full_height;
    if (sb_colour_space_is_hdr(&stored->colour)) {
        panorama->format = SB_PIXEL_RGBA16F;
        panorama->linear = true;
    }
    if (panorama->alpha != SB_ALPHA_OPAQUE || !sb_geometry_covers_sphere(geometry))
        panorama->alpha = panorama->linear ? SB_ALPHA_PREMULTIPLIED : SB_ALPHA_STRAIGHT;
    return true;
}

bool sb_decoding_start(sb_decoding *decoding, const sb_stored *stored, void **pixels,
                       sb_error *error)
{
    *pixels = NULL;
    if (!plan_panorama(decoding, stored, error))
        return false;
    const sb_image *target = decoding->target;
    sb_image *panorama = &decoding->panorama;
    const size_t picture_bytes = sb_image_bytes(&stored->image);
    const bool needs_scratch =
        decoding->geometry.placement.radius > 0 || picture_bytes > sb_image_bytes(panorama);
    decoding->notes->working_bytes =
        (needs_scratch ? picture_bytes : 0) +
        SB_MAX(stored->codec_bytes, stored->orientation > 1 ? picture_bytes : 0);
    if (!target && !decoding->baseline)
        return true;
    if (target && (target->width != panorama->width || target->height != panorama->height ||
                   target->format != panorama->format))
        return sb_fail(error, SB_ERROR_BAD_DATA, "the file changed while it was being read");

    if (stored->gain_map)
        sb_image_notes_add(decoding->notes,
                           "left out its Ultra HDR gain map, so highlights stop at white");
    sb_image *picture = &decoding->picture;
    *picture = stored->image;
    if (!sb_colour_transform_create(&stored->colour, picture, decoding->notes, &decoding->colour,
                                    error))
        return false;
    decoding->orientation = stored->orientation;
    if (!target)
        return true;
    picture->pixels = panorama->pixels = target->pixels;
    if (needs_scratch)
        picture->pixels = decoding->scratch = sb_allocate_large(picture_bytes, error);
    *pixels = picture->pixels;
    return *pixels;
}

bool sb_decoding_is_plain(const sb_decoding *decoding)
{
    return decoding->orientation <= 1 && !decoding->colour &&
           sb_geometry_covers_sphere(&decoding->geometry) &&
           decoding->picture.width == decoding->panorama.width &&
           decoding->picture.height == decoding->panorama.height;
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

// Each step but the cylinder's works in place.
bool sb_decoding_finish(sb_decoding *decoding, sb_error *error)
{
    sb_image *picture = &decoding->picture;
    sb_image *panorama = &decoding->panorama;
    const sb_geometry *geometry = &decoding->geometry;
    if (!sb_image_turn_upright(picture, decoding->orientation, error))
        return false;
    sb_image_crop(picture, geometry->used);
    sb_image_clean(picture, decoding->notes);
    if (picture->alpha == (picture->linear ? SB_ALPHA_STRAIGHT : SB_ALPHA_PREMULTIPLIED))
        change_alpha(picture, picture->linear ? SB_ALPHA_PREMULTIPLIED : SB_ALPHA_STRAIGHT);
    if (decoding->colour) {
        if (!sb_colour_transform_apply(decoding->colour, picture, error))
            return false;
        sb_image_clean(picture, decoding->notes); // for the new largest value
    }

    if (geometry->placement.radius > 0)
        return sb_image_place_cylinder(picture, &geometry->placement, panorama, error);
    if (picture->pixels != panorama->pixels)
        picture->pixels = memcpy(panorama->pixels, picture->pixels, sb_image_bytes(picture));
    if (sb_geometry_covers_sphere(geometry))
        panorama->alpha = picture->alpha;
    else
        sb_image_place(picture, &geometry->placement);
    return true;
}

void sb_decoding_destroy(sb_decoding *decoding)
{
    sb_colour_transform_destroy(decoding->colour);
    free(decoding->scratch);
}
