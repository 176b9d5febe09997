#include "passes/sampling.h"

#include <float.h>
#include <math.h>

#include "image/pixel.h"

static double turns(double degrees)
{
    return remainder(degrees, 360) / 360;
}

bool sb_rotation_is_none(sb_rotation rotation)
{
    return turns(rotation.yaw_degrees) == 0 && turns(rotation.pitch_degrees) == 0 &&
           turns(rotation.roll_degrees) == 0;
}

typedef struct matrix {
    double at[3][3];
} matrix;

static matrix yaw_pitch_roll(sb_rotation rotation)
{
    const double yaw = 2 * SB_PI * turns(rotation.yaw_degrees);
    const double pitch = 2 * SB_PI * turns(rotation.pitch_degrees);
    const double roll = 2 * SB_PI * turns(rotation.roll_degrees);
    const double cy = cos(yaw), sy = sin(yaw), cp = cos(pitch), sp = sin(pitch);
    const double cr = cos(roll), sr = sin(roll);
    return (matrix){{
        {cy * cr + sy * sp * sr, cy * sr - sy * sp * cr, sy * cp},
        {-cp * sr, cp * cr, sp},
        {cy * sp * sr - sy * cr, -sy * sr - cy * sp * cr, cy * cp},
    }};
}

void sb_rotation_set(struct sb_cube_parameters *p, sb_rotation rotation, sb_rotation look)
{
    const matrix sky = yaw_pitch_roll(rotation), camera = yaw_pitch_roll(look);
    for (int i = 0; i < 9; i++) {
        double entry = 0;
        for (int k = 0; k < 3; k++)
            entry += sky.at[i / 3][k] * camera.at[k][i % 3];
        // A right angle's cosine must be exactly 0, or a pole would get a random longitude.
        p->rotation[i] = fabs(entry) < 1e-12 ? 0 : (float)entry;
    }
    p->yaw_turns = (float)turns(rotation.yaw_degrees);
}

uint32_t sb_source_detail(uint32_t width, uint32_t height, bool is_cube)
{
    return is_cube ? 2 * height : SB_MAX(width, 2 * height);
}

static int choose_filter_flags(const sb_sampling_desc *desc)
{
    const sb_filter filter = desc->filter;
    if (filter == SB_FILTER_NEAREST)
        return 0;
    const bool weighs = desc->result.alpha == SB_ALPHA_STRAIGHT;
    const bool in_light = filter == SB_FILTER_AREA && !desc->result.linear;
    // The texture unit can decode sRGB, but only from 8 bits.
    const bool unit_decodes =
        sb_resource_describe(desc->source)->format == VK_FORMAT_R8G8B8A8_UNORM;
    const bool by_hand =
        desc->from_cube || filter == SB_FILTER_BICUBIC ||
        (filter == SB_FILTER_BILINEAR && desc->result.format == SB_PIXEL_RGBA32F) ||
        (!desc->shrunk && (weighs || (in_light && !unit_decodes)));
    return (by_hand ? SB_FLAG_BY_HAND : 0) | (weighs ? SB_FLAG_WEIGH_ALPHA : 0) |
           (in_light ? SB_FLAG_ENCODE : 0) | (in_light && by_hand ? SB_FLAG_DECODE : 0);
}

static int choose_flags(const sb_sampling_desc *desc)
{
    return choose_filter_flags(desc) | (desc->shrunk ? SB_FLAG_SHRUNK : 0) |
           (desc->from_cube ? SB_FLAG_FROM_CUBE : 0) |
           (desc->surface == SB_SURFACE_PANORAMA ? SB_FLAG_TO_SPHERE : 0) |
           (desc->result.linear ? SB_FLAG_HDR : 0) |
           (desc->result.format == SB_PIXEL_RGBA16F ? SB_FLAG_HALVES : 0);
}

void sb_sampling_aim(struct sb_cube_parameters *p, const sb_sampling_desc *desc)
{
    sb_rotation_set(p, desc->rotation, desc->look);
    p->size = (int)desc->result.width;
    p->height = (int)desc->result.height;
    if (desc->surface == SB_SURFACE_PANORAMA) {
        p->inverse_size = 0.5F / (float)p->size;
        p->inverse_height = 0.25F / (float)p->height;
        return;
    }
    const double half_width =
        desc->surface == SB_SURFACE_VIEW ? tan(desc->fov_degrees * SB_PI / 360) : 1;
    p->inverse_size = p->inverse_height = (float)half_width / (float)p->size;
}

static float taps_across_pixel(const sb_sampling_desc *desc)
{
    // Nearly five keep the light of a one-pixel sun to within 1%.
    if (desc->result.linear)
        return 4.7F;
    // sRGB pictures have no sun, and none of the detail that taps a little over a pixel apart could
    // miss: shrinking removes it, or else the pair that each tap is. More taps only follow a
    // texel's outline more closely, which is worth it while they number under some 16 million.
    const float fewest = 0.75F;
    const VkExtent3D size = sb_resource_extent(desc->source, 0);
    const float affordable = 4096 / sqrtf((float)size.width * (float)size.height);
    return desc->shrunk ? fewest : SB_CLAMP(affordable, fewest, 3.3F);
}

static void set_area_density(struct sb_cube_parameters *p, const sb_sampling_desc *desc)
{
    const float across_pixel = taps_across_pixel(desc), near_pole = fminf(across_pixel, 4);
    // A cube's texels are narrowest in the corners.
    const int around =
        desc->from_cube ? 6 * p->panorama_width : SB_MAX(p->panorama_width, 2 * p->panorama_height);
    p->taps_a_radian = across_pixel * (float)(around / (2 * SB_PI));
    if (!desc->from_cube)
        p->taps_a_radian_of_longitude = near_pole * (float)(p->panorama_width / (2 * SB_PI));

    // lavapipe silently stops a shader's loops after 65,535 iterations in all, and a tap of a cube
    // has loops of its own.
    const float allowed = desc->from_cube ? 48 : 112;
    const float side = 2 * fmaxf(p->inverse_size, p->inverse_height);
    const float side_radians = p->flags & SB_FLAG_TO_SPHERE ? side * (float)(2 * SB_PI) : side;
    p->most_taps = fminf(8 * ceilf(side_radians * p->taps_a_radian), allowed);

    // Shrinking has cancelled the finest detail already. On a cube, pairs lie along each face's own
    // rows, which would show at its edges if it were enlarged.
    const bool enlarges_cube = desc->from_cube && side_radians * (float)p->panorama_width < 2;
    if (p->flags & SB_FLAG_ENCODE && !desc->shrunk && !enlarges_cube)
        p->flags |= SB_FLAG_PAIRS;
}

sb_sampling sb_sampling_plan(const sb_sampling_desc *desc)
{
    const VkExtent3D source = sb_resource_extent(desc->source, 0);
    const sb_image *result = &desc->result;
    struct sb_cube_parameters p = {
        .panorama_width = (int)source.width / (desc->from_cube ? 3 : 1),
        .panorama_height = (int)source.height / (desc->from_cube ? 2 : 1),
        .rim = desc->rim,
        .taps = desc->filter == SB_FILTER_AREA      ? SB_TAPS_AREA
                : desc->filter == SB_FILTER_BICUBIC ? SB_TAPS_BICUBIC
                                                    : SB_TAPS_BILINEAR,
        .flags = choose_flags(desc),
        .largest = !result->linear || result->format == SB_PIXEL_RGBA8 ? 1
                   : result->format == SB_PIXEL_RGBA16F                ? SB_HALF_MAX
                                                                       : FLT_MAX,
        .texel_bytes = (int)sb_pixel_bytes(result->format),
    };
    sb_sampling_aim(&p, desc);
    set_area_density(&p, desc);
    const bool by_hand = p.flags & SB_FLAG_BY_HAND;
    return (sb_sampling){
        p,
        {desc->source, SB_ACCESS_SAMPLED, .wrap_u = true,
         .nearest = by_hand || desc->filter == SB_FILTER_NEAREST,
         .srgb = !by_hand && p.flags & SB_FLAG_ENCODE},
    };
}
