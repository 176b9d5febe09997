#include "app/bench/bench.h"

#include "base/process.h"
#include "passes/transfer.h"

enum {
    MAX_TRIALS = 32
};

const sb_rotation sb_bench_rotations[] = {{30, 0, 0}, {30, 20, 10}};

bool sb_bench_has(const sb_bench *bench, sb_path path)
{
    return bench->engine->paths[path].state == SB_PATH_READY;
}

bool sb_bench_noise(sb_image *image, uint32_t width, sb_pixel_format format, sb_error *error)
{
    *image = (sb_image){width, width / 2, format, .linear = format != SB_PIXEL_RGBA8};
    const size_t count = sb_image_bytes(image) / sizeof(uint64_t);
    uint64_t *words = image->pixels = sb_allocate(count, sizeof *words, error);
    const uint64_t below_one = image->linear ? 0x3BFF3BFF3BFF3BFFU : UINT64_MAX;
    uint64_t state = 1;
    for (size_t i = 0; words && i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        words[i] = (state ^ state >> 32) & below_one;
    }
    return words;
}

sb_resource *sb_bench_upload(sb_bench *bench, const sb_image *image, sb_error *error)
{
    sb_resource *panorama = sb_panorama_create(bench->graph, image, error);
    if (panorama && sb_upload_now(bench->graph, image->pixels, panorama, error))
        return panorama;
    sb_resource_destroy(panorama);
    return NULL;
}

bool sb_bench_read_cube(sb_bench *bench, const sb_cubemap_job *job, sb_image *faces,
                        sb_error *error)
{
    *faces = (sb_image){job->cube.size, 6 * job->cube.size, job->cube.format};
    faces->pixels = sb_allocate(1, sb_image_bytes(faces), error);
    if (!faces->pixels || !sb_graph_begin_frame(bench->graph, error))
        return false;
    sb_add_cubemap(bench->graph, job);
    return sb_submit_and_read(bench->graph, job->cube.image, 0, 1, faces->pixels, error);
}

sb_resource *sb_bench_create_target(sb_bench *bench, VkFormat format, sb_error *error)
{
    const sb_resource_desc desc = {
        "picture", format, bench->results->picture_width, bench->results->picture_height,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
    return sb_resource_create(bench->graph, &desc, error);
}

void sb_bench_add_skybox(sb_bench *bench, const sb_cube *cube, sb_resource *target)
{
    const float aspect =
        (float)bench->results->picture_height / (float)bench->results->picture_width;
    const sb_skybox_job job = {
        .cube = *cube,
        .rays = {.right = {1, 0, 0}, .up = {0, aspect, 0}, .forward = {0, 0, 1}},
        .target = target,
    };
    sb_add_skybox(bench->graph, &job);
    sb_graph_keep(bench->graph, target);
}

static void keep_last_batch(void *duration_ns, const sb_frame_timing *timing)
{
    const sb_timed_pass *batch = &timing->passes[timing->pass_count - 1];
    *(int64_t *)duration_ns = batch->end_ns - batch->begin_ns;
}

// The first frame warms the caches and changes the owner; the second is the one that counts.
static bool sample(sb_graph *graph, const sb_trial *trial, uint32_t repeats, double *sample_us,
                   sb_error *error)
{
    int64_t duration_ns = 0;
    sb_graph_set_timing(graph, SB_TIMING_BATCHES, keep_last_batch, &duration_ns);
    bool ok = sb_check_interrupt(error);
    for (int frame = 0; ok && frame < 2; frame++) {
        ok = sb_graph_begin_frame(graph, error);
        for (uint32_t i = 0; ok && i < repeats; i++)
            trial->add(graph, trial->data);
        ok = ok && sb_graph_submit(graph, error);
    }
    ok = ok && sb_graph_finish(graph, error);
    sb_graph_set_timing(graph, SB_TIMING_OFF, NULL, NULL);
    *sample_us = (double)duration_ns / 1e3 / repeats;
    return ok;
}

bool sb_bench_run_trials(sb_bench *bench, const sb_trial *trials, size_t count, sb_error *error)
{
    double samples_us[MAX_TRIALS][SB_BENCH_MAX_ROUNDS];
    uint32_t repeats[MAX_TRIALS];
    sb_graph_set_frames_in_flight(bench->graph, 2);
    for (size_t i = 0; i < count; i++) {
        // A round that is thrown away: it compiles pipelines, and finds how many repeats fill 5 ms.
        double once_us;
        if (!sample(bench->graph, &trials[i], 1, &once_us, error))
            return false;
        repeats[i] = (uint32_t)SB_CLAMP(5000 / (once_us + 1), 1, 16);
    }
    for (uint32_t round = 0; round < bench->results->rounds; round++)
        for (size_t i = 0; i < count; i++)
            if (!sample(bench->graph, &trials[i], repeats[i], &samples_us[i][round], error))
                return false;
    for (size_t i = 0; i < count; i++)
        *trials[i].result = sb_stat_of(samples_us[i], bench->results->rounds);
    return true;
}
