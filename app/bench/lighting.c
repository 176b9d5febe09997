// The filter of the viewer's materials view, from a cube of its own size. What the sky shows does
// not change its work.
#include "app/bench/bench.h"
#include "passes/materials.h"

static void add_filter(sb_graph *graph, const void *data)
{
    const sb_light_job *job = data;
    sb_add_light(graph, job);
    sb_graph_keep(graph, job->light->image);
}

static bool fill_sky(sb_bench *bench, sb_cube *sky, sb_error *error)
{
    const sb_cube_desc desc = {.size = sb_materials_specular.size, .format = SB_PIXEL_RGBA16F};
    if (!sb_cube_init(sky, bench->graph, &desc, error) ||
        !sb_graph_begin_frame(bench->graph, error))
        return false;
    sb_add_cubemap(bench->graph,
                   &(sb_cubemap_job){SB_PATH_GLSL, bench->panorama, *sky, .linear = true});
    sb_graph_keep(bench->graph, sky->image);
    return sb_graph_submit(bench->graph, error);
}

bool sb_bench_lighting(sb_bench *bench, sb_error *error)
{
    sb_cube sky = {0};
    sb_light light = {0};
    sb_light_job jobs[SB_PATH_COUNT];
    sb_trial trials[SB_PATH_COUNT];
    size_t count = 0;
    bool ok = fill_sky(bench, &sky, error) &&
              sb_light_init(&light, bench->graph, &sb_materials_specular, error);
    for (sb_path path = 0; path < SB_PATH_COUNT; path++) {
        jobs[path] = (sb_light_job){path, sky, .linear = true, .light = &light};
        if (sb_bench_has(bench, path))
            trials[count++] = (sb_trial){add_filter, &jobs[path], &bench->results->lighting[path]};
    }
    ok = ok && sb_bench_run_trials(bench, trials, count, error);
    sb_light_destroy(&light);
    sb_cube_destroy(&sky);
    return ok;
}
