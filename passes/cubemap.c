#include "passes/cubemap.h"

#include <float.h>
#include <math.h>

#include "passes/mips.h"
#include "shaders/cube_parameters.h"

extern const sb_blob cubemap_comp;

const char *const sb_path_names[] = {"cuda", "glsl", "inline", NULL};

// The fastest in both APIs and both formats: see skybridge bench.
static const VkExtent3D tuned_group = {16, 16, 1};

// By shape, then by RGBA8, RGBA16F and RGBA32F, which only the general shape has.
static const char *const kernel_names[SB_CUBEMAP_KERNEL_COUNT] = {
    "cubemap_upright_rgba8",   "cubemap_upright_rgba16f", "cubemap_tilted_rgba8",
    "cubemap_tilted_rgba16f",  "cubemap_general_rgba8",   "cubemap_general_rgba16f",
    "cubemap_general_rgba32f",
};

sb_kernel sb_cubemap_kernel(uint32_t index)
{
    return (sb_kernel){&cubemap_cu, kernel_names[index], tuned_group};
}

VkExtent3D sb_cubemap_blocks(uint32_t index, uint32_t face_size, VkExtent3D threads)
{
    VkExtent3D blocks = sb_groups_for(face_size, face_size, threads);
    blocks.depth = index >= 2 * SB_SHAPE_GENERAL ? 6 : 1;
    return blocks;
}

typedef struct fill {
    struct sb_cube_parameters parameters;
    uint32_t shape;
    sb_kernel kernel;
    VkExtent3D groups;
} fill;

static void launch_kernel(sb_pass *pass, const void *data)
{
    const fill *f = data;
    sb_pass_launch(pass, &f->kernel, f->groups, SB_BLOB(f->parameters));
}

static void dispatch_shader(sb_pass *pass, const void *data)
{
    const fill *f = data;
    const sb_shader shader = {
        .compute = &cubemap_comp,
        .constants = {f->kernel.threads.width, f->kernel.threads.height, f->shape,
                      (uint32_t)f->parameters.taps, (uint32_t)f->parameters.flags},
    };
    sb_pass_dispatch(pass, &shader, f->groups, SB_BLOB(f->parameters));
}

static double turns(double degrees)
{
    return remainder(degrees, 360) / 360;
}

static void set_rotation(struct sb_cube_parameters *p, sb_rotation rotation)
{
    const double yaw = 2 * SB_PI * turns(rotation.yaw_degrees);
    const double pitch = 2 * SB_PI * turns(rotation.pitch_degrees);
    const double roll = 2 * SB_PI * turns(rotation.roll_degrees);
    const double cy = cos(yaw), sy = sin(yaw), cp = cos(pitch), sp = sin(pitch);
    const double cr = cos(roll), sr = sin(roll);
    const double yaw_pitch_roll[3][3] = {
        {cy * cr + sy * sp * sr, cy * sr - sy * sp * cr, sy * cp},
        {-cp * sr, cp * cr, sp},
        {cy * sp * sr - sy * cr, -sy * sr - cy * sp * cr, cy * cp},
    };
    for (int i = 0; i < 9; i++) {
        // A right angle's cosine must be exactly 0, or a pole would get a random longitude.
        const double entry = yaw_pitch_roll[i / 3][i % 3];
        p->rotation[i] = fabs(entry) < 1e-12 ? 0 : (float)entry;
    }
    p->yaw_turns = (float)turns(rotation.yaw_degrees);
}

static int choose_flags(const sb_cubemap_job *job)
{
    const sb_filter filter = job->cube.filter;
    if (filter == SB_FILTER_NEAREST)
        return 0;
    int flags = job->alpha == SB_ALPHA_STRAIGHT ? SB_FLAG_BY_HAND | SB_FLAG_WEIGH_ALPHA : 0;
    if (filter == SB_FILTER_BICUBIC ||
        (filter == SB_FILTER_BILINEAR && job->cube.format == SB_PIXEL_RGBA32F))
        flags |= SB_FLAG_BY_HAND;
    if (filter == SB_FILTER_AREA && !job->linear) {
        // The texture unit can decode sRGB, but only from 8 bits.
        const VkFormat format = sb_resource_describe(job->panorama)->format;
        flags |= SB_FLAG_ENCODE;
        if (flags & SB_FLAG_BY_HAND || format != VK_FORMAT_R8G8B8A8_UNORM)
            flags |= SB_FLAG_BY_HAND | SB_FLAG_DECODE;
    }
    return flags;
}

static uint32_t choose_shape(const sb_cubemap_job *job, int flags)
{
    if (flags || job->cube.filter > SB_FILTER_NEAREST || job->cube.format == SB_PIXEL_RGBA32F)
        return SB_SHAPE_GENERAL;
    const bool upright =
        turns(job->rotation.pitch_degrees) == 0 && turns(job->rotation.roll_degrees) == 0;
    return upright ? SB_SHAPE_UPRIGHT : SB_SHAPE_TILTED;
}

static fill plan_fill(const sb_cubemap_job *job)
{
    const sb_cube *cube = &job->cube;
    const VkExtent3D panorama = sb_resource_extent(job->panorama, 0);
    const uint32_t size = cube->size << cube->first_mip;
    // sRGB pictures have no sun, and their wider taps need only half the density.
    const uint32_t area_taps =
        SB_DIVIDE_UP(sb_area_taps(panorama.width, size), job->linear ? 1U : 2U);
    fill f = {.parameters = {
                  .size = (int)size,
                  .inverse_size = 1.0F / (float)size,
                  .panorama_width = (int)panorama.width,
                  .panorama_height = (int)panorama.height,
                  .taps = cube->filter == SB_FILTER_AREA      ? SB_TAPS_AREA
                          : cube->filter == SB_FILTER_BICUBIC ? SB_TAPS_BICUBIC
                                                              : SB_TAPS_BILINEAR,
                  .flags = choose_flags(job),
                  .area_taps = (int)area_taps,
                  .largest = !job->linear || cube->format == SB_PIXEL_RGBA8 ? 1
                             : cube->format == SB_PIXEL_RGBA16F             ? 65504
                                                                            : FLT_MAX,
              }};
    set_rotation(&f.parameters, job->rotation);

    f.shape = choose_shape(job, f.parameters.flags);
    const uint32_t format = cube->format == SB_PIXEL_RGBA8     ? 0
                            : cube->format == SB_PIXEL_RGBA16F ? 1
                                                               : 2;
    f.kernel = sb_cubemap_kernel(2 * f.shape + format);
    if (job->group.width)
        f.kernel.threads = (VkExtent3D){job->group.width, job->group.height, 1};
    f.groups = sb_cubemap_blocks(2 * f.shape + format, size, f.kernel.threads);
    return f;
}

void sb_add_cubemap(sb_graph *graph, const sb_cubemap_job *job)
{
    const fill f = plan_fill(job);
    const bool by_hand = f.parameters.flags & SB_FLAG_BY_HAND;
    const sb_pass_desc pass = {
        .name = "cubemap",
        .executor = job->path == SB_PATH_CUDA ? SB_CUDA : SB_VULKAN,
        .uses =
            {
                {job->panorama, SB_ACCESS_SAMPLED, .wrap_u = true,
                 .nearest = by_hand || job->cube.filter == SB_FILTER_NEAREST,
                 .srgb = !by_hand && f.parameters.flags & SB_FLAG_ENCODE},
                {job->cube.image, SB_ACCESS_STORAGE_WRITE},
            },
        .run = job->path == SB_PATH_GLSL ? dispatch_shader : launch_kernel,
        .data = SB_BLOB(f),
    };
    sb_graph_add_pass(graph, &pass);
    sb_add_mips(graph, job->cube.image, job->linear, job->alpha);
}
