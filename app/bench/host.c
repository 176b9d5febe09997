// What surrounds a kernel, by the host's clock.
#include <stdlib.h>
#include <string.h>

#include "app/bench/bench.h"
#include "base/clock.h"
#include "base/process.h"
#include "base/text.h"

enum {
    LAUNCHES = 200
};

typedef struct host_bench {
    sb_cuda *cuda;
    size_t size_bytes;
    void *device, *pinned, *pageable;
    sb_cuda_function *empty;
} host_bench;

static bool drain(const host_bench *h, sb_error *error)
{
    return sb_cuda_drain(h->cuda, 4 * SB_SECOND, error);
}

// Loading is lazy, so this goes as far as a function that is ready to launch.
static bool time_load(const host_bench *h, const sb_blob *image, double *time_us, sb_error *error)
{
    const int64_t begin_ns = sb_clock_ns();
    sb_cuda_module *module = sb_cuda_module_load(h->cuda, image, error);
    const bool ok =
        module && sb_cuda_function_find(h->cuda, module, sb_cubemap_kernel(0).name, error);
    *time_us = (double)(sb_clock_ns() - begin_ns) / 1e3;
    sb_cuda_module_unload(h->cuda, module);
    return ok;
}

// The driver keeps what it has compiled on disk. A new comment makes it start afresh.
static bool time_compile(const host_bench *h, sb_stat *result, sb_error *error)
{
    char *ptx = sb_text_format(error, "// %lld\n%s", (long long)sb_clock_ns(),
                               (const char *)cubemap_cu.ptx->data);
    const bool ok = ptx && time_load(h, &(sb_blob){ptx, strlen(ptx)}, &result->median, error);
    result->count = 1;
    free(ptx);
    return ok;
}

static bool time_launches(const host_bench *h, double *time_us, sb_error *error)
{
    const VkExtent3D one = {1, 1, 1};
    const uint64_t no_surface = 0;
    const int64_t begin_ns = sb_clock_ns();
    for (int i = 0; i < LAUNCHES; i++)
        if (!sb_cuda_launch(h->cuda, h->empty, one, one, SB_BLOB(no_surface), error))
            return false;
    *time_us = (double)(sb_clock_ns() - begin_ns) / 1e3 / LAUNCHES;
    return drain(h, error);
}

static bool time_cost(const host_bench *h, sb_host_cost cost, double *time_us, sb_error *error)
{
    if (cost == SB_COST_MODULE_MACHINE_CODE)
        return time_load(h, cubemap_cu.fatbin, time_us, error);
    if (cost == SB_COST_LAUNCH)
        return time_launches(h, time_us, error);
    const bool up = cost == SB_COST_UPLOAD_PAGEABLE || cost == SB_COST_UPLOAD_PINNED;
    void *host =
        cost == SB_COST_UPLOAD_PINNED || cost == SB_COST_DOWNLOAD_PINNED ? h->pinned : h->pageable;
    const int64_t begin_ns = sb_clock_ns();
    const bool ok =
        sb_cuda_copy(h->cuda, up ? h->device : host, up ? host : h->device, h->size_bytes, error) &&
        drain(h, error);
    *time_us = (double)(sb_clock_ns() - begin_ns) / 1e3;
    return ok;
}

static bool run_rounds(const host_bench *h, sb_bench_results *results, sb_error *error)
{
    static const sb_host_cost repeated[] = {SB_COST_MODULE_MACHINE_CODE, SB_COST_LAUNCH,
                                            SB_COST_UPLOAD_PAGEABLE,     SB_COST_UPLOAD_PINNED,
                                            SB_COST_DOWNLOAD_PAGEABLE,   SB_COST_DOWNLOAD_PINNED};
    double samples_us[SB_COUNT(repeated)][1 + SB_BENCH_MAX_ROUNDS]; // the first is a warm-up
    for (uint32_t round = 0; round <= results->rounds; round++)
        for (size_t i = 0; i < SB_COUNT(repeated); i++)
            if (!sb_check_interrupt(error) ||
                !time_cost(h, repeated[i], &samples_us[i][round], error))
                return false;
    for (size_t i = 0; i < SB_COUNT(repeated); i++)
        results->host[repeated[i]] = sb_stat_of(&samples_us[i][1], results->rounds);
    return time_compile(h, &results->host[SB_COST_MODULE_PTX], error);
}

static sb_stat once(int64_t duration_ns, bool happened)
{
    return (sb_stat){.median = (double)duration_ns / 1e3, .count = happened};
}

bool sb_bench_host(sb_bench *bench, sb_error *error)
{
    const sb_engine *engine = bench->engine;
    sb_stat *costs = bench->results->host;
    costs[SB_COST_VULKAN_START] = once(engine->start_up.vulkan_ns, true);
    costs[SB_COST_CUDA_DRIVER] = once(engine->start_up.cuda_driver_ns, engine->cuda);
    costs[SB_COST_CUDA_CONTEXT] = once(engine->start_up.cuda_context_ns, engine->cuda);
    costs[SB_COST_MODULE_INLINE] =
        once(engine->start_up.inline_compile_ns, sb_bench_has(bench, SB_PATH_INLINE));
    if (!sb_bench_planning(bench, error))
        return false;
    if (!engine->cuda)
        return true;

    host_bench h = {engine->cuda, sb_image_bytes(&bench->image)};
    bench->results->transfer_bytes = h.size_bytes;
    h.device = sb_cuda_allocate(h.cuda, SB_CUDA_DEVICE, h.size_bytes, error);
    h.pinned = sb_cuda_allocate(h.cuda, SB_CUDA_PINNED, h.size_bytes, error);
    h.pageable = sb_allocate(h.size_bytes, 1, error);
    sb_cuda_module *module = sb_cuda_module_load(h.cuda, baselines_cu.fatbin, error);
    h.empty = module ? sb_cuda_function_find(h.cuda, module, "empty", error) : NULL;
    const bool ok =
        h.device && h.pinned && h.pageable && h.empty && run_rounds(&h, bench->results, error);
    sb_cuda_module_unload(h.cuda, module);
    free(h.pageable);
    sb_cuda_free(h.cuda, SB_CUDA_PINNED, h.pinned);
    sb_cuda_free(h.cuda, SB_CUDA_DEVICE, h.device);
    return ok;
}
