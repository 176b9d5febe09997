// skybridge bench: checks each path's pixels, then measures what it costs.
#include <stdlib.h>
#include <string.h>

#include "app/bench/bench.h"
#include "app/claims.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/file.h"
#include "base/process.h"
#include "image/prepare.h"
#include "image/read.h"

static const char *const phase_names[] = {"frames", "fills", "histogram", "lighting", "host", NULL};
static bool (*const phases[])(sb_bench *, sb_error *) = {
    sb_bench_frames, sb_bench_fills, sb_bench_histogram, sb_bench_lighting, sb_bench_host};

typedef struct options {
    sb_engine_options engine;
    const char *panorama, *svg;
    uint32_t size;
    int only; // an index into phases, or -1
    bool json;
} options;

// A device that is a CPU gets less of everything, so as to finish within the minute.
static void describe_setup(sb_bench_results *results, const sb_engine *engine)
{
    const sb_adapter *adapter = &engine->gpu->adapter;
    const bool is_cpu = adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    results->main_size = is_cpu ? 128 : 2048;
    results->picture_width = is_cpu ? 480 : 1920;
    results->picture_height = is_cpu ? 270 : 1080;
    results->rounds = is_cpu ? 5 : SB_BENCH_MAX_ROUNDS;

    memcpy(results->device, adapter->properties.deviceName, sizeof results->device);
    memcpy(results->driver, adapter->driver, sizeof results->driver);
    results->cuda_version = engine->cuda ? sb_cuda_get_device(engine->cuda)->driver_version : 0;
    for (int path = 0; path < SB_PATH_COUNT; path++)
        if (engine->paths[path].state != SB_PATH_READY)
            results->missing[path] = engine->paths[path].why_not;
}

static bool load_panorama(sb_bench *bench, const char *path, sb_error *error)
{
    if (!path)
        return sb_bench_noise(&bench->image, 4 * bench->results->main_size, SB_PIXEL_RGBA8, error);
    sb_image_notes notes = {0};
    float scale;
    if (!sb_image_read(path, &bench->image, &notes, error) ||
        !sb_image_prepare(&bench->image, sb_panorama_max_width(bench->graph, SB_PIXEL_RGBA16F),
                          &scale, &notes, error))
        return false;
    for (uint32_t i = 0; i < notes.warning_count; i++)
        sb_say("%s: %s", path, notes.warnings[i]);
    return true;
}

// A size that the device refuses in any format need not wait for the panorama to be decoded.
static bool check_face_size(const sb_bench *bench, uint32_t size, sb_error *error)
{
    sb_cube cube = {0};
    const bool ok =
        !size || sb_cube_init(&cube, bench->graph, &(sb_cube_desc){size, SB_PIXEL_RGBA8}, error);
    sb_cube_destroy(&cube);
    return ok;
}

static bool set_up(sb_bench *bench, const options *o, sb_error *error)
{
    sb_bench_results *results = bench->results;
    sb_engine_check_inline(bench->engine);
    describe_setup(results, bench->engine);
    if (!check_face_size(bench, o->size, error) || !load_panorama(bench, o->panorama, error))
        return false;
    results->panorama_name = o->panorama;
    results->panorama = bench->image;
    results->panorama.pixels = NULL;
    results->face_size = o->size ? o->size : sb_natural_face_size(bench->image.width, false);

    // The cheapest target, so that the skybox hides as little as it can.
    bench->picture = sb_bench_create_target(bench, VK_FORMAT_R8G8B8A8_SRGB, error);
    bench->panorama = bench->picture ? sb_bench_upload(bench, &bench->image, error) : NULL;
    return bench->panorama;
}

static bool run_phase(sb_bench *bench, const char *name, bool (*run)(sb_bench *, sb_error *),
                      sb_error *error)
{
    if (sb_terminal_columns(stderr))
        sb_say("measuring: %s", name);
    sb_range_begin(NULL, name);
    const bool ok = sb_check_interrupt(error) && run(bench, error);
    sb_range_end(NULL);
    return ok;
}

static bool measure(const options *o, sb_bench_results *results, sb_error *error)
{
    sb_bench bench = {
        sb_engine_create(&(sb_engine_desc){o->engine, .all_paths = o->engine.path == SB_ANY_PATH},
                         error),
        .results = results};
    if (!bench.engine)
        return false;
    bench.graph = bench.engine->graph;
    bool ok = set_up(&bench, o, error) && run_phase(&bench, "pixels", sb_bench_check_pixels, error);
    for (int i = 0; ok && phase_names[i]; i++)
        if (o->only < 0 || o->only == i)
            ok = run_phase(&bench, phase_names[i], phases[i], error);
    sb_resource_destroy(bench.picture);
    sb_resource_destroy(bench.panorama);
    free(bench.image.pixels);
    return sb_engine_destroy(bench.engine, ok, error);
}

static bool check_files(const options *o, sb_error *error)
{
    sb_claims claims = {0};
    const bool ok = sb_claims_add_input(&claims, o->panorama, error) &&
                    sb_claims_add_report(&claims, "the chart", o->svg, error) &&
                    sb_claims_check(&claims, error);
    sb_claims_destroy(&claims);
    return ok && (!o->svg || sb_output_check(o->svg, error));
}

static bool write_chart(const char *path, const sb_bench_results *results, sb_error *error)
{
    sb_output chart;
    if (!sb_output_open(&chart, path, error))
        return false;
    sb_bench_write_svg(results, chart.stream);
    return sb_output_commit(&chart, error);
}

static bool run(const options *o, sb_error *error)
{
    if (o->svg && o->only > 0)
        return sb_fail(error, SB_ERROR_USAGE, "--svg draws the frames, which --only %s leaves out",
                       phase_names[o->only]);
    sb_bench_results *results = sb_allocate(1, sizeof *results, error);
    bool ok = results && check_files(o, error) && measure(o, results, error);
    if (ok)
        (o->json ? sb_bench_print_json : sb_bench_print)(results);
    ok = ok && (!o->svg || write_chart(o->svg, results, error));
    free(results);
    return ok;
}

int sb_command_bench(int argc, char **argv)
{
    options o = {.engine.path = SB_ANY_PATH, .only = -1};
    const sb_option table[] = {
        {"size", .value = "N", .help = "the frames' face size (to suit the panorama)",
         .count = &o.size, .min = 1, .max = SB_MAX_FACE_SIZE},
        {"only", .help = "measure one part", .choice = &o.only, .choices = phase_names},
        {"path", .help = "measure only this path, beside glsl", .choice = &o.engine.path,
         .choices = sb_path_names},
        {"json", .help = "print everything as JSON", .flag = &o.json},
        {"svg", .value = "FILE", .help = "draw the frame times as a chart", .text = &o.svg},
        SB_OPTION_GPU(o.engine),
        SB_OPTION_VALIDATE(o.engine),
        {0},
    };
    const sb_cli cli = {
        .usage = "bench [PANORAMA] [OPTIONS]",
        .about =
            "Checks each path's pixels, then measures what interop costs on this GPU, in under\n"
            "a minute. Frames use PANORAMA, or else white noise.",
        .options = table,
        .max_operands = 1,
    };
    sb_operands operands;
    if (!sb_cli_parse(&cli, argc, argv, &operands))
        return operands.exit_status;
    o.panorama = operands.count ? operands.words[0] : NULL;
    sb_error error;
    return run(&o, &error) ? SB_EXIT_DONE : sb_say_error(&error);
}
