// The fill alone, at each size and in both formats, beside its floor: a device copy that moves the
// same bytes, counting those read and those written.
#include <stdlib.h>

#include "app/bench/textbook.h"
#include "app/console.h"
#include "base/clock.h"
#include "passes/transfer.h"

// CUDA's copy where there is CUDA, and Vulkan's elsewhere.
typedef struct device_copy {
    sb_cuda *cuda;
    size_t size_bytes;
    char *memory;         // CUDA's: the source, then the target
    sb_resource *ends[2]; // Vulkan's buffers; with CUDA, ends[1] is only the pass's output
    sb_error *failure;
} device_copy;

static void run_copy(sb_pass *pass, const void *data)
{
    const device_copy *copy = data;
    if (copy->cuda)
        sb_cuda_copy(copy->cuda, copy->memory + copy->size_bytes, copy->memory, copy->size_bytes,
                     copy->failure);
    else
        vkCmdCopyBuffer(sb_pass_commands(pass), sb_pass_binding(pass, 1).buffer,
                        sb_pass_binding(pass, 0).buffer, 1,
                        &(VkBufferCopy){.size = copy->size_bytes});
}

static void add_copy(sb_graph *graph, const void *data)
{
    const device_copy *copy = data;
    const sb_pass_desc pass = {
        .name = "copy",
        .executor = copy->cuda ? SB_CUDA : SB_VULKAN,
        .uses = {{copy->ends[1], SB_ACCESS_COPY_WRITE}, {copy->ends[0], SB_ACCESS_COPY_READ}},
        .run = run_copy,
        .data = SB_BLOB(*copy),
    };
    sb_graph_add_pass(graph, &pass);
    sb_graph_keep(graph, copy->ends[1]);
}

static bool create_copy(device_copy *copy, sb_graph *graph, const sb_image *noise, sb_error *error)
{
    const sb_resource_desc buffer = {"copy", .size_bytes = copy->cuda ? 4 : copy->size_bytes,
                                     .shared = true};
    copy->ends[1] = sb_resource_create(graph, &buffer, error);
    if (!copy->ends[1])
        return false;
    if (!copy->cuda) {
        copy->ends[0] = sb_resource_create(graph, &buffer, error);
        return copy->ends[0];
    }
    copy->memory = sb_cuda_allocate(copy->cuda, SB_CUDA_DEVICE, 2 * copy->size_bytes, error);
    return copy->memory &&
           sb_cuda_copy(copy->cuda, copy->memory, noise->pixels, copy->size_bytes, error) &&
           sb_cuda_drain(copy->cuda, 4 * SB_SECOND, error);
}

static void destroy_copy(device_copy *copy)
{
    sb_resource_destroy(copy->ends[0]);
    sb_resource_destroy(copy->ends[1]);
    sb_cuda_free(copy->cuda, SB_CUDA_DEVICE, copy->memory);
}

static void add_fill(sb_graph *graph, const void *data)
{
    const sb_cubemap_job *job = data;
    sb_add_cubemap(graph, job);
    sb_graph_keep(graph, job->cube.image);
}

static bool time_fills(sb_bench *bench, sb_cubemap_job job, const device_copy *copy,
                       const sb_textbook *textbook, sb_fill_result *result, sb_error *error)
{
    enum {
        MOST = 2 + SB_PATH_COUNT * (2 + SB_BENCH_GROUPS)
    };
    sb_cubemap_job jobs[MOST];
    sb_trial trials[MOST] = {{add_copy, copy, &result->copy}};
    size_t count = 1;
    if (textbook->cuda)
        trials[count++] = (sb_trial){sb_textbook_add, textbook, &result->textbook};

    for (job.path = 0; job.path < SB_PATH_COUNT; job.path++) {
        const bool with_groups =
            result->size == bench->results->main_size && job.path != SB_PATH_INLINE;
        const int cases = sb_bench_has(bench, job.path) ? 2 + with_groups * SB_BENCH_GROUPS : 0;
        for (int i = 0; i < cases; i++, count++) {
            jobs[count] = job;
            jobs[count].rotation = sb_bench_rotations[i == 1];
            jobs[count].group = i < 2 ? (VkExtent2D){0} : sb_bench_groups[i - 2];
            trials[count] =
                (sb_trial){add_fill, &jobs[count],
                           i < 2 ? &result->fill[job.path][i] : &result->groups[job.path][i - 2]};
        }
    }
    return sb_bench_run_trials(bench, trials, count, error);
}

static bool measure(sb_bench *bench, sb_fill_result *result, sb_error *error)
{
    sb_image noise;
    if (!sb_bench_noise(&noise, 4 * result->size, result->format, error))
        return false;
    sb_cubemap_job job = {SB_PATH_GLSL, sb_bench_upload(bench, &noise, error),
                          .linear = noise.linear};
    sb_error copy_failure = {0};
    device_copy copy = {bench->engine->cuda, .failure = &copy_failure};
    sb_textbook textbook = {0};

    bool ok = job.panorama && sb_cube_init(&job.cube, bench->graph,
                                           &(sb_cube_desc){result->size, result->format}, error);
    if (ok)
        copy.size_bytes = (sb_image_bytes(&noise) + sb_transfer_bytes(job.cube.image, 0, 1)) / 2;
    ok = ok && create_copy(&copy, bench->graph, &noise, error) &&
         (!copy.cuda || noise.linear || sb_textbook_init(&textbook, bench, &noise, job, error)) &&
         time_fills(bench, job, &copy, &textbook, result, error);
    if (ok && copy_failure.status != SB_OK)
        ok = sb_fail(error, copy_failure.status, "%s", copy_failure.message);

    sb_graph_come_to_rest(bench->graph); // freeing CUDA's memory waits for the stream
    sb_cube_destroy(&job.cube);
    sb_resource_destroy(job.panorama);
    sb_textbook_destroy(&textbook);
    destroy_copy(&copy);
    free(noise.pixels);
    return ok;
}

bool sb_bench_fills(sb_bench *bench, sb_error *error)
{
    sb_bench_results *results = bench->results;
    const uint32_t smallest = SB_MAX(results->main_size / 8, 64), largest = 2 * results->main_size;
    for (int halves = 0; halves < 2; halves++) {
        for (uint32_t size = smallest; size <= largest; size *= 2) {
            sb_fill_result *result = &results->fills[results->fill_count];
            *result = (sb_fill_result){size, halves ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA8};
            if (measure(bench, result, error))
                results->fill_count++;
            else if (error->status == SB_ERROR_OUT_OF_MEMORY || error->status == SB_ERROR_LIMIT)
                sb_say("leaving out faces of %u: %s", size, error->message);
            else
                return false;
        }
    }
    return true;
}
