#include "passes/planes.h"

#include <math.h>
#include <string.h>

#include "passes/mips.h"
#include "passes/transfer.h"
#include "shaders/planes_parameters.h"

extern const sb_blob planes_cube_comp, planes_panorama_comp;
extern const sb_cuda_code planes_cu;

enum {
    COPY_BYTES = 16, // by each thread
    COPY_THREADS = 256
};

static const VkExtent3D group = {16, 16, 1};

static size_t round_up(size_t size_bytes)
{
    return SB_DIVIDE_UP(size_bytes, COPY_BYTES) * COPY_BYTES;
}

// Whether a component lies within the plane of the one before it.
static bool shares_plane(const sb_planes *p, int component)
{
    return component > 0 && (p->grey || (component == 2 && p->interleaved));
}

// NVDEC's planes lie in one allocation, and keep their places. The host's are put end to end.
static void lay_out(sb_planes_feed *feed)
{
    const sb_planes *p = &feed->planes;
    feed->base = p->first_sample[0] - (uintptr_t)p->first_sample[0] % COPY_BYTES;
    feed->size_bytes = 0;
    for (int i = 0; i < 3; i++) {
        if (p->on_device)
            feed->offsets[i] = (size_t)(p->first_sample[i] - feed->base);
        else if (shares_plane(p, i))
            feed->offsets[i] =
                feed->offsets[i - 1] + (size_t)(p->first_sample[i] - p->first_sample[i - 1]);
        else
            feed->offsets[i] = feed->size_bytes;
        feed->size_bytes =
            SB_MAX(feed->size_bytes, round_up(feed->offsets[i] + sb_planes_span_bytes(p, i)));
    }
}

static bool fit(sb_resource **buffer, sb_graph *graph, const sb_resource_desc *desc,
                sb_error *error)
{
    if (*buffer && sb_resource_describe(*buffer)->size_bytes >= desc->size_bytes)
        return true;
    sb_resource_destroy(*buffer);
    *buffer = sb_resource_create(graph, desc, error);
    return *buffer;
}

bool sb_planes_feed_set(sb_planes_feed *feed, sb_graph *graph, const sb_planes *planes,
                        sb_coverage coverage, sb_error *error)
{
    feed->planes = *planes;
    feed->coverage = coverage;
    feed->buffered = false;
    lay_out(feed);
    if (feed->size_bytes > INT32_MAX)
        return sb_fail(error, SB_ERROR_LIMIT, "a frame of %ux%u takes more than 2 GiB",
                       planes->width, planes->height);
    const sb_resource_desc buffer = {"planes", .size_bytes = feed->size_bytes, .shared = true};
    const sb_resource_desc staging = {"planes on host", .size_bytes = feed->size_bytes,
                                      .host_visible = true, .copies = SB_FRAME_SLOTS};
    return fit(&feed->buffer, graph, &buffer, error) &&
           (planes->on_device || fit(&feed->staging, graph, &staging, error));
}

void sb_planes_feed_destroy(sb_planes_feed *feed)
{
    sb_resource_destroy(feed->buffer);
    sb_resource_destroy(feed->staging);
    *feed = (sb_planes_feed){0};
}

typedef struct device_copy {
    const void *planes;
    size_t count;
} device_copy;

static void launch_copy(sb_pass *pass, const void *data)
{
    const device_copy *copy = data;
    const sb_kernel kernel = {&planes_cu, "copy_planes", {COPY_THREADS, 1, 1}};
    sb_pass_launch(pass, &kernel, sb_groups_for((uint32_t)copy->count, 1, kernel.threads),
                   SB_BLOB(*copy));
}

static void add_copy_to_buffer(sb_graph *graph, sb_planes_feed *feed)
{
    const sb_planes *p = &feed->planes;
    if (p->on_device) {
        const device_copy copy = {feed->base, feed->size_bytes / COPY_BYTES};
        sb_graph_add_pass(graph, &(sb_pass_desc){"copy planes",
                                                 SB_CUDA,
                                                 {{feed->buffer, SB_ACCESS_STORAGE_WRITE}},
                                                 launch_copy,
                                                 SB_BLOB(copy)});
    } else {
        uint8_t *staged = sb_resource_mapped(feed->staging, sb_graph_frame(graph));
        for (int i = 0; i < (p->grey ? 1 : 3); i++)
            memcpy(staged + feed->offsets[i], p->first_sample[i], sb_planes_span_bytes(p, i));
        sb_add_buffer_copy(graph, "upload", feed->staging, feed->buffer, feed->size_bytes);
    }
    sb_graph_keep(graph, feed->buffer);
    feed->buffered = true;
}

static int layout_flags(const sb_planes *p)
{
    return (sb_planes_sample_bytes(p) == 2 ? SB_PLANES_WIDE : 0) |
           (p->interleaved ? SB_PLANES_INTERLEAVED : 0) |
           (p->halved_across ? SB_PLANES_HALVED_ACROSS : 0) |
           (p->halved_down ? SB_PLANES_HALVED_DOWN : 0) |
           (int)(p->siting_across << SB_PLANES_SITING_ACROSS_SHIFT |
                 p->siting_down << SB_PLANES_SITING_DOWN_SHIFT);
}

static int color_flags(const sb_video_color *color, VkFormat result)
{
    const int flags = (color->red_share == 0 ? SB_PLANES_RGB : 0) |
                      (color->full_range ? SB_PLANES_FULL_RANGE : 0);
    if (result != VK_FORMAT_R16G16B16A16_SFLOAT)
        return flags | (result == VK_FORMAT_R16G16B16A16_UNORM ? SB_PLANES_TO_SHORTS : 0);
    if (color->transfer == SB_TRANSFER_SDR)
        return flags | SB_PLANES_TO_HALVES | SB_PLANES_SRGB;
    return flags | SB_PLANES_TO_HALVES | (color->bt2020_primaries ? SB_PLANES_BT2020 : 0) |
           (color->transfer == SB_TRANSFER_PQ ? SB_PLANES_PQ : SB_PLANES_HLG);
}

static struct sb_planes_parameters describe(const sb_planes_feed *feed, const sb_resource *result)
{
    const sb_planes *p = &feed->planes;
    const sb_coverage coverage = feed->coverage;
    const sb_resource_desc *image = sb_resource_describe(result);
    const sb_video_levels levels = sb_video_color_levels(&p->color);
    const float unit = p->high_bits ? (float)(1U << (16 - p->color.bits)) : 1;
    const bool partial = coverage.width < 1 || coverage.height < 1;
    return (struct sb_planes_parameters){
        .result_width = (int)image->width,
        .result_height = (int)image->height,
        .width = (int)p->width,
        .height = (int)p->height,
        .flags = layout_flags(p) | color_flags(&p->color, image->format) |
                 (partial ? SB_PLANES_PARTIAL : 0),
        .luma_offset = (int)feed->offsets[0],
        .cb_offset = (int)feed->offsets[1],
        .cr_offset = (int)feed->offsets[2],
        .luma_row_bytes = (int)p->luma_row_bytes,
        .chroma_row_bytes = (int)p->chroma_row_bytes,
        .left = coverage.left,
        .top = coverage.top,
        .u_scale = 1 / coverage.width,
        .v_scale = 1 / coverage.height,
        .chroma_zero = levels.chroma_zero * unit,
        .luma_scale = 1 / (levels.luma_range * unit),
        .chroma_scale = p->grey ? 0 : 1 / (levels.chroma_range * unit),
        .red_share = p->color.red_share,
        .blue_share = p->color.blue_share,
    };
}

// The kernel's pointer to the planes comes from the buffer's use or, with none, from here.
typedef struct fill {
    struct fill_arguments {
        const void *planes;
        struct sb_planes_parameters parameters;
    } arguments;
    uint32_t shape;
} fill;

static VkExtent3D groups(const fill *f)
{
    return sb_groups_for((uint32_t)f->arguments.parameters.result_width,
                         (uint32_t)f->arguments.parameters.result_height, group);
}

static void launch_kernel(sb_pass *pass, const void *data)
{
    static const char *const names[] = {[SB_SHAPE_UPRIGHT] = "planes_upright",
                                        [SB_SHAPE_TILTED] = "planes_tilted",
                                        [SB_SHAPE_GENERAL] = "planes_panorama"};
    const fill *f = data;
    const sb_kernel kernel = {&planes_cu, names[f->shape], group};
    const size_t size_bytes = sizeof f->arguments.planes + sizeof f->arguments.parameters;
    sb_pass_launch(pass, &kernel, groups(f),
                   f->arguments.planes ? (sb_blob){&f->arguments, size_bytes}
                                       : SB_BLOB(f->arguments.parameters));
}

static void dispatch_shader(sb_pass *pass, const void *data)
{
    const fill *f = data;
    const sb_shader shader = {
        .compute = f->shape == SB_SHAPE_GENERAL ? &planes_panorama_comp : &planes_cube_comp,
        .constants = {f->shape, (uint32_t)f->arguments.parameters.flags},
    };
    sb_pass_dispatch(pass, &shader, groups(f), SB_BLOB(f->arguments.parameters));
}

static void add_fill(sb_graph *graph, sb_planes_feed *feed, sb_path path, sb_resource *result,
                     fill f)
{
    const bool in_place = path == SB_PATH_CUDA && feed->planes.on_device;
    if (in_place)
        f.arguments.planes = feed->base;
    else if (!feed->buffered)
        add_copy_to_buffer(graph, feed);
    const sb_pass_desc pass = {
        .name = f.shape == SB_SHAPE_GENERAL ? "panorama" : "cubemap",
        .executor = path == SB_PATH_CUDA ? SB_CUDA : SB_VULKAN,
        .uses = {{result, SB_ACCESS_STORAGE_WRITE},
                 {in_place ? NULL : feed->buffer, SB_ACCESS_STORAGE_READ}},
        .run = path == SB_PATH_GLSL ? dispatch_shader : launch_kernel,
        .data = SB_BLOB(f),
    };
    sb_graph_add_pass(graph, &pass);
}

void sb_add_planes_to_cube(sb_graph *graph, sb_planes_feed *feed, sb_path path, const sb_cube *cube,
                           sb_rotation rotation)
{
    const sb_rotation tilt = {0, rotation.pitch_degrees, rotation.roll_degrees};
    fill f = {.arguments.parameters = describe(feed, cube->image),
              .shape = sb_rotation_is_none(tilt) ? SB_SHAPE_UPRIGHT : SB_SHAPE_TILTED};
    struct sb_cube_parameters turned;
    sb_rotation_set(&turned, rotation, (sb_rotation){0});
    memcpy(f.arguments.parameters.rotation, turned.rotation, sizeof turned.rotation);
    f.arguments.parameters.yaw_turns = turned.yaw_turns;
    add_fill(graph, feed, path, cube->image, f);
    sb_add_mips(graph, cube->image, cube->format != SB_PIXEL_RGBA8, SB_ALPHA_OPAQUE);
}

sb_image sb_planes_panorama(const sb_planes *planes, sb_coverage coverage, sb_pixel_format format)
{
    return (sb_image){
        .width =
            (uint32_t)fminf(roundf((float)planes->width / coverage.width), SB_MAX_PANORAMA_WIDTH),
        .height = (uint32_t)fminf(roundf((float)planes->height / coverage.height),
                                  SB_MAX_PANORAMA_HEIGHT),
        .format = format,
        .linear = format == SB_PIXEL_RGBA16F,
    };
}

void sb_add_planes_to_panorama(sb_graph *graph, sb_planes_feed *feed, sb_path path,
                               sb_resource *panorama)
{
    add_fill(graph, feed, path, panorama,
             (fill){.arguments.parameters = describe(feed, panorama), .shape = SB_SHAPE_GENERAL});
}
