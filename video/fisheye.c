#include "video/fisheye.h"

#include <math.h>
#include <stdlib.h>

// In 8-bit codes.
enum {
    BLACK = 26,
    LIT = 40
};

typedef struct tally {
    uint32_t corner_count, black_count, disc_count, lit_count;
} tally;

static uint32_t luma_code(const sb_planes *p, const uint8_t *row, size_t x)
{
    if (sb_planes_sample_bytes(p) == 1)
        return row[x];
    const uint32_t sample = row[2 * x] | (uint32_t)row[2 * x + 1] << 8;
    return sample >> (p->high_bits ? 8 : p->color.bits - 8);
}

// An eighth of the way from the top or the bottom, a disc reaches 0.66 of its radius to each side.
static void add_row(tally *t, const sb_planes *p, const uint8_t *row)
{
    for (uint32_t x = 0; x < p->width; x++) {
        const double radii = fabs(fmod(4 * (x + 0.5) / p->width, 2) - 1);
        const uint32_t code = luma_code(p, row, x);
        t->corner_count += radii > 0.85;
        t->black_count += radii > 0.85 && code <= BLACK;
        t->disc_count += radii < 0.4;
        t->lit_count += radii < 0.4 && code >= LIT;
    }
}

bool sb_looks_like_fisheye_pair(const sb_planes *planes, const sb_nvdec *nvdec)
{
    const size_t row_bytes = (size_t)planes->width * sb_planes_sample_bytes(planes);
    sb_error ignored; // without the hint, the video still plays
    uint8_t *row = sb_allocate(1, row_bytes, &ignored);
    tally t = {0};
    for (size_t eighths = 1; row && eighths < 8; eighths += 6) {
        const uint8_t *source =
            planes->first_sample[0] + planes->height * eighths / 8 * planes->luma_row_bytes;
        if (!planes->on_device)
            add_row(&t, planes, source);
        else if (sb_nvdec_read(nvdec, source, row, row_bytes, &ignored))
            add_row(&t, planes, row);
    }
    free(row);
    return t.black_count > 0.98 * t.corner_count && t.lit_count > 0.4 * t.disc_count;
}
