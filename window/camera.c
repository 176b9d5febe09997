#include "window/camera.h"

#include <cglm/cglm.h>

static const double radians_a_degree = SB_PI / 180;

void sb_camera_turn(sb_camera *camera, double right_degrees, double up_degrees)
{
    camera->yaw_degrees = remainder(camera->yaw_degrees + right_degrees, 360);
    camera->pitch_degrees = SB_CLAMP(camera->pitch_degrees + up_degrees, -90, 90);
}

double sb_camera_half_width(const sb_camera *camera)
{
    return tan(camera->fov_degrees * radians_a_degree / 2);
}

void sb_camera_drag(sb_camera *camera, double right, double down)
{
    // In a very wide view the middle is so small that following it would whirl the rest.
    const double degrees_a_width = 2 * fmin(sb_camera_half_width(camera), 2) / radians_a_degree;
    sb_camera_turn(camera, -right * degrees_a_width, down * degrees_a_width);
}

void sb_camera_zoom(sb_camera *camera, double notches)
{
    const double fov = 2 * atan(sb_camera_half_width(camera) * pow(0.9, notches));
    camera->fov_degrees = SB_CLAMP(fov / radians_a_degree, SB_MIN_FOV_DEGREES, SB_MAX_FOV_DEGREES);
}

bool sb_camera_needs_mips(const sb_camera *camera, uint32_t face_size, uint32_t picture_width)
{
    return face_size * sb_camera_half_width(camera) > 2.0 * picture_width;
}

sb_view_rays sb_camera_rays(const sb_camera *camera, VkExtent3D picture)
{
    // The cube's frame is left-handed, so this camera looks along its own +Z. One that looked
    // along -Z, as glm_lookat's does, would see the sky mirrored.
    mat4 axes = GLM_MAT4_IDENTITY_INIT;
    glm_rotate_y(axes, glm_rad((float)remainder(camera->yaw_degrees, 360)), axes);
    glm_rotate_x(axes, glm_rad((float)-camera->pitch_degrees), axes);

    const float half_width = (float)sb_camera_half_width(camera);
    sb_view_rays rays = {0};
    glm_vec3_scale(axes[0], half_width, rays.right);
    glm_vec3_scale(axes[1], half_width * (float)picture.height / (float)picture.width, rays.up);
    glm_vec3_copy(axes[2], rays.forward);
    return rays;
}
