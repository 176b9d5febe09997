// The two images that the passes share: a panorama, and the cube that is made from it.
#pragma once

#include <skybridge/skybridge.h>

#include "image/image.h"

VkFormat sb_vk_format(sb_pixel_format format);

// The widest panorama and the largest face that the graph's device takes.
uint32_t sb_panorama_max_width(const sb_graph *graph, sb_pixel_format format);
uint32_t sb_cube_max_size(const sb_graph *graph, sb_pixel_format format);

// An image for pixels of this size and format, which are not read. Release with
// sb_resource_destroy.
sb_resource *sb_panorama_create(sb_graph *graph, const sb_image *image, sb_error *error);

// The same, for a pass to write.
sb_resource *sb_panorama_create_writable(sb_graph *graph, const sb_image *image, sb_error *error);

typedef enum sb_filter {
    SB_FILTER_BILINEAR,
    SB_FILTER_NEAREST,
    SB_FILTER_BICUBIC, // Catmull-Rom
    SB_FILTER_AREA,    // the mean of linear light over each texel, by solid angle
} sb_filter;

typedef struct sb_cube_desc {
    uint32_t size;
    sb_pixel_format format; // RGBA8, RGBA16F or RGBA32F
    bool mips;              // down to 1x1
    uint32_t copies;        // a ring
    sb_filter filter;
    uint32_t panorama_width; // needed for SB_FILTER_AREA: see sb_source_detail
    const char *name;        // "cube" if NULL
} sb_cube_desc;

// A small cube would need thousands of area taps a texel. It is filled at a multiple of its size
// and reduced by the mip pass instead, so the cube proper may start below the top of its image.
typedef struct sb_cube {
    sb_resource *image;
    uint32_t size;
    uint32_t first_mip, mip_count;
    sb_pixel_format format;
    sb_filter filter;
} sb_cube;

// Leaves `cube` zeroed if it fails.
bool sb_cube_init(sb_cube *cube, sb_graph *graph, const sb_cube_desc *desc, sb_error *error);
void sb_cube_destroy(sb_cube *cube);
