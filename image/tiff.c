#include <limits.h>
#include <math.h>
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
    uint16_t alpha_sample;
    bool doubles, xyz;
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
            const size_t sample = c == 3 ? in->alpha_sample : c % in->colours;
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

static void narrow_doubles(char *block, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double wide;
        memcpy(&wide, block + i * sizeof wide, sizeof wide);
        const float narrow = (float)wide;
        memcpy(block + i * sizeof narrow, &narrow, sizeof narrow);
    }
}

static bool read_blocks(TIFF *tiff, const layout *in, char *block, sb_error *error)
{
    const uint16_t plane_count =
        (uint16_t)SB_MIN(in->planes, SB_MAX(in->colours, in->alpha_sample + 1));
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
                if (in->doubles)
                    narrow_doubles(block, (size_t)size / sizeof(double));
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

// A sample that is marked as something else is not alpha. Some writers mark nothing, and then the
// first spare sample is.
static void find_alpha(TIFF *tiff, layout *in)
{
    uint16_t count = 1;
    const uint16_t *kinds = &(uint16_t){EXTRASAMPLE_UNASSALPHA};
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (uint16_t i = 0; i < count && in->colours + i < in->samples; i++) {
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED) {
            in->alpha_sample = (uint16_t)(in->colours + i);
            in->image.alpha =
                kinds[i] == EXTRASAMPLE_ASSOCALPHA ? SB_ALPHA_PREMULTIPLIED : SB_ALPHA_STRAIGHT;
            return;
        }
    }
}

static bool check_convertible(TIFF *tiff, uint16_t type, uint16_t bits, sb_error *error)
{
    const bool is_unsigned = type == SAMPLEFORMAT_UINT || type == SAMPLEFORMAT_VOID;
    char reason[1024];
    if (is_unsigned && bits <= 16 && (bits & (bits - 1)) == 0)
        return TIFFRGBAImageOK(tiff, reason) ||
               sb_fail(error, SB_ERROR_UNSUPPORTED, "libtiff: %s", reason);
    return sb_fail(
        error, SB_ERROR_UNSUPPORTED,
        "it has %u-bit %s samples; save it as RGB of 8 or 16 unsigned bits, or of floats", bits,
        is_unsigned                   ? "unsigned"
        : type == SAMPLEFORMAT_INT    ? "signed"
        : type == SAMPLEFORMAT_IEEEFP ? "float"
                                      : "complex");
}

static bool read_layout(TIFF *tiff, layout *in, sb_error *error)
{
    const uint16_t compression = get_short(tiff, TIFFTAG_COMPRESSION);
    if (!TIFFIsCODECConfigured(compression))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "libtiff lacks its compression, number %u",
                       compression);
    const uint16_t photometric = get_short(tiff, TIFFTAG_PHOTOMETRIC);
    const bool logarithmic =
        (photometric == PHOTOMETRIC_LOGLUV || photometric == PHOTOMETRIC_LOGL) &&
        TIFFSetField(tiff, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    const uint16_t bits = get_short(tiff, TIFFTAG_BITSPERSAMPLE);
    const uint16_t type = get_short(tiff, TIFFTAG_SAMPLEFORMAT);
    const bool floats = type == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64);
    const bool codes =
        (type == SAMPLEFORMAT_UINT || type == SAMPLEFORMAT_VOID) && (bits == 8 || bits == 16);
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &in->image.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &in->image.height);
    in->samples = get_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    in->xyz = photometric == PHOTOMETRIC_LOGLUV;
    in->colours = photometric == PHOTOMETRIC_RGB || in->xyz ? 3 : 1;
    in->planes = get_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? in->samples : 1;
    in->plain =
        (floats || codes) && in->samples >= in->colours &&
        (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_MINISBLACK || logarithmic);
    if (!in->plain)
        return check_convertible(tiff, type, bits, error);

    if (floats)
        in->image.format = bits == 16 ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA32F;
    else
        in->image.format = bits == 16 ? SB_PIXEL_RGBA16 : SB_PIXEL_RGBA8;
    in->image.linear = floats;
    in->doubles = bits == 64;
    find_alpha(tiff, in);
    return true;
}

static sb_blob get_bytes(TIFF *tiff, uint32_t tag)
{
    uint32_t size = 0;
    const void *bytes = NULL;
    TIFFGetField(tiff, tag, &size, &bytes);
    return (sb_blob){bytes, size};
}

// A position is in units of length, such as inches.
static double get_offset(TIFF *tiff, uint32_t position_tag, uint32_t resolution_tag)
{
    float position = 0, resolution = 1;
    TIFFGetField(tiff, position_tag, &position);
    TIFFGetField(tiff, resolution_tag, &resolution);
    return round((double)position * resolution);
}

// Hugin and Enblend leave out the empty part of their canvas, and record its size in Pixar's tags.
static sb_placement find_canvas(TIFF *tiff, const sb_image *image, sb_image_notes *notes)
{
    uint32_t width, height;
    if (!TIFFGetField(tiff, TIFFTAG_PIXAR_IMAGEFULLWIDTH, &width) ||
        !TIFFGetField(tiff, TIFFTAG_PIXAR_IMAGEFULLLENGTH, &height))
        return (sb_placement){0};
    const double left = get_offset(tiff, TIFFTAG_XPOSITION, TIFFTAG_XRESOLUTION);
    const double top = get_offset(tiff, TIFFTAG_YPOSITION, TIFFTAG_YRESOLUTION);
    if (left >= 0 && left + image->width <= width && top >= 0 && top + image->height <= height &&
        SB_MAX(width, height) <= INT_MAX)
        return (sb_placement){width, height, (uint32_t)left, (uint32_t)top};
    sb_image_notes_add(notes, "ignored a position and full size that do not fit the picture");
    return (sb_placement){0};
}

static bool is_full_picture(TIFF *tiff)
{
    uint32_t kind = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    return !(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

static bool go_to_full_picture(TIFF *tiff)
{
    bool found = false;
    while (!found && TIFFReadDirectory(tiff))
        found = is_full_picture(tiff);
    return found;
}

// A thumbnail may come first. A camera's raw file has nothing else in its chain of pages.
static bool choose_page(TIFF *tiff, sb_image_notes *notes, sb_error *error)
{
    uint16_t count;
    const void *value;
    const bool has_branches = TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &value);
    const bool has_mips = TIFFGetField(tiff, TIFFTAG_PIXAR_TEXTUREFORMAT, &value);
    if (TIFFLastDirectory(tiff) && !has_branches)
        return true;
    const bool found = is_full_picture(tiff) || go_to_full_picture(tiff);
    if (!found && has_branches)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "it is a camera's raw file; develop it into a TIFF or an EXR");
    const tdir_t page = found ? TIFFCurrentDirectory(tiff) : 0;
    if (found && !has_mips && go_to_full_picture(tiff))
        sb_image_notes_add(notes, "took the first of its pages or layers");
    return TIFFSetDirectory(tiff, page) || fail_with_cause(TIFFClientdata(tiff), error);
}

static bool decode(TIFF *tiff, sb_decoding *decoding, sb_error *error)
{
    if (!choose_page(tiff, decoding->notes, error))
        return false;
    ((source *)TIFFClientdata(tiff))->cause.status =
        SB_OK; // what could not be read was no obstacle
    layout in = {0};
    if (!read_layout(tiff, &in, error))
        return false;
    const uint16_t orientation = get_short(tiff, TIFFTAG_ORIENTATION);
    const sb_stored stored = {
        .image = in.image,
        .orientation = orientation,
        .xmp = get_bytes(tiff, TIFFTAG_XMLPACKET),
        .colour = in.xyz ? (sb_colour_space){.primaries = sb_xyz_primaries}
                         : (sb_colour_space){.icc = get_bytes(tiff, TIFFTAG_ICCPROFILE)},
        .canvas = find_canvas(tiff, &in.image, decoding->notes),
        .codec_bytes = (size_t)(TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff)),
    };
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
