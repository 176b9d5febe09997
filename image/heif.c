// AVIF and HEIC, which are two codecs in one container.
#include "image/codec.h"

#ifdef SB_HEIF_LIBRARY

#include <libheif/heif.h>
#include <stdlib.h>
#include <string.h>

#include "base/library.h"
#include "image/pixel.h"

#define HEIF_FUNCTIONS(X)                               \
    X(heif_context_alloc)                               \
    X(heif_context_free)                                \
    X(heif_context_get_primary_image_handle)            \
    X(heif_context_read_from_memory_without_copy)       \
    X(heif_decode_image)                                \
    X(heif_has_compatible_brand)                        \
    X(heif_image_get_bits_per_pixel_range)              \
    X(heif_image_get_height)                            \
    X(heif_image_get_plane_readonly)                    \
    X(heif_image_get_width)                             \
    X(heif_image_handle_get_height)                     \
    X(heif_image_handle_get_list_of_metadata_block_IDs) \
    X(heif_image_handle_get_luma_bits_per_pixel)        \
    X(heif_image_handle_get_metadata)                   \
    X(heif_image_handle_get_metadata_size)              \
    X(heif_image_handle_get_nclx_color_profile)         \
    X(heif_image_handle_get_raw_color_profile)          \
    X(heif_image_handle_get_raw_color_profile_size)     \
    X(heif_image_handle_get_width)                      \
    X(heif_image_handle_has_alpha_channel)              \
    X(heif_image_handle_is_premultiplied_alpha)         \
    X(heif_image_handle_release)                        \
    X(heif_image_release)                               \
    X(heif_init)                                        \
    X(heif_nclx_color_profile_free)
SB_LIBRARY(heif, SB_HEIF_LIBRARY, HEIF_FUNCTIONS)

typedef struct reader {
    struct heif_context *context;
    struct heif_image_handle *handle;
    struct heif_image *decoded;
    void *xmp, *icc;
} reader;

// Finds the codecs, which may be plug-ins.
static void start_library(void)
{
    heif.heif_init(NULL);
}

static bool check(struct heif_error result, sb_error *error)
{
    if (result.code == heif_error_Ok)
        return true;
    if (result.subcode == heif_suberror_End_of_data)
        return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
    if (result.code == heif_error_Memory_allocation_error &&
        result.subcode != heif_suberror_Security_limit_exceeded)
        return sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory");
    const bool lacking = result.code == heif_error_Unsupported_feature ||
                         result.code == heif_error_Plugin_loading_error;
    return sb_fail(error, lacking ? SB_ERROR_UNSUPPORTED : SB_ERROR_BAD_DATA, "libheif: %s",
                   result.message);
}

static bool read_xmp(reader *in, sb_blob *xmp, sb_error *error)
{
    heif_item_id block;
    if (heif.heif_image_handle_get_list_of_metadata_block_IDs(in->handle, "mime", &block, 1) < 1)
        return true;
    xmp->size = heif.heif_image_handle_get_metadata_size(in->handle, block);
    xmp->data = in->xmp = sb_allocate(xmp->size + 1, 1, error);
    return in->xmp && check(heif.heif_image_handle_get_metadata(in->handle, block, in->xmp), error);
}

// Beside a profile, the code points are there for the codec's matrix, unless they say HDR.
static bool read_colour(reader *in, sb_colour_space *space, sb_image_notes *notes, sb_error *error)
{
    struct heif_color_profile_nclx *codes = NULL;
    const struct heif_error found =
        heif.heif_image_handle_get_nclx_color_profile(in->handle, &codes);
    if (found.code == heif_error_Ok) {
        *space = sb_colour_space_from_codes(codes->color_primaries, codes->transfer_characteristics,
                                            notes);
        heif.heif_nclx_color_profile_free(codes);
    } else if (found.code != heif_error_Color_profile_does_not_exist) {
        sb_image_notes_add(notes, "ignored its colour tags: %s", found.message);
    }
    const size_t size = heif.heif_image_handle_get_raw_color_profile_size(in->handle);
    if (size == 0 || sb_colour_space_is_hdr(space))
        return true;
    in->icc = sb_allocate(size, 1, error);
    space->icc = (sb_blob){in->icc, size};
    return in->icc &&
           check(heif.heif_image_handle_get_raw_color_profile(in->handle, in->icc), error);
}

// Values of 8 to 12 bits, in little-endian order, are stretched to fill 16.
static void widen(const uint8_t *from, size_t count, int bits, uint16_t *to)
{
    const uint32_t largest = (1U << bits) - 1;
    for (size_t i = 0; i < count; i++) {
        const uint32_t value = bits > 8 ? (uint32_t)from[2 * i + 1] << 8 | from[2 * i] : from[i];
        to[i] = (uint16_t)((SB_MIN(value, largest) * UINT16_MAX + largest / 2) / largest);
    }
}

// The library crops, turns and mirrors as the container says, which EXIF only repeats.
static bool read_pixels(reader *in, bool deep, const sb_image *image, sb_error *error)
{
    const enum heif_chroma layout =
        deep ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RGBA;
    if (!check(heif.heif_decode_image(in->handle, &in->decoded, heif_colorspace_RGB, layout, NULL),
               error))
        return false;
    const enum heif_channel all = heif_channel_interleaved;
    int row_bytes;
    const uint8_t *rows = heif.heif_image_get_plane_readonly(in->decoded, all, &row_bytes);
    const int bits = deep ? heif.heif_image_get_bits_per_pixel_range(in->decoded, all) : 8;
    if (!rows || heif.heif_image_get_width(in->decoded, all) != (int)image->width ||
        heif.heif_image_get_height(in->decoded, all) != (int)image->height || bits < 8 || bits > 16)
        return sb_fail(error, SB_ERROR_BAD_DATA, "its pixels are not what its header says");
    for (uint32_t y = 0; y < image->height; y++, rows += row_bytes) {
        if (image->format == SB_PIXEL_RGBA16)
            widen(rows, (size_t)4 * image->width, bits, sb_image_row(image, y));
        else
            memcpy(sb_image_row(image, y), rows, (size_t)4 * image->width);
    }
    return true;
}

static bool decode(reader *in, sb_blob file, sb_decoding *decoding, sb_error *error)
{
    sb_stored stored = {0};
    if (!check(heif.heif_context_read_from_memory_without_copy(in->context, file.data, file.size,
                                                               NULL),
               error) ||
        !check(heif.heif_context_get_primary_image_handle(in->context, &in->handle), error) ||
        !read_xmp(in, &stored.xmp, error) ||
        !read_colour(in, &stored.colour, decoding->notes, error))
        return false;

    const bool deep = heif.heif_image_handle_get_luma_bits_per_pixel(in->handle) > 8;
    sb_image *image = &stored.image;
    image->width = (uint32_t)heif.heif_image_handle_get_width(in->handle);
    image->height = (uint32_t)heif.heif_image_handle_get_height(in->handle);
    if (deep || sb_colour_space_is_hdr(&stored.colour))
        image->format = SB_PIXEL_RGBA16;
    if (heif.heif_image_handle_has_alpha_channel(in->handle))
        image->alpha = heif.heif_image_handle_is_premultiplied_alpha(in->handle)
                           ? SB_ALPHA_PREMULTIPLIED
                           : SB_ALPHA_STRAIGHT;
    stored.gain_map =
        heif.heif_has_compatible_brand(file.data, (int)SB_MIN(file.size, 1024), "tmap") == 1;
    stored.codec_bytes = 2 * sb_image_bytes(image); // the codec's planes, and libheif's RGBA
    void *pixels;
    if (!sb_decoding_start(decoding, &stored, &pixels, error))
        return false;
    image->pixels = pixels;
    return !pixels || read_pixels(in, deep, image, error);
}

bool sb_heif_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    if (!load_heif(error)) {
        sb_error_prefix(error, "AVIF and HEIC need libheif");
        return false;
    }
    static once_flag started = ONCE_FLAG_INIT;
    call_once(&started, start_library);
    reader in = {heif.heif_context_alloc()};
    const bool ok = decode(&in, file, decoding, error);
    free(in.icc);
    free(in.xmp);
    heif.heif_image_release(in.decoded);
    heif.heif_image_handle_release(in.handle);
    heif.heif_context_free(in.context);
    return ok;
}

#else

bool sb_heif_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    (void)file;
    (void)decoding;
    return sb_fail(error, SB_ERROR_UNSUPPORTED,
                   "AVIF and HEIC need libheif, which this build left out");
}

#endif
