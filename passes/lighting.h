// Lighting from a sky's cube, by any of the three paths: GGX levels, irradiance, spherical
// harmonics and the split-sum table. docs/lighting.md has the mathematics.
#pragma once

#include "passes/cubemap.h"

typedef enum sb_roughness_map {
    SB_ROUGHNESS_LINEAR,
    SB_ROUGHNESS_FILAMENT,
} sb_roughness_map;

// From 0 at the first level to 1 at the last. A single level is a mirror.
double sb_level_roughness(sb_roughness_map map, uint32_t level, uint32_t level_count);

typedef enum sb_light_kind {
    SB_LIGHT_SPECULAR,   // a cube whose mips grow rougher
    SB_LIGHT_IRRADIANCE, // a cube of E / pi
    SB_LIGHT_HARMONICS,  // the same as nine coefficients, in a row of RGBA32F
    SB_LIGHT_BRDF,       // the split-sum table, with n.v across and roughness down; it needs no sky
} sb_light_kind;

typedef struct sb_light_desc {
    sb_light_kind kind;
    uint32_t size;
    sb_pixel_format format; // RGBA8, RGBA16F or RGBA32F
    bool srgb;              // a cube holds sRGB values, not linear light
    uint32_t level_count;   // for specular; at most as many as its size has mips
    sb_roughness_map map;
} sb_light_desc;

typedef struct sb_light {
    sb_light_desc desc; // with what the kind fixes filled in
    sb_resource *image; // the result, which is opaque
    sb_resource *tree;
    sb_resource *spare; // fills the bindings of the levels that a pass lacks
    uint32_t tree_depth;
} sb_light;

// Leaves `light` zeroed if it fails.
bool sb_light_init(sb_light *light, sb_graph *graph, const sb_light_desc *desc, sb_error *error);
void sb_light_destroy(sb_light *light);

typedef struct sb_light_job {
    sb_path path;
    // Needs mips if it is over 128 times the size of the result, or over 4096: a thread sums a
    // patch of it, and lavapipe stops a shader's loops after 65,535 iterations in all.
    sb_cube sky;
    bool linear; // what the sky holds, as in sb_image. Where it is transparent, it gives no light.
    sb_alpha alpha;
    const sb_light *light;
} sb_light_job;

void sb_add_light(sb_graph *graph, const sb_light_job *job);
