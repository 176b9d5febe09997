#include "image/codec.h"

#ifdef SB_WEBP_LIBRARY

#include <webp/demux.h>

#include "base/library.h"
#include "image/exif.h"

// The decoder comes in with the library that reads the chunks.
#define WEBP_FUNCTIONS(X)            \
    X(WebPDecodeRGBAInto)            \
    X(WebPDemuxDelete)               \
    X(WebPDemuxGetChunk)             \
    X(WebPDemuxInternal)             \
    X(WebPDemuxReleaseChunkIterator) \
    X(WebPGetFeaturesInternal)
SB_LIBRARY(webp, SB_WEBP_LIBRARY, WEBP_FUNCTIONS)

#define DAMAGED "the WebP is damaged"

enum {
    LOSSY = 1 // of WebPBitstreamFeatures' formats
};

static sb_blob find_chunk(const WebPDemuxer *chunks, const char *name)
{
    WebPChunkIterator found = {0};
    const sb_blob chunk = webp.WebPDemuxGetChunk(chunks, name, 1, &found)
                              ? (sb_blob){found.chunk.bytes, found.chunk.size}
                              : (sb_blob){0};
    webp.WebPDemuxReleaseChunkIterator(&found);
    return chunk;
}

static bool decode(sb_blob file, const WebPDemuxer *chunks, sb_decoding *decoding, sb_error *error)
{
    WebPBitstreamFeatures header;
    if (webp.WebPGetFeaturesInternal(file.data, file.size, &header, WEBP_DECODER_ABI_VERSION))
        return sb_fail(error, SB_ERROR_BAD_DATA, DAMAGED);
    if (header.has_animation)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it is an animated WebP");
    const sb_stored stored = {
        .image = {(uint32_t)header.width, (uint32_t)header.height,
                  .alpha = header.has_alpha ? SB_ALPHA_STRAIGHT : SB_ALPHA_OPAQUE},
        .orientation = sb_exif_read(find_chunk(chunks, "EXIF")).orientation,
        .xmp = find_chunk(chunks, "XMP "),
        .colour.icc = find_chunk(chunks, "ICCP"),
        .codec_bytes =
            header.format == LOSSY ? 0 : (size_t)4 * (size_t)header.width * (size_t)header.height,
    };
    void *pixels;
    if (!sb_decoding_start(decoding, &stored, &pixels, error))
        return false;
    return !pixels ||
           webp.WebPDecodeRGBAInto(file.data, file.size, pixels, sb_image_bytes(&stored.image),
                                   4 * header.width) ||
           sb_fail(error, SB_ERROR_BAD_DATA, DAMAGED);
}

bool sb_webp_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    if (!load_webp(error)) {
        sb_error_prefix(error, "WebP needs libwebp");
        return false;
    }
    WebPDemuxState state;
    WebPDemuxer *chunks = webp.WebPDemuxInternal(&(WebPData){file.data, file.size}, true, &state,
                                                 WEBP_DEMUX_ABI_VERSION);
    const bool ok = chunks && state == WEBP_DEMUX_DONE
                        ? decode(file, chunks, decoding, error)
                        : sb_fail(error, SB_ERROR_BAD_DATA, "%s",
                                  state == WEBP_DEMUX_PARSE_ERROR ? DAMAGED : SB_CUT_SHORT);
    webp.WebPDemuxDelete(chunks);
    return ok;
}

#else

bool sb_webp_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    (void)file;
    (void)decoding;
    return sb_fail(error, SB_ERROR_UNSUPPORTED, "WebP needs libwebp, which this build left out");
}

#endif
