// A camera at the centre of the cube.
#pragma once

#include "passes/skybox.h"

enum {
    SB_MIN_FOV_DEGREES = 1,
    SB_DEFAULT_FOV_DEGREES = 90,
    SB_MAX_FOV_DEGREES = 170,
};

typedef struct sb_camera {
    double yaw_degrees;   // right from +Z
    double pitch_degrees; // up from there
    double fov_degrees;   // across the picture
} sb_camera;

// Stops at straight up and straight down.
void sb_camera_turn(sb_camera *camera, double right_degrees, double up_degrees);

// Turns so that the middle of the sky follows a pointer. Both distances are in picture widths.
void sb_camera_drag(sb_camera *camera, double right, double down);

void sb_camera_zoom(sb_camera *camera, double notches);

// Half the picture's width, on a plane at distance 1.
double sb_camera_half_width(const sb_camera *camera);

// Bilinear filtering copes with up to two texels a pixel.
bool sb_camera_needs_mips(const sb_camera *camera, uint32_t face_size, uint32_t picture_width);

sb_view_rays sb_camera_rays(const sb_camera *camera, VkExtent3D picture);
