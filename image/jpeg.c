#include <limits.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h> // last, as the numbers of its codes depend on the version in jpeglib.h

#include "base/process.h"
#include "image/codec.h"
#include "image/exif.h"
#include "image/gpano.h"

// libjpeg's error handler must not return, so it jumps back to where the work began.
typedef struct error_trap {
    struct jpeg_error_mgr manager;
    jmp_buf start;
    sb_error *error;
    bool ran_out, needs_end_marker;
} error_trap;

static void on_error(j_common_ptr jpeg)
{
    error_trap *trap = (error_trap *)jpeg->err;
    const int code = jpeg->err->msg_code;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    sb_error_set(trap->error,
                 code == JERR_OUT_OF_MEMORY ? SB_ERROR_OUT_OF_MEMORY : SB_ERROR_BAD_DATA, "%s",
                 trap->ran_out ? SB_CUT_SHORT : message);
    longjmp(trap->start, 1);
}

// Where data is missing libjpeg only warns, and paints the rest grey. Other warnings are about
// harmless quirks that cameras have.
static void on_message(j_common_ptr jpeg, int level)
{
    error_trap *trap = (error_trap *)jpeg->err;
    const int code = jpeg->err->msg_code;
    if (level >= 0)
        return;
    trap->ran_out |= code == JWRN_JPEG_EOF;
    if ((trap->ran_out && trap->needs_end_marker) || code == JWRN_HIT_MARKER ||
        code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
        on_error(jpeg);
}

static struct jpeg_error_mgr *set_trap(error_trap *trap, sb_error *error)
{
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = on_error;
    trap->manager.emit_message = on_message;
    trap->error = error;
    trap->ran_out = false;
    trap->needs_end_marker = true;
    return &trap->manager;
}

// What follows the prefix, or nothing if the segment is of another kind.
static sb_blob after_prefix(jpeg_saved_marker_ptr segment, const char *prefix, size_t prefix_bytes)
{
    if (segment->data_length <= prefix_bytes || memcmp(segment->data, prefix, prefix_bytes) != 0)
        return (sb_blob){0};
    return (sb_blob){segment->data + prefix_bytes, segment->data_length - prefix_bytes};
}

static bool contains(sb_blob bytes, const char *text)
{
    const size_t length = strlen(text);
    for (size_t at = 0; at + length <= bytes.size; at++)
        if (memcmp((const char *)bytes.data + at, text, length) == 0)
            return true;
    return false;
}

// Some editors add an XMP packet of their own beside the camera's.
static void read_metadata(j_decompress_ptr jpeg, sb_stored *stored)
{
    static const char exif[] = "Exif\0";
    static const char xmp[] = "http://ns.adobe.com/xap/1.0/";
    static const char iso_gain_map[] = "urn:iso:std:iso:ts:21496:-1";
    bool names_gain_map = false, has_more_pictures = false;
    for (jpeg_saved_marker_ptr segment = jpeg->marker_list; segment; segment = segment->next) {
        const sb_exif tags = sb_exif_read(after_prefix(segment, exif, sizeof exif));
        if (!stored->orientation)
            stored->orientation = tags.orientation;
        if (tags.adobe_rgb && jpeg->num_components == 3)
            stored->colour = sb_adobe_rgb;
        const sb_blob packet = after_prefix(segment, xmp, sizeof xmp);
        if (!stored->xmp.size && sb_gpano_parse(packet, &(sb_gpano){0}))
            stored->xmp = packet;
        names_gain_map |= contains(packet, "http://ns.adobe.com/hdr-gain-map/") ||
                          after_prefix(segment, iso_gain_map, sizeof iso_gain_map).size;
        has_more_pictures |= after_prefix(segment, "MPF", sizeof "MPF").size > 0;
    }
    // An editor may drop the map and keep the tags.
    stored->gain_map = names_gain_map && has_more_pictures;
}

static bool decode(j_decompress_ptr jpeg, sb_blob file, sb_decoding *decoding, sb_error *error)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.data, (unsigned long)SB_MIN(file.size, ULONG_MAX));
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->num_components == 4)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it is a CMYK JPEG; save it as RGB");

    // Some cameras leave the end marker out. A single Huffman scan shows by itself if it is whole.
    ((error_trap *)jpeg->err)->needs_end_marker = jpeg_has_multiple_scans(jpeg) || jpeg->arith_code;

    sb_stored stored = {.image = {.width = jpeg->image_width, .height = jpeg->image_height}};
    // With several scans, every coefficient is kept until the last.
    for (int i = 0; jpeg_has_multiple_scans(jpeg) && i < jpeg->num_components; i++)
        stored.codec_bytes += sizeof(JBLOCK) * jpeg->comp_info[i].width_in_blocks *
                              jpeg->comp_info[i].height_in_blocks;
    read_metadata(jpeg, &stored);
    JOCTET *profile;
    unsigned profile_bytes;
    if (jpeg_read_icc_profile(jpeg, &profile, &profile_bytes))
        stored.colour.icc = (sb_blob){profile, profile_bytes};
    void *pixels;
    const bool started = sb_decoding_start(decoding, &stored, &pixels, error);
    free(profile);
    if (started && decoding->baseline)
        return sb_baseline_describe(jpeg, file, decoding->baseline);
    if (!started || !pixels)
        return started;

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

// In place of jpeg_stdio_dest: on Windows libjpeg has another C library, whose FILE is not ours.
// A write that fails is reported when the output is committed.
typedef struct destination {
    struct jpeg_destination_mgr manager;
    FILE *stream;
    JOCTET bytes[16 << 10];
} destination;

static void rewind_buffer(j_compress_ptr jpeg)
{
    destination *to = (destination *)jpeg->dest;
    to->manager.next_output_byte = to->bytes;
    to->manager.free_in_buffer = sizeof to->bytes;
}

static void write_buffer(j_compress_ptr jpeg)
{
    destination *to = (destination *)jpeg->dest;
    fwrite(to->bytes, 1, sizeof to->bytes - to->manager.free_in_buffer, to->stream);
    rewind_buffer(jpeg);
}

static boolean write_full_buffer(j_compress_ptr jpeg)
{
    jpeg->dest->free_in_buffer = 0; // libjpeg leaves it stale
    write_buffer(jpeg);
    return TRUE;
}

static bool encode(j_compress_ptr jpeg, const sb_encoding *encoding, sb_error *error)
{
    jpeg_create_compress(jpeg);
    destination *to = jpeg->mem->alloc_small((j_common_ptr)jpeg, JPOOL_PERMANENT, sizeof *to);
    to->manager = (struct jpeg_destination_mgr){.init_destination = rewind_buffer,
                                                .empty_output_buffer = write_full_buffer,
                                                .term_destination = write_buffer};
    to->stream = encoding->stream;
    jpeg->dest = &to->manager;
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
