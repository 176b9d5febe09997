// Balls from mirror to matte, in metal and in plastic, under image-based light.
#pragma once

#include "passes/lighting.h"
#include "passes/skybox.h"

// The cube that lights them. There is a column of balls for each of its levels.
extern const sb_light_desc sb_materials_specular;

typedef struct sb_materials_job {
    const sb_light *specular, *brdf;
    sb_view_rays rays;
    sb_resource *target; // RGBA16F, with the sky drawn in it
} sb_materials_job;

void sb_add_materials(sb_graph *graph, const sb_materials_job *job);
