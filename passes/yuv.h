// Packs a result as an encoder wants it: planar Y'CbCr 4:2:0, with no padding.
#pragma once

#include <skybridge/skybridge.h>

#include "image/layout.h"
#include "video/planes.h"

typedef struct sb_yuv_job {
    sb_resource *image; // a picture or a cube
    uint32_t mip;
    bool linear;      // it holds linear light, and not R'G'B'
    sb_layout layout; // of a cube's faces
    sb_video_color color;
    sb_resource *planes; // a buffer of whole 32-bit words
} sb_yuv_job;

// The size of what is packed. These two ignore `planes`.
VkExtent2D sb_yuv_size(const sb_yuv_job *job);
size_t sb_yuv_bytes(const sb_yuv_job *job);

void sb_add_yuv(sb_graph *graph, const sb_yuv_job *job);
