// What the graph makes of the product's own frames. None of this needs a GPU.
#include "graph/internal.h"
#include "passes/cubemap.h"
#include "passes/skybox.h"
#include "passes/transfer.h"
#include "tests/test.h"

static struct {
    sb_graph *graph;
    sb_resource *panorama, *picture, *buffer;
    sb_cube cube;
} f;

static void open_graph(uint32_t cubes)
{
    sb_error error;
    f.graph = sb_graph_create(&(sb_graph_desc){0}, &error);
    assert_ok(f.graph, &error);
    const sb_resource_desc picture = {"picture", VK_FORMAT_R8G8B8A8_UNORM, 64, 64,
                                      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    f.panorama = sb_panorama_create(f.graph, &(sb_image){256, 128}, &error);
    f.picture = sb_resource_create(f.graph, &picture, &error);
    f.buffer = sb_staging_create(f.graph, "buffer", 1U << 14, SB_FRAME_SLOTS, &error);
    assert_ok(f.panorama && f.picture && f.buffer &&
                  sb_cube_init(&f.cube, f.graph, &(sb_cube_desc){64, .mips = true, .copies = cubes},
                               &error),
              &error);
}

static void close_graph(void)
{
    sb_cube_destroy(&f.cube);
    sb_resource_destroy(f.buffer);
    sb_resource_destroy(f.picture);
    sb_resource_destroy(f.panorama);
    sb_graph_destroy(f.graph);
}

// A letter for each batch (V or C), then for each acquire (<), pass (its initial) and release (>).
static void describe_plan(char *text)
{
    const sb_plan *plan = &f.graph->plan;
    for (const sb_batch *batch = plan->batches; batch < plan->batches + plan->batch_count;
         batch++) {
        *text++ = batch->executor == SB_CUDA ? 'C' : 'V';
        for (uint32_t i = 0; i < batch->opening.count; i++)
            *text++ = '<';
        for (uint32_t i = batch->steps.first; i < sb_span_end(batch->steps); i++)
            *text++ = f.graph->frame.passes[plan->steps[i].pass].name[0];
        for (uint32_t i = batch->closing.first; i < sb_span_end(batch->closing); i++)
            if (plan->barriers[i].transfer && plan->barriers[i].first_mip == 0)
                *text++ = '>';
    }
    *text = 0;
}

static void expect_frames(uint32_t count, sb_path path, const char *expected)
{
    for (uint32_t i = 0; i < count; i++) {
        sb_error error;
        assert_ok(sb_graph_begin_frame(f.graph, &error), &error);
        sb_add_cubemap(f.graph, &(sb_cubemap_job){path, f.panorama, f.cube});
        sb_add_skybox(f.graph, &(sb_skybox_job){f.cube, .target = f.picture});
        sb_add_readback(f.graph, f.picture, 0, 1, f.buffer);
        assert_ok(sb_graph_submit(f.graph, &error), &error);
        char found[64];
        describe_plan(found);
        assert_string_equal(found, expected);
    }
}

// The mips are culled, since the skybox does not read them.
static void each_path_settles_after_one_turn_of_the_ring(void **state)
{
    (void)state;
    for (uint32_t cubes = 1; cubes <= 3; cubes++) {
        open_graph(cubes);
        expect_frames(8, SB_PATH_GLSL, "Vcsr");
        expect_frames(1, SB_PATH_CUDA, "V>>CcV<sr>");
        expect_frames(cubes - 1, SB_PATH_CUDA, "V>CcV<sr>");
        expect_frames(8, SB_PATH_CUDA, "CcV<sr>");
        expect_frames(1, SB_PATH_INLINE, "V<<csr");
        expect_frames(cubes - 1, SB_PATH_INLINE, "V<csr");
        expect_frames(8, SB_PATH_INLINE, "Vcsr");
        close_graph();
    }
}

static void a_ring_lets_cuda_run_ahead(void **state)
{
    (void)state;
    for (uint32_t cubes = 1; cubes <= 3; cubes++) {
        open_graph(cubes);
        expect_frames(1, SB_PATH_CUDA, "V>>CcV<sr>");
        expect_frames(cubes - 1, SB_PATH_CUDA, "V>CcV<sr>");
        expect_frames(8, SB_PATH_CUDA, "CcV<sr>");
        const sb_batch *batches = f.graph->plan.batches;
        assert_int_equal(batches[0].wait_value, batches[1].signal_value - cubes);
        assert_int_equal(batches[1].wait_value, batches[0].signal_value);
        close_graph();
    }
}

static void too_many_barriers_are_an_error(void **state)
{
    (void)state;
    // Neighbouring mips were last written differently, and so need a barrier each: in a first pass,
    // and again in each that reads them in a new way.
    static const sb_ownership ownership;
    static sb_mip_state mips[SB_MAX_MIPS];
    static sb_frame frame = {.pass_count = SB_MAX_PASSES, .resource_count = SB_MAX_RESOURCES};
    for (uint32_t mip = 0; mip < SB_MAX_MIPS; mip++)
        mips[mip].write = (sb_scope){VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT << mip % 2,
                                     .layout = VK_IMAGE_LAYOUT_GENERAL};
    for (uint32_t r = 0; r < SB_MAX_RESOURCES; r++)
        frame.resources[r] = (sb_frame_resource){
            "image", 0, SB_MAX_MIPS, .shared = true, .ownership = &ownership, .mips = mips};
    const sb_access reads[] = {SB_ACCESS_SAMPLED, SB_ACCESS_STORAGE_READ, SB_ACCESS_COPY_READ};
    for (uint32_t k = 0; k < SB_MAX_PASSES * SB_MAX_USES; k++) {
        sb_frame_pass *pass = &frame.passes[k / SB_MAX_USES];
        pass->keep = true;
        pass->uses[pass->use_count++] =
            (sb_frame_use){k % SB_MAX_RESOURCES, reads[k / SB_MAX_RESOURCES % 3], 0, SB_MAX_MIPS};
    }
    static sb_plan plan;
    sb_error error;
    assert_false(sb_plan_compile(&frame, &plan, &error));
    assert_string_equal(error.message, "the frame needs over 16384 barriers");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_path_settles_after_one_turn_of_the_ring),
        cmocka_unit_test(a_ring_lets_cuda_run_ahead),
        cmocka_unit_test(too_many_barriers_are_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
