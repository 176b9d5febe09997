// skybridge convert: panoramas to cube maps, file to file.
#include <limits.h>

#include "app/commands.h"
#include "app/console.h"
#include "app/convert/batch.h"

static bool parse(int argc, char **argv, sb_convert_options *o, sb_operands *operands)
{
    static const char *const filter_names[] = {"auto",    "nearest", "bilinear",
                                               "bicubic", "area",    NULL};
    static const int filters[] = {SB_CONVERT_AUTO, SB_FILTER_NEAREST, SB_FILTER_BILINEAR,
                                  SB_FILTER_BICUBIC, SB_FILTER_AREA};
    int filter = 0;
    const sb_option options[] = {
        {"output", 'o', "OUTPUT", "a .png, .jpg, .hdr, .exr, .ktx2 or .dds file",
         .text = &o->output},
        {"layout", .help = "how one picture holds the faces (cross)", .choice = &o->layout,
         .choices = sb_layout_names},
        {"size", .value = "N", .help = "the width of a face (a quarter of the panorama's)",
         .count = &o->size, .min = 1, .max = SB_MAX_FACE_SIZE},
        {"filter", .help = "auto takes area to shrink, and otherwise bilinear", .choice = &filter,
         .choices = filter_names},
        {"mips", .help = "write every mip level, in KTX2 or DDS", .flag = &o->mips},
        {"quality", .value = "1..100", .help = "JPEG's quality (95)", .count = &o->quality,
         .min = 1, .max = 100},
        SB_OPTIONS_INPUT(o->input),
        SB_OPTIONS_ROTATION(o->rotation),
        {"skip-existing", .help = "leave out inputs whose outputs are all there",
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
        .about = "Turns panoramas into cube maps. An INPUT is a JPEG, PNG, TIFF, Radiance or EXR\n"
                 "file, or a folder of them. In OUTPUT, {name} is the input's name without its\n"
                 "extension, and {face} makes six files: px, nx, py, ny, pz and nz.",
        .options = options,
        .min_operands = 1,
        .max_operands = INT_MAX,
    };
    const bool parsed = sb_cli_parse(&cli, argc, argv, operands);
    o->filter = filters[filter];
    return parsed;
}

static int run(const sb_convert_plan *plan, sb_trace *trace)
{
    if (plan->ignored_count)
        sb_say("left out %zu %s", plan->ignored_count,
               plan->ignored_count == 1 ? "file that is not a picture"
                                        : "files that are not pictures");
    if (plan->earlier_count)
        sb_say("left out %zu %s", plan->earlier_count,
               plan->earlier_count == 1 ? "input that is the output of another"
                                        : "inputs that are the outputs of others");
    sb_trace_name_thread(trace, "main");
    sb_error error;
    sb_convert_report report;
    bool ok = sb_convert_report_init(&report, plan, &error) &&
              sb_convert_batch_run(plan, trace, &report, &error);
    sb_error unwritten; // a batch that was cut short keeps its trace, and its own error
    ok = sb_trace_write(trace, ok ? &error : &unwritten) && ok;
    sb_convert_report_print(&report, ok ? NULL : &error);
    const int status = !ok ? sb_say_error(&error) : report.failed ? SB_EXIT_FAILED : SB_EXIT_DONE;
    sb_convert_report_destroy(&report);
    return status;
}

int sb_command_convert(int argc, char **argv)
{
    sb_convert_options options = {.layout = SB_CONVERT_AUTO, .engine.path = SB_ANY_PATH};
    sb_operands operands;
    if (!parse(argc, argv, &options, &operands))
        return operands.exit_status;

    sb_error error;
    sb_convert_plan plan;
    sb_trace *trace = NULL;
    bool ok = sb_convert_plan_init(&plan, &options, &operands, &error);
    if (ok && options.engine.trace) {
        trace = sb_trace_create(options.engine.trace, &error);
        ok = trace;
    }
    const int status = ok ? run(&plan, trace) : sb_say_error(&error);
    sb_trace_destroy(trace);
    sb_convert_plan_destroy(&plan);
    return status;
}
