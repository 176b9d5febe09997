#include "image/clean.h"

#include <half.h>
#include <string.h>

#include "image/pixel.h"

// Halves and floats that are finite and not negative order as their bits do, and all others have
// larger bits than those, so one integer comparison sorts the good from the bad in either format.
typedef struct float_bits {
    size_t bytes;
    uint32_t one, infinity, sign;
} float_bits;

static const float_bits half_bits = {2, 0x3C00, 0x7C00, 0x8000};
static const float_bits single_bits = {4, 0x3F800000, 0x7F800000, 0x80000000};

typedef struct findings {
    size_t mended_pixels;
    uint32_t largest, least_alpha;
} findings;

static inline uint32_t get(float_bits type, const char *row, size_t at)
{
    uint16_t half;
    uint32_t single;
    if (type.bytes == sizeof half) {
        memcpy(&half, row + at * sizeof half, sizeof half);
        return half;
    }
    memcpy(&single, row + at * sizeof single, sizeof single);
    return single;
}

static void set(float_bits type, char *row, size_t at, uint32_t bits)
{
    const uint16_t half = (uint16_t)bits;
    memcpy(row + at * type.bytes, type.bytes == sizeof half ? (const void *)&half : &bits,
           type.bytes);
}

// A negative value becomes 0. NaN and infinity say nothing of the light there, so they take the
// value beside them, which leaves neither a black dot nor a false sun.
static uint32_t replacement(float_bits type, const char *row, size_t at, size_t length)
{
    if ((get(type, row, at) & ~type.sign) < type.infinity)
        return 0;
    if (at >= 4)
        return get(type, row, at - 4);
    for (size_t next = at + 4; next < length; next += 4)
        if (get(type, row, next) < type.infinity)
            return get(type, row, next);
    return at == 3 ? type.one : 0;
}

static inline void clean_row(float_bits type, char *row, size_t length, findings *found)
{
    findings sum = *found;
    for (size_t pixel = 0; pixel < length; pixel += 4) {
        bool mended = false;
        for (size_t at = pixel; at < pixel + 4; at++) {
            uint32_t bits = get(type, row, at);
            if (bits >= type.infinity) {
                mended |= bits != type.sign; // minus zero is no fault
                bits = replacement(type, row, at, length);
                set(type, row, at, bits);
            }
            if (at < pixel + 3)
                sum.largest = SB_MAX(sum.largest, bits);
            else if (bits > type.one)
                set(type, row, at, type.one);
            else
                sum.least_alpha = SB_MIN(sum.least_alpha, bits);
        }
        sum.mended_pixels += mended;
    }
    *found = sum;
}

static void clean_floats(sb_image *image, sb_image_notes *notes)
{
    const bool half = image->format == SB_PIXEL_RGBA16F;
    const uint32_t one = half ? half_bits.one : single_bits.one;
    findings found = {.least_alpha = one};
    for (uint32_t y = 0; y < image->height; y++) {
        if (half)
            clean_row(half_bits, sb_image_row(image, y), (size_t)4 * image->width, &found);
        else
            clean_row(single_bits, sb_image_row(image, y), (size_t)4 * image->width, &found);
    }
    if (half)
        notes->largest_value = imath_half_to_float((uint16_t)found.largest);
    else
        memcpy(&notes->largest_value, &found.largest, sizeof found.largest);
    if (found.least_alpha == one)
        image->alpha = SB_ALPHA_OPAQUE;
    if (found.mended_pixels)
        sb_image_notes_add(notes, "replaced NaN, infinite or negative values in %zu pixel%s",
                           found.mended_pixels, found.mended_pixels == 1 ? "" : "s");
}

static bool codes_are_opaque(const sb_image *image)
{
    const size_t pixel_bytes = sb_pixel_bytes(image->format);
    const size_t size = sb_image_bytes(image);
    const uint8_t *bytes = image->pixels;
    for (size_t end = pixel_bytes; end <= size; end += pixel_bytes)
        if ((bytes[end - 1] & bytes[end - pixel_bytes / 4]) != 0xFF)
            return false;
    return true;
}

void sb_image_clean(sb_image *image, sb_image_notes *notes)
{
    notes->largest_value = 1;
    if (image->format == SB_PIXEL_RGBA16F || image->format == SB_PIXEL_RGBA32F)
        clean_floats(image, notes);
    else if (image->alpha != SB_ALPHA_OPAQUE && codes_are_opaque(image))
        image->alpha = SB_ALPHA_OPAQUE;
}
