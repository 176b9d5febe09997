// What the frame graph's largest frame costs the host before any call to a driver: 256 passes of 16
// uses over 512 resources. Every sixteenth pass is CUDA's, and one resource in eight has mips.
#include <stdlib.h>

#include "app/bench/bench.h"
#include "base/clock.h"

enum {
    FRAME_COUNT = 101,
    WRITES_A_PASS = 4,
    SHARED_COUNT = 128 // the first resources
};

typedef struct large_frame {
    sb_graph *graph;
    sb_resource *resources[SB_MAX_RESOURCES];
    sb_pass_desc passes[SB_MAX_PASSES];
} large_frame;

static void never_runs(sb_pass *pass, const void *data)
{
    (void)pass, (void)data;
}

static bool create_resources(large_frame *f, sb_error *error)
{
    for (uint32_t i = 0; i < SB_MAX_RESOURCES; i++) {
        const sb_resource_desc buffer = {"buffer", .size_bytes = 4, .shared = i < SHARED_COUNT};
        const sb_resource_desc image = {"image",
                                        VK_FORMAT_R16G16B16A16_SFLOAT,
                                        1024,
                                        1024,
                                        i % 8 == 1 ? 8 : 1,
                                        .usage =
                                            VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT,
                                        .shared = buffer.shared};
        f->resources[i] = sb_resource_create(f->graph, i % 4 ? &image : &buffer, error);
        if (!f->resources[i])
            return false;
    }
    return true;
}

// Odd strides, so that no pass has a resource twice.
static void describe_passes(large_frame *f)
{
    for (uint32_t p = 0; p < SB_MAX_PASSES; p++) {
        const bool cuda = p % 16 == 15;
        f->passes[p] =
            (sb_pass_desc){"pass", cuda ? SB_CUDA : SB_VULKAN, .run = never_runs, .keep = true};
        for (uint32_t i = 0; i < SB_MAX_USES; i++) {
            const uint32_t r = (7 * p + 37 * i) % (cuda ? SHARED_COUNT : SB_MAX_RESOURCES);
            const sb_access read = r % 4 ? SB_ACCESS_SAMPLED : SB_ACCESS_STORAGE_READ;
            f->passes[p].uses[i] =
                i < WRITES_A_PASS ? (sb_use){f->resources[r], SB_ACCESS_STORAGE_WRITE}
                                  : (sb_use){f->resources[r], read, 0, VK_REMAINING_MIP_LEVELS};
        }
    }
}

static bool time_frames(const large_frame *f, sb_stat *costs, sb_error *error)
{
    double declare_us[FRAME_COUNT], compile_us[FRAME_COUNT];
    for (size_t frame = 0; frame < FRAME_COUNT; frame++) {
        const int64_t begin_ns = sb_clock_ns();
        if (!sb_graph_begin_frame(f->graph, error))
            return false;
        for (size_t p = 0; p < SB_MAX_PASSES; p++)
            sb_graph_add_pass(f->graph, &f->passes[p]);
        const int64_t declared_ns = sb_clock_ns();
        if (!sb_graph_submit(f->graph, error))
            return false;
        declare_us[frame] = (double)(declared_ns - begin_ns) / 1e3;
        compile_us[frame] = (double)(sb_clock_ns() - declared_ns) / 1e3;
    }
    costs[SB_COST_GRAPH_DECLARE] = sb_stat_of(declare_us, FRAME_COUNT);
    costs[SB_COST_GRAPH_COMPILE] = sb_stat_of(compile_us, FRAME_COUNT);
    return true;
}

bool sb_bench_planning(sb_bench *bench, sb_error *error)
{
    large_frame *f = sb_allocate(1, sizeof *f, error);
    if (!f)
        return false;
    f->graph = sb_graph_create(&(sb_graph_desc){0}, error);
    bool ok = f->graph && create_resources(f, error);
    if (ok) {
        describe_passes(f);
        ok = time_frames(f, bench->results->host, error);
    }
    for (size_t i = 0; i < SB_MAX_RESOURCES; i++)
        sb_resource_destroy(f->resources[i]);
    sb_graph_destroy(f->graph);
    free(f);
    return ok;
}
