#include "app/convert/lighting.h"

#include "passes/lighting.h"
#include "shaders/light_parameters.h"

enum {
    DEFAULT_SPECULAR_SIZE = 256,
    DEFAULT_LAST_LEVEL_SIZE = 16,
    DEFAULT_IRRADIANCE_SIZE = 32,
    DEFAULT_TABLE_SIZE = 128,
    MAX_SMOOTH_SIZE = 1024, // of irradiance and the table, which gain nothing from more

    // Of the cube that is filtered. A smaller one would move a sun too far, to the middle of its
    // texel; and a larger one shows no more through the sharpest default lobe.
    LEAST_SKY_SIZE = 256,
    AMPLE_SKY_SIZE = 512,
};

static uint32_t size_or(const sb_convert_options *options, uint32_t fallback)
{
    return options->width ? options->width : fallback;
}

static uint32_t levels_down_to(uint32_t size, uint32_t smallest)
{
    uint32_t count = 1;
    while (size >> count >= smallest)
        count++;
    return count;
}

uint32_t sb_convert_level_count(const sb_convert_options *options)
{
    const uint32_t size = size_or(options, DEFAULT_SPECULAR_SIZE);
    const uint32_t count = levels_down_to(size, DEFAULT_LAST_LEVEL_SIZE);
    return options->level_count ? options->level_count
           : count > 1          ? count
                                : levels_down_to(size, 1);
}

static sb_roughness_map roughness_map(const sb_convert_options *options)
{
    return options->roughness == SB_CONVERT_AUTO ? SB_ROUGHNESS_LINEAR
                                                 : (sb_roughness_map)options->roughness;
}

double sb_convert_roughness(const sb_convert_options *options, uint32_t level)
{
    return sb_level_roughness(roughness_map(options), level, sb_convert_level_count(options));
}

static bool check_square(const sb_convert_options *options, uint32_t max_size, sb_error *error)
{
    const char *to = options->target->name;
    if (options->mips)
        return sb_fail(error, SB_ERROR_USAGE, "--mips does not apply to --to %s", to);
    return sb_convert_size_is_square(options, max_size) ||
           sb_fail(error, SB_ERROR_USAGE, "--to %s takes --size N, up to %u", to, max_size);
}

static bool check_specular(const sb_convert_options *options, sb_error *error)
{
    const uint32_t size = size_or(options, DEFAULT_SPECULAR_SIZE), most = levels_down_to(size, 1);
    return check_square(options, SB_MAX_FACE_SIZE, error) &&
           (options->level_count <= most ||
            sb_fail(error, SB_ERROR_USAGE, "--levels: a face of %u has at most %u", size, most));
}

static bool check_irradiance(const sb_convert_options *options, sb_error *error)
{
    // Metering the blurred sky would give another exposure than its specular cube gets.
    if (options->exposure.automatic)
        return sb_fail(error, SB_ERROR_USAGE,
                       "--to irradiance needs a number for --exposure; --to specular reports one");
    return check_square(options, MAX_SMOOTH_SIZE, error);
}

static bool check_harmonics(const sb_convert_options *options, sb_error *error)
{
    const char *needless = options->width                      ? "size"
                           : options->format != SB_STORED_AUTO ? "format"
                                                               : NULL;
    return needless ? sb_fail(error, SB_ERROR_USAGE, "--%s does not apply to a .json", needless)
                    : check_irradiance(options, error);
}

static bool holds_light(const sb_convert_options *options)
{
    sb_file_format file = SB_FILE_EXR;
    sb_file_format_from_path(options->output, &file, &(sb_error){0});
    return file != SB_FILE_PNG && file != SB_FILE_JPEG;
}

static bool check_brdf(const sb_convert_options *options, sb_error *error)
{
    if (!sb_rotation_is_none(options->rotation) || options->filter != SB_CONVERT_AUTO ||
        options->exposure.automatic || options->exposure.stops != 0)
        return sb_fail(error, SB_ERROR_USAGE, "--to brdf has no sky to turn, filter or expose");
    if (options->format == SB_STORED_RGBA8 && holds_light(options))
        return sb_fail(error, SB_ERROR_USAGE,
                       "an rgba8 texture is sRGB, and the table is not; write a .png, or rgba16f");
    return check_square(options, MAX_SMOOTH_SIZE, error);
}

// A cube that needs no resampling is filtered as it is.
static bool is_sky_already(const sb_convert_options *options, const sb_convert_task *task)
{
    const uint32_t face = task->source.width / 3;
    return task->from_cube && sb_rotation_is_none(options->rotation) && !options->input.pose &&
           (options->target == &sb_convert_specular ? face == task->result.width
                                                    : face <= AMPLE_SKY_SIZE);
}

// The first level of a specular cube is one of its mips.
static sb_projection_desc sky_for(const sb_convert_options *options, const sb_convert_task *task)
{
    const uint32_t natural = sb_natural_face_size(task->source.width, task->from_cube);
    uint32_t size = options->target == &sb_convert_specular ? task->result.width : 1;
    while (size < LEAST_SKY_SIZE || (size < AMPLE_SKY_SIZE && 2 * size <= natural))
        size *= 2;
    size = is_sky_already(options, task) ? natural : size;
    return (sb_projection_desc){
        .source = task->source,
        .from_cube = task->from_cube,
        .surface = SB_SURFACE_CUBE,
        .width = size,
        .height = size,
        .format = SB_PIXEL_RGBA32F,
        .filter = task->filter,
        .mips = true,
    };
}

// Blurred light would show bands in 8 bits, so the result has more whatever the source has.
static sb_convert_task describe(const sb_convert_options *options, sb_convert_task task,
                                uint32_t size, uint32_t level_count)
{
    const bool halves =
        task.source.format == SB_PIXEL_RGBA16F && options->format != SB_STORED_RGBA32F;
    task.result = (sb_image){size, size, halves ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA32F,
                             SB_ALPHA_OPAQUE, task.source.linear};
    task.level_count = level_count;
    // Only the area filter keeps the light of a small sun.
    task.filter = options->filter != SB_CONVERT_AUTO ? (sb_filter)options->filter
                  : is_sky_already(options, &task)   ? SB_FILTER_NEAREST
                                                     : SB_FILTER_AREA;
    return task;
}

static sb_convert_task describe_specular(const sb_convert_options *options, sb_convert_task task)
{
    return describe(options, task, size_or(options, DEFAULT_SPECULAR_SIZE),
                    sb_convert_level_count(options));
}

static sb_convert_task describe_irradiance(const sb_convert_options *options, sb_convert_task task)
{
    return describe(options, task, size_or(options, DEFAULT_IRRADIANCE_SIZE), 1);
}

static sb_convert_task describe_harmonics(const sb_convert_options *options, sb_convert_task task)
{
    task = describe(options, task, 1, 1);
    task.result = (sb_image){SB_HARMONIC_COUNT, 1, SB_PIXEL_RGBA32F, .linear = true};
    return task;
}

// The values are no colours. Calling them what the file holds keeps its writer from changing them.
static sb_convert_task describe_brdf(const sb_convert_options *options, sb_convert_task task)
{
    const uint32_t size = size_or(options, DEFAULT_TABLE_SIZE);
    task.result = (sb_image){size, size, SB_PIXEL_RGBA32F, .linear = holds_light(options)};
    task.level_count = 1;
    return task;
}

typedef struct lighting {
    sb_projection sky;
    sb_light light;
} lighting;

static bool init(void *state, sb_graph *graph, const sb_convert_options *options,
                 const sb_convert_task *task, sb_error *error)
{
    lighting *l = state;
    const sb_light_desc desc = {
        .kind = options->target == &sb_convert_specular     ? SB_LIGHT_SPECULAR
                : options->target == &sb_convert_irradiance ? SB_LIGHT_IRRADIANCE
                : options->target == &sb_convert_harmonics  ? SB_LIGHT_HARMONICS
                                                            : SB_LIGHT_BRDF,
        .size = task->result.width,
        .format = task->result.format,
        .srgb = !task->result.linear,
        .level_count = task->level_count,
        .map = roughness_map(options),
    };
    const sb_projection_desc sky = sky_for(options, task);
    return sb_light_init(&l->light, graph, &desc, error) &&
           (desc.kind == SB_LIGHT_BRDF || sb_projection_init(&l->sky, graph, &sky, error));
}

static void destroy(void *state)
{
    lighting *l = state;
    sb_projection_destroy(&l->sky);
    sb_light_destroy(&l->light);
}

static sb_convert_result add_passes(void *state, const sb_convert_options *options,
                                    const sb_convert_frame *frame)
{
    const lighting *l = state;
    if (options->target != &sb_convert_brdf)
        sb_add_projection(frame->graph, &l->sky,
                          &(sb_projection_job){frame->path, frame->source, frame->alpha,
                                               frame->rotation, frame->rim});
    sb_add_light(frame->graph, &(sb_light_job){frame->path, l->sky.cube, l->sky.desc.source.linear,
                                               frame->alpha, &l->light});
    return (sb_convert_result){l->light.image};
}

#define LIT sizeof(lighting), init, destroy, add_passes, .is_lighting = true
const sb_convert_target sb_convert_specular = {"specular", SB_SURFACE_CUBE, check_specular,
                                               describe_specular, LIT};
const sb_convert_target sb_convert_irradiance = {"irradiance", SB_SURFACE_CUBE, check_irradiance,
                                                 describe_irradiance, LIT};
// Of the surfaces, a panorama is the one picture that takes no options of its own.
const sb_convert_target sb_convert_harmonics = {"irradiance", SB_SURFACE_PANORAMA, check_harmonics,
                                                describe_harmonics, LIT};
const sb_convert_target sb_convert_brdf = {"brdf", SB_SURFACE_PANORAMA, check_brdf, describe_brdf,
                                           LIT};
