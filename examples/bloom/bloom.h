// Convolves a scene with a lens's glare, by multiplying their spectra. Every image here is shared.
#pragma once

#include <skybridge/skybridge.h>

typedef struct bloom bloom;

// For scenes of `size`, and a glare that reaches `radius` pixels each way from its middle.
bloom *bloom_create(sb_graph *graph, VkExtent3D size, uint32_t radius, sb_error *error);
void bloom_destroy(bloom *b); // accepts NULL

// Adds a pass that takes the glare for this frame and those after it. `glare` is how the lens shows
// a point of light: a sampled image, 2 * radius + 1 pixels square. Its scale does not matter, as
// each channel is divided by its sum.
void bloom_set_glare(bloom *b, sb_resource *glare);

// Adds the convolution. `scene` is sampled, and is dark past its edges. `result` is RGBA16F
// storage.
void bloom_add(bloom *b, sb_resource *scene, sb_resource *result);
