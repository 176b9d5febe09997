// The table of targets, and the three that are plain projections.
#include "app/convert/target.h"

#include "app/convert/lighting.h"
#include "image/host_cube.h"

bool sb_convert_size_is_square(const sb_convert_options *options, uint32_t max_size)
{
    return options->width <= max_size && (!options->height || options->height == options->width);
}

static bool check_cube(const sb_convert_options *options, sb_error *error)
{
    return sb_convert_size_is_square(options, SB_MAX_FACE_SIZE) ||
           sb_fail(error, SB_ERROR_USAGE,
                   "a cube's faces are square, and at most %d; give --size N", SB_MAX_FACE_SIZE);
}

static uint32_t picture_height(const sb_convert_options *options)
{
    const bool square = options->target->surface == SB_SURFACE_VIEW;
    return options->height ? options->height : SB_MAX(options->width / (square ? 1 : 2), 1);
}

static bool check_picture(const sb_convert_options *options, sb_error *error)
{
    return picture_height(options) <= SB_MAX_PANORAMA_HEIGHT ||
           sb_fail(error, SB_ERROR_USAGE, "--size: a picture is at most %dx%d",
                   SB_MAX_PANORAMA_WIDTH, SB_MAX_PANORAMA_HEIGHT);
}

static sb_projection_desc projection_for(const sb_convert_options *options,
                                         const sb_convert_task *task)
{
    return (sb_projection_desc){
        .source = task->source,
        .from_cube = task->from_cube,
        .surface = options->target->surface,
        .width = task->result.width,
        .height = task->result.height,
        .format = task->result.format,
        .filter = task->filter,
        .mips = options->mips,
        .fov_degrees = options->fov_degrees > 0 ? options->fov_degrees : SB_DEFAULT_FOV_DEGREES,
    };
}

// Whether each pixel of the result lies on one of the source's.
static bool grids_match(const sb_convert_options *options, const sb_convert_task *task)
{
    const sb_image *source = &task->source, *result = &task->result;
    const sb_surface surface = options->target->surface;
    if (!sb_rotation_is_none(options->rotation) || options->input.pose)
        return false;
    return task->from_cube ? surface == SB_SURFACE_CUBE && source->width == 3 * result->width
                           : surface == SB_SURFACE_PANORAMA && source->width == result->width &&
                                 source->height == result->height;
}

static sb_convert_task describe(const sb_convert_options *options, sb_convert_task task,
                                uint32_t width, uint32_t height)
{
    task.result = task.source;
    task.result.width = width;
    task.result.height = height;
    if (task.source.format == SB_PIXEL_RGBA16) // halves would keep only 11 of the 16 bits
        task.result.format = SB_PIXEL_RGBA32F;
    task.level_count = 1;
    while (options->mips && width >> task.level_count)
        task.level_count++;
    const sb_projection_desc projection = projection_for(options, &task);
    task.filter = options->filter != SB_CONVERT_AUTO ? (sb_filter)options->filter
                  : grids_match(options, &task)      ? SB_FILTER_NEAREST
                                                     : sb_projection_choose_filter(&projection);
    return task;
}

static sb_convert_task describe_cube(const sb_convert_options *options, sb_convert_task task)
{
    const uint32_t size =
        options->width ? options->width : sb_natural_face_size(task.source.width, task.from_cube);
    task = describe(options, task, size, size);
    task.is_copy = task.filter == SB_FILTER_NEAREST && grids_match(options, &task) &&
                   task.stored_levels >= task.level_count;
    if (!task.is_copy)
        return task;
    // The levels may be filtered for roughness, and so could not be made again.
    if (sb_path_is_texture(options->output))
        task.level_count = task.stored_levels;
    task.result.format = task.source.format;
    return task;
}

static sb_convert_task describe_panorama(const sb_convert_options *options, sb_convert_task task)
{
    if (options->width)
        return describe(options, task, options->width, picture_height(options));
    if (!task.from_cube)
        return describe(options, task, task.source.width, task.source.height);
    const uint32_t face_size = task.source.width / 3;
    return describe(options, task, 4 * face_size, 2 * face_size);
}

static sb_convert_task describe_view(const sb_convert_options *options, sb_convert_task task)
{
    if (!options->width)
        return describe(options, task, SB_DEFAULT_VIEW_WIDTH, SB_DEFAULT_VIEW_HEIGHT);
    return describe(options, task, options->width, picture_height(options));
}

static bool init(void *state, sb_graph *graph, const sb_convert_options *options,
                 const sb_convert_task *task, sb_error *error)
{
    const sb_projection_desc desc = projection_for(options, task);
    return sb_projection_init(state, graph, &desc, error);
}

static void destroy(void *state)
{
    sb_projection_destroy(state);
}

static sb_convert_result add_passes(void *state, const sb_convert_options *options,
                                    const sb_convert_frame *frame)
{
    const sb_projection *projection = state;
    const sb_projection_job job = {
        .path = frame->path,
        .source = frame->source,
        .alpha = frame->alpha,
        .rotation = frame->rotation,
        .rim = frame->rim,
        .look = options->look_count ? options->looks[frame->picture] : (sb_rotation){0},
        .same_source = frame->picture + 1 < options->look_count,
    };
    sb_add_projection(frame->graph, projection, &job);
    return projection->picture
               ? (sb_convert_result){projection->picture}
               : (sb_convert_result){projection->cube.image, projection->cube.first_mip};
}

#define PROJECTED sizeof(sb_projection), init, destroy, add_passes
static const sb_convert_target cube = {"cube", SB_SURFACE_CUBE, check_cube, describe_cube,
                                       PROJECTED};
static const sb_convert_target panorama = {"panorama", SB_SURFACE_PANORAMA, check_picture,
                                           describe_panorama, PROJECTED};
static const sb_convert_target view = {"view", SB_SURFACE_VIEW, check_picture, describe_view,
                                       PROJECTED};

const sb_convert_target *const sb_convert_targets[] = {
    &cube, &panorama, &view, &sb_convert_specular, &sb_convert_irradiance, &sb_convert_brdf};

size_t sb_convert_result_bytes(const sb_convert_options *options, const sb_convert_task *task)
{
    return options->target->surface == SB_SURFACE_CUBE
               ? sb_host_cube_bytes(&task->result, task->level_count)
               : sb_image_bytes(&task->result);
}
