#include "python/native/painter.h"

#include <math.h>
#include <string.h>

#include "passes/cubemap.h"
#include "passes/tonemap.h"
#include "passes/transfer.h"

extern const sb_blob fit_comp;

void sb_painter_destroy(sb_painter *painter)
{
    sb_resource_destroy(painter->staging);
    sb_resource_destroy(painter->shared);
    sb_resource_destroy(painter->source);
    sb_cube_destroy(&painter->cube);
    sb_resource_destroy(painter->scene);
    sb_resource_destroy(painter->picture);
    *painter = (sb_painter){0};
}

// Keeps an image of the right size, and a buffer that is large enough. Buffers grow in steps, since
// freeing one that CUDA has imported waits for all of its streams.
static bool provide(sb_graph *graph, sb_resource **resource, sb_resource_desc desc, sb_error *error)
{
    const sb_resource_desc *old = *resource ? sb_resource_describe(*resource) : NULL;
    if (old && old->width == desc.width && old->height == desc.height &&
        old->size_bytes >= desc.size_bytes)
        return true;
    if (old)
        desc.size_bytes = SB_MAX(desc.size_bytes, old->size_bytes / 2 * 3);
    sb_resource_destroy(*resource);
    *resource = sb_resource_create(graph, &desc, error);
    return *resource;
}

static void copy_letter(sb_pass *pass, const void *data)
{
    const sb_letter *letter = data;
    sb_error error;
    if (!sb_array_stream_copy((sb_array_stream){letter->device, sb_pass_stream(pass)},
                              sb_pass_binding(pass, 0).cuda->pointer, letter->pixels,
                              sb_letter_bytes(letter), &error))
        sb_pass_fail(pass, error.status, "%s", error.message);
}

static sb_resource *receive_on_gpu(sb_painter *p, const sb_letter *letter, sb_error *error)
{
    const sb_resource_desc desc = {"letter", .size_bytes = sb_letter_bytes(letter), .shared = true};
    if (!provide(p->graph, &p->shared, desc, error))
        return NULL;
    sb_graph_add_pass(p->graph, &(sb_pass_desc){.name = "receive",
                                                .executor = SB_CUDA,
                                                .uses = {{p->shared, SB_ACCESS_COPY_WRITE}},
                                                .run = copy_letter,
                                                .data = SB_BLOB(*letter)});
    return p->shared;
}

// Also for pixels on a GPU that is not Vulkan's.
static sb_resource *receive_by_host(sb_painter *p, const sb_letter *letter, sb_error *error)
{
    const size_t size_bytes = sb_letter_bytes(letter);
    const sb_resource_desc desc = {"letter", .size_bytes = size_bytes, .host_visible = true};
    if (!provide(p->graph, &p->staging, desc, error))
        return NULL;
    void *mapped = sb_resource_mapped(p->staging, 0);
    if (letter->device == SB_ON_HOST)
        memcpy(mapped, letter->pixels, size_bytes);
    else if (!sb_device_copy_to_host(letter->device, mapped, letter->pixels, size_bytes, error))
        return NULL;
    return p->staging;
}

static bool provide_cube(sb_painter *p, const sb_letter *letter, sb_error *error)
{
    // By its width alone, as in to_cube: a tall strip would ask for gigabytes.
    const uint32_t size = SB_MIN(sb_natural_face_size(letter->size.width, false),
                                 sb_cube_max_size(p->graph, SB_PIXEL_RGBA8));
    if (!letter->is_sky || p->cube.size != size)
        sb_cube_destroy(&p->cube);
    return !letter->is_sky || p->cube.image ||
           sb_cube_init(&p->cube, p->graph, &(sb_cube_desc){size, SB_PIXEL_RGBA8, .mips = true},
                        error);
}

bool sb_painter_receive(sb_painter *painter, const sb_letter *letter, sb_error *error)
{
    const sb_resource_desc source = {"source", VK_FORMAT_R8G8B8A8_UNORM, letter->size.width,
                                     letter->size.height, .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
    if (!provide(painter->graph, &painter->source, source, error) ||
        !provide_cube(painter, letter, error))
        return false;
    const sb_bridge_desc *bridge = sb_bridge_describe(sb_graph_bridge(painter->graph));
    const bool on_our_gpu =
        letter->device != SB_ON_HOST && sb_device_has_context(letter->device, bridge->cuda_context);
    sb_resource *buffer = (on_our_gpu ? receive_on_gpu : receive_by_host)(painter, letter, error);
    if (buffer)
        sb_add_upload(painter->graph, buffer, painter->source, 0, letter->size.height);
    return buffer;
}

static bool add_sky(sb_painter *p, VkExtent2D size, const sb_camera *camera, sb_error *error)
{
    const sb_resource_desc scene = {"scene", VK_FORMAT_R16G16B16A16_SFLOAT, size.width, size.height,
                                    .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                             VK_IMAGE_USAGE_SAMPLED_BIT};
    if (!provide(p->graph, &p->scene, scene, error))
        return false;
    const bool use_mips = sb_camera_needs_mips(camera, p->cube.size, size.width);
    const sb_view_rays rays = sb_camera_rays(camera, sb_resource_extent(p->scene, 0));
    sb_add_cubemap(p->graph, &(sb_cubemap_job){SB_PATH_GLSL, p->source, p->cube});
    sb_add_skybox(p->graph, &(sb_skybox_job){p->cube, use_mips, rays, p->scene});
    sb_add_tonemap(p->graph, &(sb_tonemap_job){p->scene, p->picture, .curve = SB_TONE_NONE});
    return true;
}

static void dispatch_fit(sb_pass *pass, const void *data)
{
    (void)data;
    const VkExtent3D from = sb_resource_extent(sb_pass_binding(pass, 0).use->resource, 0);
    const VkExtent3D to = sb_resource_extent(sb_pass_binding(pass, 1).use->resource, 0);
    const double scale = fmin((double)to.width / from.width, (double)to.height / from.height);
    const uint32_t width = (uint32_t)fmax(round(from.width * scale), 1);
    const uint32_t height = (uint32_t)fmax(round(from.height * scale), 1);
    const uint32_t place[] = {(to.width - width) / 2, (to.height - height) / 2, width, height};
    sb_pass_dispatch(pass, &(sb_shader){.compute = &fit_comp},
                     sb_groups_for(to.width, to.height, (VkExtent3D){16, 8}), SB_BLOB(place));
}

bool sb_painter_paint(sb_painter *painter, VkExtent2D size, const sb_camera *camera,
                      sb_error *error)
{
    const sb_letter black = {.size = {1, 1}, .device = SB_ON_HOST, .pixels = (uint8_t[4]){0}};
    const sb_resource_desc picture = {"picture", VK_FORMAT_R8G8B8A8_UNORM, size.width, size.height,
                                      .usage = VK_IMAGE_USAGE_STORAGE_BIT};
    if ((!painter->source && !sb_painter_receive(painter, &black, error)) ||
        !provide(painter->graph, &painter->picture, picture, error))
        return false;
    sb_graph_keep(painter->graph, painter->picture);
    if (painter->cube.image)
        return add_sky(painter, size, camera, error);
    const sb_pass_desc fit = {
        .name = "fit",
        .uses = {{painter->source, SB_ACCESS_SAMPLED, .nearest = true},
                 {painter->picture, SB_ACCESS_STORAGE_WRITE}},
        .run = dispatch_fit,
    };
    sb_graph_add_pass(painter->graph, &fit);
    return true;
}
