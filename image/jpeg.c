#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

#include "base/process.h"
#include "image/codec.h"
#include "image/place.h"

// libjpeg's error handler must not return, so it jumps back to where the work began.
typedef struct error_trap {
    struct jpeg_error_mgr manager;
    jmp_buf start;
    sb_error *error;
} error_trap;

static void on_error(j_common_ptr jpeg)
{
    error_trap *trap = (error_trap *)jpeg->err;
    const int code = jpeg->err->msg_code;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    sb_error_set(trap->error,
                 code == JERR_OUT_OF_MEMORY ? SB_ERROR_OUT_OF_MEMORY : SB_ERROR_BAD_DATA, "%s",
                 code == JWRN_JPEG_EOF ? SB_CUT_SHORT : message);
    longjmp(trap->start, 1);
}

// Where data is missing libjpeg only warns, and paints the rest grey. Other warnings are about
// harmless quirks that cameras have.
static void on_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static struct jpeg_error_mgr *set_trap(error_trap *trap, sb_error *error)
{
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = on_error;
    trap->manager.emit_message = on_message;
    trap->error = error;
    return &trap->manager;
}

static sb_blob find_segment(j_decompress_ptr jpeg, const char *prefix, size_t prefix_bytes)
{
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length > prefix_bytes && memcmp(marker->data, prefix, prefix_bytes) == 0)
            return (sb_blob){marker->data + prefix_bytes, marker->data_length - prefix_bytes};
    return (sb_blob){0};
}

static bool decode(j_decompress_ptr jpeg, sb_blob file, sb_decoding *decoding, sb_error *error)
{
    static const char exif[] = "Exif\0";
    static const char xmp[] = "http://ns.adobe.com/xap/1.0/";
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->num_components == 4)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it is a CMYK JPEG; save it as RGB");

    const sb_stored stored = {
        .image = {.width = jpeg->image_width, .height = jpeg->image_height},
        .orientation = sb_exif_orientation(find_segment(jpeg, exif, sizeof exif)),
        .xmp = find_segment(jpeg, xmp, sizeof xmp),
    };
    void *pixels;
    if (!sb_decoding_start(decoding, &stored, &pixels, error))
        return false;
    if (!pixels)
        return true;

    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        if (!sb_check_interrupt(error))
            return false;
        JSAMPROW row = (JSAMPROW)pixels + (size_t)jpeg->output_scanline * jpeg->output_width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    return true;
}

bool sb_jpeg_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    error_trap trap;
    struct jpeg_decompress_struct jpeg = {.err = set_trap(&trap, error)};
    volatile bool ok = false;
    if (setjmp(trap.start) == 0)
        ok = decode(&jpeg, file, decoding, error);
    jpeg_destroy_decompress(&jpeg);
    return ok;
}

static bool encode(j_compress_ptr jpeg, const sb_encoding *encoding, sb_error *error)
{
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, encoding->stream);
    jpeg->image_width = encoding->image.width;
    jpeg->image_height = encoding->image.height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, (int)encoding->quality, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    JSAMPARRAY row =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->image_width * 4, 1);
    for (uint32_t y = 0; y < jpeg->image_height; y++) {
        if (!sb_encoding_row(encoding, y, *row, error))
            return false;
        jpeg_write_scanlines(jpeg, row, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

bool sb_jpeg_encode(const sb_encoding *encoding, sb_error *error)
{
    error_trap trap;
    struct jpeg_compress_struct jpeg = {.err = set_trap(&trap, error)};
    volatile bool ok = false;
    if (setjmp(trap.start) == 0)
        ok = encode(&jpeg, encoding, error);
    jpeg_destroy_compress(&jpeg);
    return ok;
}
