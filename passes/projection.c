#include "passes/projection.h"

#include <math.h>

extern const sb_blob picture_comp, shrink_comp;
extern const sb_cuda_code picture_cu;

enum {
    // A smaller cube is made from the mips of one this large, which keeps its light exactly.
    LEAST_SHRUNK_FOR_FACE = 64,
    // Each way. With more, shrink.comp would pass lavapipe's limit on loops.
    MOST_PIXELS_SUMMED = 128,
};

static double half_width(const sb_projection_desc *desc)
{
    return desc->surface == SB_SURFACE_VIEW ? tan(desc->fov_degrees * SB_PI / 360) : 1;
}

sb_filter sb_projection_choose_filter(const sb_projection_desc *desc)
{
    // Both as the size of a face. Bilinear taps skip pixels when shrinking. Even at the same size
    // they weigh pixels unevenly, which a photograph forgives and a sun of a few pixels does not.
    const uint32_t detail =
        sb_source_detail(desc->source.width, desc->source.height, desc->from_cube);
    const uint32_t has = sb_natural_face_size(detail, false);
    const int64_t keeps = desc->surface == SB_SURFACE_PANORAMA
                              ? SB_MIN(desc->width, 2 * desc->height) / 4
                              : llround(desc->width / half_width(desc));
    return keeps < has || (keeps == has && desc->source.linear) ? SB_FILTER_AREA
                                                                : SB_FILTER_BILINEAR;
}

// The angle across the result's largest texel, but less in a wide view, whose edges need more
// detail than its middle.
static double texel_radians(const sb_projection_desc *desc)
{
    if (desc->surface == SB_SURFACE_PANORAMA)
        return 2 * SB_PI / SB_MAX(desc->width, 2 * desc->height);
    if (desc->surface == SB_SURFACE_CUBE)
        return 2.0 / SB_MAX(desc->width, LEAST_SHRUNK_FOR_FACE);
    const double side = 2 * half_width(desc) / desc->width;
    const double to_corner = hypot(desc->width, desc->height) * side / 2;
    return side / SB_CLAMP((1 + to_corner * to_corner) / 3, 1, 3);
}

// Leaves at least 2.5 pixels across a texel, so that the texel's own outline decides how sharp the
// result is. sRGB pictures take taps so wide that halving them costs little more. The factor is
// even, which cancels a checker.
static uint32_t shrink(const sb_projection_desc *desc, uint32_t pixels, double span_radians)
{
    const double across_texel = texel_radians(desc) * pixels / span_radians;
    const uint32_t least = !desc->source.linear && across_texel >= 2.5 ? 2 : 1;
    const uint32_t factor = 2 * (uint32_t)fmin(across_texel / 5, MOST_PIXELS_SUMMED / 2.0);
    return SB_DIVIDE_UP(pixels, SB_MAX(factor, least));
}

static VkExtent2D size_to_sample(const sb_projection_desc *desc)
{
    const sb_image *source = &desc->source;
    if (desc->filter != SB_FILTER_AREA)
        return (VkExtent2D){source->width, source->height};
    if (!desc->from_cube)
        return (VkExtent2D){shrink(desc, source->width, 2 * SB_PI),
                            shrink(desc, source->height, SB_PI)};
    const uint32_t face = shrink(desc, source->width / 3, 2);
    return (VkExtent2D){3 * face, 2 * face};
}

static sb_resource *create_image(sb_graph *graph, const char *name, sb_pixel_format format,
                                 VkExtent2D size, sb_error *error)
{
    const sb_resource_desc desc = {
        .name = name,
        .format = sb_vk_format(format),
        .width = size.width,
        .height = size.height,
        .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
        .shared = true,
    };
    return sb_resource_create(graph, &desc, error);
}

static bool shrinks_to_halves(const sb_projection_desc *desc)
{
    return desc->source.format == SB_PIXEL_RGBA8 || desc->source.format == SB_PIXEL_RGBA16F;
}

bool sb_projection_init(sb_projection *projection, sb_graph *graph, const sb_projection_desc *desc,
                        sb_error *error)
{
    *projection = (sb_projection){*desc};
    const VkExtent2D sampled = size_to_sample(desc);
    if (sampled.width != desc->source.width || sampled.height != desc->source.height) {
        const sb_pixel_format format =
            shrinks_to_halves(desc) ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA32F;
        projection->shrunk = create_image(graph, "shrunk", format, sampled, error);
        if (!projection->shrunk)
            return false;
    }
    if (desc->surface != SB_SURFACE_CUBE) {
        projection->picture = create_image(graph, "picture", desc->format,
                                           (VkExtent2D){desc->width, desc->height}, error);
        return projection->picture;
    }
    const sb_cube_desc cube = {
        .size = desc->width,
        .format = desc->format,
        .mips = desc->mips,
        .filter = desc->filter,
        .panorama_width = sb_source_detail(sampled.width, sampled.height, desc->from_cube),
    };
    return sb_cube_init(&projection->cube, graph, &cube, error);
}

void sb_projection_destroy(sb_projection *projection)
{
    sb_cube_destroy(&projection->cube);
    sb_resource_destroy(projection->picture);
    sb_resource_destroy(projection->shrunk);
    *projection = (sb_projection){0};
}

typedef struct shrinking {
    VkExtent2D sizes[2]; // from and to
    uint32_t flags;
    bool halves_by_sampler; // one bilinear tap is the mean of four pixels, and is quicker
} shrinking;

static void dispatch_shrink(sb_pass *pass, const void *data)
{
    const shrinking *s = data;
    sb_pass_dispatch(
        pass, &(sb_shader){.compute = &shrink_comp, .constants = {s->flags, s->halves_by_sampler}},
        sb_groups_for(s->sizes[1].width, s->sizes[1].height, (VkExtent3D){32, 8}),
        SB_BLOB(s->sizes));
}

static void add_shrink(sb_graph *graph, const sb_projection *projection,
                       const sb_projection_job *job)
{
    const sb_projection_desc *desc = &projection->desc;
    const sb_image *source = &desc->source;
    const VkExtent3D to = sb_resource_extent(projection->shrunk, 0);
    const bool unit_decodes = !source->linear && source->format == SB_PIXEL_RGBA8;
    const shrinking s = {
        {{source->width, source->height}, {to.width, to.height}},
        (source->linear ? SB_FLAG_HDR
         : unit_decodes ? 0U
                        : SB_FLAG_DECODE) |
            (job->alpha == SB_ALPHA_STRAIGHT ? SB_FLAG_WEIGH_ALPHA : 0U) |
            (desc->from_cube ? SB_FLAG_FROM_CUBE : 0U) |
            (shrinks_to_halves(desc) ? SB_FLAG_HALVES : 0U),
        unit_decodes && job->alpha != SB_ALPHA_STRAIGHT && source->width == 2 * to.width &&
            source->height == 2 * to.height,
    };
    const sb_pass_desc pass = {
        .name = "shrink",
        .uses = {{job->source, SB_ACCESS_SAMPLED, .srgb = unit_decodes},
                 {projection->shrunk, SB_ACCESS_STORAGE_WRITE}},
        .run = dispatch_shrink,
        .data = SB_BLOB(s),
    };
    sb_graph_add_pass(graph, &pass);
}

static const sb_kernel picture_kernel = {&picture_cu, "picture", {16, 16, 1}};

static VkExtent3D picture_groups(const struct sb_cube_parameters *p)
{
    return sb_groups_for((uint32_t)p->size, (uint32_t)p->height, picture_kernel.threads);
}

static void launch_picture(sb_pass *pass, const void *data)
{
    const struct sb_cube_parameters *p = data;
    sb_pass_launch(pass, &picture_kernel, picture_groups(p), SB_BLOB(*p));
}

static void dispatch_picture(sb_pass *pass, const void *data)
{
    const struct sb_cube_parameters *p = data;
    const sb_shader shader = {.compute = &picture_comp,
                              .constants = {(uint32_t)p->taps, (uint32_t)p->flags}};
    sb_pass_dispatch(pass, &shader, picture_groups(p), SB_BLOB(*p));
}

static void add_picture(sb_graph *graph, const sb_projection *projection,
                        const sb_projection_job *job, sb_resource *source)
{
    const sb_projection_desc *desc = &projection->desc;
    const sb_sampling sampling = sb_sampling_plan(&(sb_sampling_desc){
        .source = source,
        .from_cube = desc->from_cube,
        .rim = job->rim,
        .shrunk = projection->shrunk,
        .surface = desc->surface,
        .result = {desc->width, desc->height, desc->format, job->alpha, desc->source.linear},
        .filter = desc->filter,
        .rotation = job->rotation,
        .look = job->look,
        .fov_degrees = desc->fov_degrees,
    });
    const sb_pass_desc pass = {
        .name = desc->surface == SB_SURFACE_VIEW ? "flat view" : "unwrap",
        .executor = job->path == SB_PATH_CUDA ? SB_CUDA : SB_VULKAN,
        .uses = {sampling.use, {projection->picture, SB_ACCESS_STORAGE_WRITE}},
        .run = job->path == SB_PATH_GLSL ? dispatch_picture : launch_picture,
        .data = SB_BLOB(sampling.parameters),
    };
    sb_graph_add_pass(graph, &pass);
}

void sb_add_projection(sb_graph *graph, const sb_projection *projection,
                       const sb_projection_job *job)
{
    if (projection->shrunk && !job->same_source)
        add_shrink(graph, projection, job);
    sb_resource *source = projection->shrunk ? projection->shrunk : job->source;
    if (projection->picture) {
        add_picture(graph, projection, job, source);
        return;
    }
    sb_add_cubemap(graph, &(sb_cubemap_job){
                              .path = job->path,
                              .panorama = source,
                              .cube = projection->cube,
                              .rotation = job->rotation,
                              .linear = projection->desc.source.linear,
                              .alpha = job->alpha,
                              .from_cube = projection->desc.from_cube,
                              .rim = job->rim,
                              .shrunk = projection->shrunk,
                          });
}
