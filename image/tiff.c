#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include "base/process.h"
#include "image/codec.h"
#include "image/pixel.h"

typedef struct source {
    sb_blob file;
    uint64_t offset;
    sb_error cause; // the first that libtiff reported
} source;

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t wanted)
{
    source *from = handle;
    const size_t start = SB_MIN(from->offset, from->file.size);
    const size_t count = SB_MIN((size_t)wanted, from->file.size - start);
    memcpy(bytes, (const char *)from->file.data + start, count);
    from->offset += count;
    if (count < (size_t)wanted)
        sb_error_set(&from->cause, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
    return (tmsize_t)count;
}

static toff_t file_size(thandle_t handle)
{
    return ((const source *)handle)->file.size;
}

static toff_t seek(thandle_t handle, toff_t offset, int origin)
{
    source *from = handle;
    const toff_t base = origin == SEEK_SET   ? 0
                        : origin == SEEK_CUR ? from->offset
                                             : from->file.size;
    return from->offset = base + offset;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

// Errors come with a place to keep them. Warnings, mostly of unknown tags, come with none.
__attribute__((format(printf, 4, 0))) static int
on_message(TIFF *tiff, void *cause, const char *module, const char *format, va_list arguments)
{
    (void)tiff;
    (void)module;
    if (cause && ((sb_error *)cause)->status == SB_OK) {
        char message[256];
        vsnprintf(message, sizeof message, format, arguments);
        sb_error_set(cause, SB_ERROR_BAD_DATA, "libtiff: %s", message);
    }
    return 1;
}

static bool fail_with_cause(const source *from, sb_error *error)
{
    return sb_fail(error, SB_ERROR_BAD_DATA, "%s",
                   from->cause.status == SB_OK ? "the TIFF is damaged" : from->cause.message);
}

// Strips and tiles are both blocks, which hold every channel or, in a planar file, one.
typedef struct layout {
    sb_image image;
    uint32_t block_width, block_height;
    uint16_t samples, colours, planes;
    bool plain; // its samples are copied as they are; libtiff converts all other kinds to RGBA8
} layout;

static void copy_block(const layout *in, const char *block, uint32_t left, uint32_t top,
                       uint16_t plane)
{
    const size_t bytes = sb_pixel_bytes(in->image.format) / 4;
    const size_t stride = in->planes > 1 ? 1 : in->samples;
    const uint32_t width = SB_MIN(in->block_width, in->image.width - left);
    const uint32_t height = SB_MIN(in->block_height, in->image.height - top);
    const size_t channels = in->image.alpha == SB_ALPHA_OPAQUE ? 3 : 4;
    for (uint32_t y = 0; y < height; y++) {
        for (size_t c = 0; c < channels; c++) {
            const size_t sample = c == 3 ? in->colours : c % in->colours;
            if (in->planes > 1 && sample != plane)
                continue;
            const char *from =
                block + ((size_t)y * in->block_width * stride + sample % stride) * bytes;
            char *to = (char *)sb_image_row(&in->image, top + y) + (4 * (size_t)left + c) * bytes;
            for (size_t x = 0; x < width; x++)
                for (size_t i = 0; i < bytes; i++)
                    to[4 * x * bytes + i] = from[x * stride * bytes + i];
        }
    }
}

static bool read_blocks(TIFF *tiff, const layout *in, char *block, sb_error *error)
{
    const uint16_t plane_count = (uint16_t)SB_MIN(in->planes, in->colours + 1);
    for (uint16_t plane = 0; plane < plane_count; plane++) {
        for (uint32_t y = 0; y < in->image.height; y += in->block_height) {
            for (uint32_t x = 0; x < in->image.width; x += in->block_width) {
                if (!sb_check_interrupt(error))
                    return false;
                const tmsize_t size =
                    TIFFIsTiled(tiff)
                        ? TIFFReadTile(tiff, block, x, y, 0, plane)
                        : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), block, -1);
                if (size < 0)
                    return fail_with_cause(TIFFClientdata(tiff), error);
                copy_block(in, block, x, y, plane);
            }
        }
    }
    return true;
}

static void fill_alpha(const sb_image *image)
{
    const uint16_t half_one = 0x3C00;
    const size_t count = (size_t)image->width * image->height;
    float(*floats)[4] = image->pixels;
    uint16_t(*halves)[4] = image->pixels;
    if (!image->linear)
        memset(image->pixels, 0xFF, sb_image_bytes(image));
    for (size_t i = 0; image->format == SB_PIXEL_RGBA32F && i < count; i++)
        floats[i][3] = 1;
    for (size_t i = 0; image->format == SB_PIXEL_RGBA16F && i < count; i++)
        halves[i][3] = half_one;
}

static bool read_samples(TIFF *tiff, layout *in, sb_error *error)
{
    const bool tiled = TIFFIsTiled(tiff);
    in->block_width = in->image.width;
    if (tiled)
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &in->block_width);
    TIFFGetFieldDefaulted(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &in->block_height);
    const tmsize_t block_bytes = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (block_bytes <= 0 || in->block_width == 0 || in->block_height == 0)
        return fail_with_cause(TIFFClientdata(tiff), error);

    if (in->image.alpha == SB_ALPHA_OPAQUE)
        fill_alpha(&in->image);
    char *block = sb_allocate((size_t)block_bytes, 1, error);
    const bool ok = block && read_blocks(tiff, in, block, error);
    free(block);
    return ok;
}

// Palettes, YCbCr, CMYK and fewer than 8 bits. Asking for the file's own orientation leaves the
// rows as they are stored.
static bool read_converted(TIFF *tiff, const sb_image *image, int orientation, sb_error *error)
{
    if (!TIFFReadRGBAImageOriented(tiff, image->width, image->height, image->pixels, orientation,
                                   1))
        return fail_with_cause(TIFFClientdata(tiff), error);
    return true;
}

static uint16_t get_short(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static bool read_layout(TIFF *tiff, layout *in, sb_error *error)
{
    const uint16_t bits = get_short(tiff, TIFFTAG_BITSPERSAMPLE);
    const uint16_t type = get_short(tiff, TIFFTAG_SAMPLEFORMAT);
    const uint16_t photometric = get_short(tiff, TIFFTAG_PHOTOMETRIC);
    const bool floats = type == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32);
    const bool codes = type == SAMPLEFORMAT_UINT && (bits == 8 || bits == 16);
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &in->image.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &in->image.height);
    in->samples = get_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    in->colours = photometric == PHOTOMETRIC_RGB ? 3 : 1;
    in->planes = get_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? in->samples : 1;
    in->plain = (floats || codes) && in->samples >= in->colours &&
                (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_MINISBLACK);
    if (!in->plain) {
        char reason[1024];
        if (type != SAMPLEFORMAT_UINT || !TIFFRGBAImageOK(tiff, reason))
            return sb_fail(error, SB_ERROR_UNSUPPORTED,
                           "its TIFF samples are not 8- or 16-bit unsigned, half or float colours");
        return true;
    }

    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    if (floats)
        in->image.format = bits == 16 ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA32F;
    else
        in->image.format = bits == 16 ? SB_PIXEL_RGBA16 : SB_PIXEL_RGBA8;
    in->image.linear = floats;
    if (in->samples > in->colours)
        in->image.alpha = extra_count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA
                              ? SB_ALPHA_PREMULTIPLIED
                              : SB_ALPHA_STRAIGHT;
    return true;
}

static bool decode(TIFF *tiff, sb_decoding *decoding, sb_error *error)
{
    layout in = {0};
    if (!read_layout(tiff, &in, error))
        return false;
    uint32_t xmp_bytes = 0;
    const void *xmp = NULL;
    TIFFGetField(tiff, TIFFTAG_XMLPACKET, &xmp_bytes, &xmp);
    const uint16_t orientation = get_short(tiff, TIFFTAG_ORIENTATION);
    const sb_stored stored = {in.image, orientation, {xmp, xmp_bytes}};
    if (!sb_decoding_start(decoding, &stored, &in.image.pixels, error))
        return false;
    if (!in.image.pixels)
        return true;
    return in.plain ? read_samples(tiff, &in, error)
                    : read_converted(tiff, &in.image, orientation, error);
}

bool sb_tiff_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    source from = {.file = file};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory");
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, &from.cause);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, NULL);
    TIFF *tiff = TIFFClientOpenExt("TIFF", "rm", &from, read_bytes, read_bytes, seek, close_nothing,
                                   file_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!tiff)
        return fail_with_cause(&from, error);
    const bool ok = decode(tiff, decoding, error);
    TIFFClose(tiff);
    return ok;
}
