#include "passes/cubemap.h"

#include "passes/mips.h"

extern const sb_blob cubemap_comp;

const char *const sb_path_names[] = {"cuda", "glsl", "inline", NULL};

// For columns, within 1% of the fastest in both APIs and both formats: see skybridge bench.
static const VkExtent3D column_group = {16, 8, 1}, general_group = {16, 16, 1};

// By shape, then by RGBA8, RGBA16F and RGBA32F, which only the general shape has.
static const char *const kernel_names[SB_CUBEMAP_KERNEL_COUNT] = {
    "cubemap_upright_rgba8",   "cubemap_upright_rgba16f", "cubemap_tilted_rgba8",
    "cubemap_tilted_rgba16f",  "cubemap_general_rgba8",   "cubemap_general_rgba16f",
    "cubemap_general_rgba32f",
};

static bool fills_columns(uint32_t kernel_index)
{
    return kernel_index / 2 < SB_SHAPE_GENERAL;
}

sb_kernel sb_cubemap_kernel(uint32_t index)
{
    return (sb_kernel){&cubemap_cu, kernel_names[index],
                       fills_columns(index) ? column_group : general_group};
}

VkExtent3D sb_cubemap_blocks(uint32_t index, uint32_t face_size, VkExtent3D threads)
{
    if (fills_columns(index))
        threads.height *= SB_COLUMN_TEXELS;
    VkExtent3D blocks = sb_groups_for(face_size, face_size, threads);
    blocks.depth = 6;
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

static uint32_t choose_shape(const sb_cubemap_job *job, const struct sb_cube_parameters *p)
{
    if (p->flags & (SB_FLAG_BY_HAND | SB_FLAG_FROM_CUBE) || p->taps != SB_TAPS_BILINEAR ||
        job->cube.format == SB_PIXEL_RGBA32F)
        return SB_SHAPE_GENERAL;
    const sb_rotation tilt = {0, job->rotation.pitch_degrees, job->rotation.roll_degrees};
    return sb_rotation_is_none(tilt) ? SB_SHAPE_UPRIGHT : SB_SHAPE_TILTED;
}

static fill plan_fill(const sb_cubemap_job *job, const struct sb_cube_parameters *parameters)
{
    fill f = {*parameters, choose_shape(job, parameters)};
    if (f.shape != SB_SHAPE_GENERAL)
        f.parameters.flags = 0; // these shapes store what the texture unit gives
    const uint32_t format = job->cube.format == SB_PIXEL_RGBA8     ? 0
                            : job->cube.format == SB_PIXEL_RGBA16F ? 1
                                                                   : 2;
    f.kernel = sb_cubemap_kernel(2 * f.shape + format);
    if (job->group.width)
        f.kernel.threads = (VkExtent3D){job->group.width, job->group.height, 1};
    f.groups =
        sb_cubemap_blocks(2 * f.shape + format, (uint32_t)parameters->size, f.kernel.threads);
    return f;
}

void sb_add_cubemap(sb_graph *graph, const sb_cubemap_job *job)
{
    const uint32_t size = job->cube.size << job->cube.first_mip;
    const sb_sampling sampling = sb_sampling_plan(&(sb_sampling_desc){
        .source = job->panorama,
        .from_cube = job->from_cube,
        .rim = job->rim,
        .shrunk = job->shrunk,
        .result = {size, size, job->cube.format, job->alpha, job->linear},
        .filter = job->cube.filter,
        .rotation = job->rotation,
    });
    const fill f = plan_fill(job, &sampling.parameters);
    const sb_pass_desc pass = {
        .name = "cubemap",
        .executor = job->path == SB_PATH_CUDA ? SB_CUDA : SB_VULKAN,
        .uses = {sampling.use, {job->cube.image, SB_ACCESS_STORAGE_WRITE}},
        .run = job->path == SB_PATH_GLSL ? dispatch_shader : launch_kernel,
        .data = SB_BLOB(f),
    };
    sb_graph_add_pass(graph, &pass);
    sb_add_mips(graph, job->cube.image, job->linear, job->alpha);
}
