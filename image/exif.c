#include "image/exif.h"

#include <libexif/exif-data.h>
#include <string.h>

#include "base/macros.h"

static uint32_t get_short(ExifData *data, ExifIfd directory, ExifTag tag)
{
    const ExifEntry *entry = exif_content_get_entry(data->ifd[directory], tag);
    return entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
               ? exif_get_short(entry->data, exif_data_get_byte_order(data))
               : 0;
}

// DCF's "option file". An editor that converts one to sRGB changes the colour space alone.
static bool says_adobe_rgb(ExifData *data)
{
    const uint32_t srgb = 1;
    const ExifEntry *index = exif_content_get_entry(data->ifd[EXIF_IFD_INTEROPERABILITY],
                                                    EXIF_TAG_INTEROPERABILITY_INDEX);
    return index && index->size >= 3 && memcmp(index->data, "R03", 3) == 0 &&
           get_short(data, EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE) != srgb;
}

sb_exif sb_exif_read(sb_blob exif)
{
    // libexif wants the prefix that JPEG gives the block, and reads no more than JPEG can hold.
    unsigned char block[UINT16_MAX] = "Exif\0";
    const size_t prefix_bytes = 6;
    if (exif.size >= prefix_bytes && memcmp(exif.data, block, prefix_bytes) == 0)
        exif = (sb_blob){(const char *)exif.data + prefix_bytes, exif.size - prefix_bytes};
    const size_t size = SB_MIN(exif.size, sizeof block - prefix_bytes);
    if (size == 0)
        return (sb_exif){0};
    memcpy(block + prefix_bytes, exif.data, size);
    ExifData *data = exif_data_new_from_data(block, (unsigned)(prefix_bytes + size));
    if (!data)
        return (sb_exif){0};
    const sb_exif found = {get_short(data, EXIF_IFD_0, EXIF_TAG_ORIENTATION), says_adobe_rgb(data)};
    exif_data_unref(data);
    return found;
}
