// skybridge convert: between panoramas, cube maps and flat views, file to file.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "app/commands.h"
#include "app/console.h"
#include "app/convert/batch.h"
#include "app/convert/lighting.h"
#include "app/convert/videos.h"
#include "base/path.h"

static bool parse_size(const char *text, void *target, sb_error *error)
{
    sb_convert_options *o = target;
    o->height = 0;
    const char *times = strchr(text, 'x');
    return times && times > text && times[1]
               ? sb_parse_size(text, SB_MAX_PANORAMA_WIDTH, &o->width, &o->height, error)
               : sb_parse_count(text, 1, SB_MAX_PANORAMA_WIDTH, &o->width, error);
}

static bool parse_look(const char *text, void *target, sb_error *error)
{
    sb_convert_options *o = target;
    sb_rotation *look = &o->looks[o->look_count++];
    return sb_parse_look(text, &look->yaw_degrees, &look->pitch_degrees, error);
}

static bool parse(int argc, char **argv, sb_convert_options *o, sb_operands *operands)
{
    static const char *const filter_names[] = {"auto",    "nearest", "bilinear",
                                               "bicubic", "area",    NULL};
    static const int filters[] = {SB_CONVERT_AUTO, SB_FILTER_NEAREST, SB_FILTER_BILINEAR,
                                  SB_FILTER_BICUBIC, SB_FILTER_AREA};
    static const char *const roughness_names[] = {"linear", "filament", NULL};
    const char *target_names[SB_CONVERT_TARGET_COUNT + 1] = {0};
    for (size_t i = 0; i < SB_CONVERT_TARGET_COUNT; i++)
        target_names[i] = sb_convert_targets[i]->name;
    int target = 0, filter = 0, format = SB_STORED_AUTO;
    const sb_option options[] = {
        {"output", 'o', "OUTPUT",
         "a .png, .jpg, .hdr, .exr, .ktx2 or .dds file; irradiance's .json; video's .y4m, or -",
         .text = &o->output},
        {"to", .help = "what to make (cube)", .choice = &target, .choices = target_names},
        {"layout", .help = "how one picture holds the faces (cross)", .choice = &o->layout,
         .choices = sb_layout_names},
        {"size", .value = "N|WxH",
         .help = "of a face, a panorama (to suit the input) or a view (1280x720)",
         .parse = parse_size, .target = o},
        {"look", .value = "YAW,PITCH",
         .help = "turn a view right and up from +Z; repeat for more views", .parse = parse_look,
         .target = o},
        {"fov", .value = "DEGREES", .help = "a view's horizontal field (90)",
         .number = &o->fov_degrees, .min = SB_MIN_FOV_DEGREES, .max = SB_MAX_FOV_DEGREES},
        {"levels", .value = "N", .help = "of a specular cube (down to faces of 16)",
         .count = &o->level_count, .min = 1, .max = SB_MAX_LEVEL_COUNT},
        {"roughness", .help = "how those levels go from mirror to matte (linear)",
         .choice = &o->roughness, .choices = roughness_names},
        {"filter", .help = "auto takes area to shrink, and otherwise bilinear", .choice = &filter,
         .choices = filter_names},
        {"mips", .help = "write every mip level, in KTX2 or DDS", .flag = &o->mips},
        {"format", .help = "how the file stores pixels (auto follows the input)", .choice = &format,
         .choices = sb_stored_format_names},
        {"exposure", .value = "EV|auto",
         .help = "stops to brighten by (0); auto meters HDR as the viewer does",
         .parse = sb_parse_exposure, .target = &o->exposure},
        {"quality", .value = "1..100", .help = "JPEG's quality (95)", .count = &o->quality,
         .min = 1, .max = 100},
        {"every", .value = "N", .help = "of a video's frames, take one in N (1)",
         .count = &o->every, .min = 1, .max = INT32_MAX},
        SB_OPTIONS_INPUT(o->input),
        SB_OPTIONS_ROTATION(o->rotation),
        {"skip-existing", .help = "leave out inputs and frames whose outputs are all there",
         .flag = &o->skip_existing},
        {"json", .help = "print the result as JSON", .flag = &o->json},
        SB_OPTION_PATH(o->engine),
        SB_OPTION_GPU(o->engine),
        SB_OPTION_VALIDATE(o->engine),
        SB_OPTION_TRACE(o->engine),
        {0},
    };
    const sb_cli cli = {
        .usage = "convert INPUT... -o OUTPUT [OPTIONS]",
        .about = "Makes cube maps, panoramas, flat views and lighting. An INPUT is a panorama, a\n"
                 "cube map or a 360-degree video, or a folder of them; --to brdf takes none. In\n"
                 "OUTPUT, {name} is the input's name without its extension, {face} makes six\n"
                 "files (px, nx, py, ny, pz and nz), and {view}, {level} and {frame} count the\n"
                 "views, the specular levels and a video's frames from 0.",
        .options = options,
        .max_operands = INT_MAX,
    };
    const bool parsed = sb_cli_parse(&cli, argc, argv, operands);
    o->target = sb_convert_targets[target];
    if (o->target == &sb_convert_irradiance && o->output &&
        sb_path_has_extension(o->output, ".json"))
        o->target = &sb_convert_harmonics;
    o->filter = filters[filter];
    o->format = (sb_stored_format)format;
    return parsed;
}

static int run(const sb_convert_plan *plan, sb_trace *trace)
{
    if (plan->ignored_count)
        sb_say("left out %zu %s", plan->ignored_count,
               plan->ignored_count == 1 ? "file that is not a picture"
                                        : "files that are not pictures");
    if (plan->texture_count)
        sb_say("left out %zu KTX2 or DDS %s beside other pictures", plan->texture_count,
               plan->texture_count == 1 ? "file" : "files");
    if (plan->earlier_count)
        sb_say("left out %zu %s", plan->earlier_count,
               plan->earlier_count == 1 ? "input that is the output of another"
                                        : "inputs that are the outputs of others");
    sb_trace_name_thread(trace, "main");
    sb_error error;
    sb_convert_report report;
    bool ok = sb_convert_report_init(&report, plan, &error) &&
              (plan->has_videos ? sb_convert_videos_run : sb_convert_batch_run)(plan, trace,
                                                                                &report, &error);
    sb_error unwritten; // a batch that was cut short keeps its trace, and its own error
    ok = sb_trace_write(trace, ok ? &error : &unwritten) && ok;
    sb_convert_report_print(&report, ok ? NULL : &error);
    const int status = !ok ? sb_say_error(&error) : report.failed ? SB_EXIT_FAILED : SB_EXIT_DONE;
    sb_convert_report_destroy(&report);
    return status;
}

static int plan_and_run(const sb_convert_options *options, const sb_operands *operands)
{
    sb_error error;
    sb_convert_plan plan;
    sb_trace *trace = NULL;
    bool ok = sb_convert_plan_init(&plan, options, operands, &error);
    if (ok && options->engine.trace) {
        trace = sb_trace_create(options->engine.trace, &error);
        ok = trace;
    }
    const int status = ok ? run(&plan, trace) : sb_say_error(&error);
    sb_trace_destroy(trace);
    sb_convert_plan_destroy(&plan);
    return status;
}

int sb_command_convert(int argc, char **argv)
{
    sb_error error;
    sb_convert_options options = {
        .layout = SB_CONVERT_AUTO, .roughness = SB_CONVERT_AUTO, .engine.path = SB_ANY_PATH};
    options.looks = sb_allocate((size_t)argc, sizeof *options.looks, &error); // each takes a word
    if (!options.looks)
        return sb_say_error(&error);
    sb_operands operands;
    const int status = parse(argc, argv, &options, &operands) ? plan_and_run(&options, &operands)
                                                              : operands.exit_status;
    free(options.looks);
    return status;
}
