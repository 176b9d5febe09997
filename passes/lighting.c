#include "passes/lighting.h"

#include <float.h>
#include <math.h>

#include "image/pixel.h"
#include "shaders/cube_parameters.h"
#include "shaders/light_parameters.h"

extern const sb_blob light_tree_comp, light_mirror_comp, light_filter_comp, light_harmonics_comp,
    light_brdf_comp;
extern const sb_cuda_code lighting_cu;

enum {
    MAX_TREE_DEPTH = 6,  // 512 cells across, in 67 MB
    HARMONICS_DEPTH = 3, // 64
    TEXELS_A_LEAF = 8,   // across; with fewer, a sun is moved to the middle of too large a texel
    CELL_BYTES = 8 * sizeof(float),
};

typedef struct program {
    const char *name;
    const sb_blob *shader;
    sb_kernel kernel;
} program;

static const program tree_program = {
    "light tree", &light_tree_comp, {&lighting_cu, "light_tree", {64, 1, 1}}};
static const program mirror_program = {
    "mirror level", &light_mirror_comp, {&lighting_cu, "light_mirror", {8, 8, 1}}};
static const program filter_program = {
    "rough levels", &light_filter_comp, {&lighting_cu, "light_filter", {SB_FILTER_THREADS, 1, 1}}};
static const program harmonics_program = {
    "harmonics",
    &light_harmonics_comp,
    {&lighting_cu, "light_harmonics", {SB_HARMONIC_COUNT, 1, 1}}};
static const program brdf_program = {
    "brdf", &light_brdf_comp, {&lighting_cu, "light_brdf", {8, 8, 1}}};

double sb_level_roughness(sb_roughness_map map, uint32_t level, uint32_t level_count)
{
    const double along = level ? (double)level / (level_count - 1) : 0;
    // Filament reads roughness r at r (2 - r) of the way along.
    return map == SB_ROUGHNESS_FILAMENT ? 1 - sqrt(1 - along) : along;
}

// Irradiance is the roughest level: at alpha = 1, GGX's weight is n.l alone.
static double level_alpha(const sb_light_desc *desc, uint32_t level)
{
    const double roughness = sb_level_roughness(desc->map, level, desc->level_count);
    return desc->kind == SB_LIGHT_SPECULAR ? roughness * roughness : 1;
}

// A quarter of the lobe's width, which is 2 alpha. A wide lobe needs cells that follow its horizon,
// and most of all for irradiance, where a sun's terminator is plain to see.
static double finest_cell(const sb_light_desc *desc, uint32_t level)
{
    const double alpha = level_alpha(desc, level);
    return desc->kind == SB_LIGHT_IRRADIANCE ? 0.04 : fmin(alpha / 2, alpha < 0.5 ? 0.1 : 0.125);
}

static uint32_t first_rough_level(const sb_light_desc *desc)
{
    return desc->kind == SB_LIGHT_SPECULAR ? 1 : 0;
}

// As deep as the sharpest level will go.
static uint32_t choose_tree_depth(const sb_light_desc *desc)
{
    if (desc->kind == SB_LIGHT_HARMONICS)
        return HARMONICS_DEPTH;
    const double side = finest_cell(desc, first_rough_level(desc));
    uint32_t depth = 0;
    while (depth < MAX_TREE_DEPTH && 2.0 / (SB_TREE_ROOT_GRID << depth) > side)
        depth++;
    return depth;
}

static bool create_resources(sb_light *light, sb_graph *graph, sb_error *error)
{
    static const char *const names[] = {"specular", "irradiance", "harmonics", "brdf"};
    const sb_light_desc *desc = &light->desc;
    sb_resource_desc image = {
        .name = names[desc->kind],
        .format = sb_vk_format(desc->format),
        .width = desc->size,
        .height = desc->kind == SB_LIGHT_HARMONICS ? 1 : desc->size,
        .mip_count = desc->level_count,
        .cube = desc->kind <= SB_LIGHT_IRRADIANCE,
        .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
        .shared = true,
    };
    light->image = sb_resource_create(graph, &image, error);
    const uint32_t rough_count = desc->level_count - first_rough_level(desc);
    if (!light->image || desc->kind == SB_LIGHT_BRDF || rough_count == 0)
        return light->image;

    light->tree_depth = choose_tree_depth(desc);
    const sb_resource_desc tree = {
        .name = "light tree",
        .size_bytes = (size_t)SB_TREE_START(light->tree_depth + 1) * CELL_BYTES,
        .shared = true,
    };
    light->tree = sb_resource_create(graph, &tree, error);
    if (!light->tree || !image.cube || rough_count % SB_FILTER_LEVELS == 0)
        return light->tree;

    image.name = "spare levels";
    image.mip_count = SB_FILTER_LEVELS;
    image.width = image.height = 1U << (SB_FILTER_LEVELS - 1);
    light->spare = sb_resource_create(graph, &image, error);
    return light->spare;
}

bool sb_light_init(sb_light *light, sb_graph *graph, const sb_light_desc *desc, sb_error *error)
{
    *light = (sb_light){.desc = *desc};
    if (desc->kind != SB_LIGHT_SPECULAR)
        light->desc.level_count = 1;
    if (desc->kind == SB_LIGHT_HARMONICS) {
        light->desc.size = SB_HARMONIC_COUNT;
        light->desc.format = SB_PIXEL_RGBA32F;
    }
    if (create_resources(light, graph, error))
        return true;
    sb_light_destroy(light);
    return false;
}

void sb_light_destroy(sb_light *light)
{
    sb_resource_destroy(light->image);
    sb_resource_destroy(light->tree);
    sb_resource_destroy(light->spare);
    *light = (sb_light){0};
}

typedef struct step {
    const program *program;
    VkExtent3D groups;
    struct sb_light_parameters parameters;
} step;

static void launch_kernel(sb_pass *pass, const void *data)
{
    const step *s = data;
    sb_pass_launch(pass, &s->program->kernel, s->groups, SB_BLOB(s->parameters));
}

static void dispatch_shader(sb_pass *pass, const void *data)
{
    const step *s = data;
    sb_pass_dispatch(pass, &(sb_shader){.compute = s->program->shader}, s->groups,
                     SB_BLOB(s->parameters));
}

static step begin_step(const sb_light_job *job, const program *code)
{
    const sb_light_desc *desc = &job->light->desc;
    const struct sb_light_parameters parameters = {
        .source_flags = (job->linear ? 0 : SB_FLAG_DECODE) |
                        (job->alpha == SB_ALPHA_STRAIGHT ? SB_FLAG_WEIGH_ALPHA : 0),
        .depth = (int)job->light->tree_depth,
        .target_flags = (desc->srgb ? SB_FLAG_ENCODE : 0) |
                        (desc->format == SB_PIXEL_RGBA16F ? SB_FLAG_HALVES : 0),
        .texel_bytes = (int)sb_pixel_bytes(desc->format),
        .largest = desc->format == SB_PIXEL_RGBA8     ? 1
                   : desc->format == SB_PIXEL_RGBA16F ? SB_HALF_MAX
                                                      : FLT_MAX,
        .sizes = {(int)desc->size},
    };
    return (step){code, {1, 1, 1}, parameters};
}

// `pass` has its uses and nothing else.
static void add_step(sb_graph *graph, const sb_light_job *job, const step *s, sb_pass_desc *pass)
{
    pass->name = s->program->name;
    pass->executor = job->path == SB_PATH_CUDA ? SB_CUDA : SB_VULKAN;
    pass->run = job->path == SB_PATH_GLSL ? dispatch_shader : launch_kernel;
    pass->data = SB_BLOB(*s);
    sb_graph_add_pass(graph, pass);
}

// The sky's smallest mip that is `wanted` across, or else its largest.
static sb_use read_sky(const sb_cube *sky, uint32_t wanted, step *s)
{
    uint32_t mip = 0;
    while (mip + 1 < sky->mip_count && sky->size >> (mip + 1) >= wanted)
        mip++;
    s->parameters.source_size = (int)(sky->size >> mip);
    return (sb_use){.resource = sky->image,
                    .access = SB_ACCESS_SAMPLED,
                    .first_mip = sky->first_mip + mip,
                    .nearest = true};
}

static void add_mirror(sb_graph *graph, const sb_light_job *job)
{
    const uint32_t size = job->light->desc.size;
    step s = begin_step(job, &mirror_program);
    s.groups = sb_groups_for(size, size, mirror_program.kernel.threads);
    s.groups.depth = 6;
    sb_pass_desc pass = {
        .uses = {read_sky(&job->sky, size, &s), {job->light->image, SB_ACCESS_STORAGE_WRITE}}};
    add_step(graph, job, &s, &pass);
}

static void add_tree(sb_graph *graph, const sb_light_job *job)
{
    step s = begin_step(job, &tree_program);
    const uint32_t leaves_across = (uint32_t)SB_TREE_ROOT_GRID << job->light->tree_depth;
    sb_pass_desc pass = {.uses = {read_sky(&job->sky, TEXELS_A_LEAF * leaves_across, &s),
                                  {job->light->tree, SB_ACCESS_STORAGE_READ_WRITE}}};
    for (; s.parameters.depth >= 0; s.parameters.depth -= SB_TREE_DEPTHS_A_PASS) {
        s.groups.width = 6U << 2 * s.parameters.depth;
        add_step(graph, job, &s, &pass);
        s.parameters.source_size = 0;
    }
}

// A small level cannot fill a GPU, and takes as long as a large one. So several share a pass.
static void add_rough_levels(sb_graph *graph, const sb_light_job *job, uint32_t first_level)
{
    const sb_light *light = job->light;
    step s = begin_step(job, &filter_program);
    sb_pass_desc pass = {.uses = {{light->tree, SB_ACCESS_STORAGE_READ}}};
    uint32_t tiles = 0;
    for (uint32_t i = 0; i < SB_FILTER_LEVELS; i++) {
        const uint32_t level = first_level + i, size = light->desc.size >> level;
        if (level >= light->desc.level_count) {
            pass.uses[1 + i] = (sb_use){light->spare, SB_ACCESS_STORAGE_WRITE, i};
            continue;
        }
        pass.uses[1 + i] = (sb_use){light->image, SB_ACCESS_STORAGE_WRITE, level};
        s.parameters.sizes[i] = (int)size;
        s.parameters.alphas[i] = (float)level_alpha(&light->desc, level);
        s.parameters.finest[i] = (float)finest_cell(&light->desc, level);
        tiles += SB_DIVIDE_UP(size, SB_FILTER_TILE) * SB_DIVIDE_UP(size, SB_FILTER_TILE);
    }
    s.groups = (VkExtent3D){SB_MIN(tiles, SB_FILTER_TILES_A_ROW),
                            SB_DIVIDE_UP(tiles, SB_FILTER_TILES_A_ROW), 6};
    add_step(graph, job, &s, &pass);
}

static void add_harmonics(sb_graph *graph, const sb_light_job *job)
{
    const step s = begin_step(job, &harmonics_program);
    sb_pass_desc pass = {.uses = {{job->light->tree, SB_ACCESS_STORAGE_READ},
                                  {job->light->image, SB_ACCESS_STORAGE_WRITE}}};
    add_step(graph, job, &s, &pass);
}

static void add_brdf(sb_graph *graph, const sb_light_job *job)
{
    const uint32_t size = job->light->desc.size;
    step s = begin_step(job, &brdf_program);
    s.groups = sb_groups_for(size, size, brdf_program.kernel.threads);
    sb_pass_desc pass = {.uses = {{job->light->image, SB_ACCESS_STORAGE_WRITE}}};
    add_step(graph, job, &s, &pass);
}

void sb_add_light(sb_graph *graph, const sb_light_job *job)
{
    const sb_light_desc *desc = &job->light->desc;
    if (desc->kind == SB_LIGHT_SPECULAR)
        add_mirror(graph, job);
    if (job->light->tree)
        add_tree(graph, job);
    if (desc->kind == SB_LIGHT_BRDF)
        add_brdf(graph, job);
    else if (desc->kind == SB_LIGHT_HARMONICS)
        add_harmonics(graph, job);
    else
        for (uint32_t level = first_rough_level(desc); level < desc->level_count;
             level += SB_FILTER_LEVELS)
            add_rough_levels(graph, job, level);
}
