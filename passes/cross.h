// The cube unfolded: nx pz px nz in the middle row, with py above and ny below pz.
#pragma once

#include "passes/cube.h"

// In pixels. The cross is four faces wide and three high.
typedef struct sb_cross_place {
    int32_t left, top, face_size;
} sb_cross_place;

// The largest cross that sits well in such an area, at the top left of a picture.
sb_cross_place sb_cross_fit(uint32_t width, uint32_t height);

// The top left corner of a layer's face.
VkOffset2D sb_cross_face_corner(sb_cross_place place, uint32_t layer);

typedef struct sb_cross_job {
    sb_cube cube; // every mip is read
    sb_cross_place place;
    sb_resource *target; // storage; gets linear light, with no alpha around the cross
} sb_cross_job;

void sb_add_cross(sb_graph *graph, const sb_cross_job *job);
