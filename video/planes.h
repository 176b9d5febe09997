// A decoded picture, as its decoder left it: in host memory or in CUDA's.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum sb_video_transfer {
    SB_TRANSFER_SDR, // taken for sRGB values, as a picture's are
    SB_TRANSFER_PQ,
    SB_TRANSFER_HLG,
} sb_video_transfer;

// How samples become R'G'B'.
typedef struct sb_video_color {
    float red_share, blue_share; // of luma: the matrix's Kr and Kb. 0 if the planes are R, G and B
    bool full_range;
    uint32_t bits;
    sb_video_transfer transfer;
    bool bt2020_primaries;
} sb_video_color;

// In samples of that many bits: a range of 1 in Y', and in Cb or Cr.
typedef struct sb_video_levels {
    float black, luma_range, chroma_zero, chroma_range;
} sb_video_levels;

static inline sb_video_levels sb_video_color_levels(const sb_video_color *color)
{
    const float code = (float)(1U << color->bits) / 256, full = 256 * code - 1;
    return color->full_range ? (sb_video_levels){0, full, 128 * code, full}
                             : (sb_video_levels){16 * code, 219 * code, 128 * code, 224 * code};
}

typedef struct sb_planes {
    uint32_t width, height;
    sb_video_color color;
    bool on_device;

    // Y, Cb and Cr. Samples of more than 8 bits take two bytes, the low one first.
    const uint8_t *first_sample[3];
    uint32_t luma_row_bytes, chroma_row_bytes;
    bool high_bits;   // the unused bits of a sample are its lowest, as in P010
    bool interleaved; // Cb and Cr take turns in one plane, as in NV12
    bool grey;        // there is only luma

    // A halved axis has one chroma sample for two pixels, which lies on the first of them or
    // midway: 0 or 1 half pixels in. Down the picture it may also lie on the second, at 2.
    bool halved_across, halved_down;
    uint32_t siting_across, siting_down;
} sb_planes;

// The part of the sphere that a picture covers, in fractions of a whole panorama.
typedef struct sb_coverage {
    float left, top, width, height;
} sb_coverage;

static inline uint32_t sb_planes_sample_bytes(const sb_planes *planes)
{
    return planes->color.bits > 8 ? 2 : 1;
}

// From a component's first sample to the end of its last.
static inline size_t sb_planes_span_bytes(const sb_planes *planes, int component)
{
    const size_t sample_bytes = sb_planes_sample_bytes(planes);
    if (component == 0 || planes->grey)
        return (size_t)(planes->height - 1) * planes->luma_row_bytes + planes->width * sample_bytes;
    const size_t last_column = (planes->width - 1) >> planes->halved_across;
    const size_t last_row = (planes->height - 1) >> planes->halved_down;
    return last_row * planes->chroma_row_bytes +
           ((last_column << planes->interleaved) + 1) * sample_bytes;
}
