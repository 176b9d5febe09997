// What the graph makes of the product's own frames, and of mistakes. None of this needs a GPU.
#include "passes/cubemap.h"
#include "passes/skybox.h"
#include "passes/transfer.h"
#include "tests/test.h"

static struct {
    sb_graph *graph;
    sb_resource *panorama, *picture, *buffer, *shared_buffer;
    sb_cube cube;
} f;

static void nothing(sb_pass *pass, const void *data)
{
    (void)pass, (void)data;
}

static void open_graph(uint32_t cubes)
{
    sb_error error;
    f.graph = sb_graph_create(&(sb_graph_desc){0}, &error);
    assert_ok(f.graph, &error);
    const sb_resource_desc picture = {"picture", VK_FORMAT_R8G8B8A8_UNORM, 64, 64,
                                      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    const sb_resource_desc shared = {"shared buffer", .size_bytes = 4, .shared = true};
    f.panorama = sb_panorama_create(f.graph, &(sb_image){256, 128}, &error);
    f.picture = sb_resource_create(f.graph, &picture, &error);
    f.buffer = sb_staging_create(f.graph, "buffer", 1U << 14, SB_FRAME_SLOTS, &error);
    f.shared_buffer = sb_resource_create(f.graph, &shared, &error);
    assert_ok(f.panorama && f.picture && f.buffer && f.shared_buffer &&
                  sb_cube_init(&f.cube, f.graph, &(sb_cube_desc){64, .mips = true, .copies = cubes},
                               &error) &&
                  sb_graph_begin_frame(f.graph, &error),
              &error);
}

static void close_graph(void)
{
    sb_cube_destroy(&f.cube);
    sb_resource_destroy(f.shared_buffer);
    sb_resource_destroy(f.buffer);
    sb_resource_destroy(f.picture);
    sb_resource_destroy(f.panorama);
    sb_graph_destroy(f.graph);
}

// A letter for each batch (V or C), then for each acquire (<), pass (its initial) and release (>).
static void describe_plan(char *text)
{
    const sb_plan *plan = sb_graph_plan(f.graph);
    for (const sb_batch *batch = plan->batches; batch < plan->batches + plan->batch_count;
         batch++) {
        *text++ = batch->executor == SB_CUDA ? 'C' : 'V';
        for (uint32_t i = 0; i < batch->opening.count; i++)
            *text++ = '<';
        for (uint32_t i = batch->steps.first; i < sb_span_end(batch->steps); i++)
            *text++ = sb_graph_declaration(f.graph)->passes[plan->steps[i].pass].name[0];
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
        const sb_batch *batches = sb_graph_plan(f.graph)->batches;
        assert_int_equal(batches[0].wait_value, batches[1].signal_value - cubes);
        assert_int_equal(batches[1].wait_value, batches[0].signal_value);
        close_graph();
    }
}

// Submits the open graph's frame, which must fail, as must the next. Then opens another.
static void expect_failure(sb_status status, const char *message)
{
    sb_error error = {0}, again = {0};
    assert_false(sb_graph_submit(f.graph, &error));
    assert_false(sb_graph_begin_frame(f.graph, &again));
    assert_string_equal(error.message, message);
    assert_string_equal(again.message, message);
    assert_int_equal(error.status, status);
    close_graph();
    open_graph(1);
}

static void expect_misuse(sb_executor executor, sb_use first, sb_use second, const char *how)
{
    char message[256];
    snprintf(message, sizeof message, "the pass 'bad' uses %s", how);
    sb_graph_add_pass(f.graph, &(sb_pass_desc){"bad", executor, {first, second}, nothing});
    expect_failure(SB_ERROR_USAGE, message);
}

static void misuse_is_named_even_in_a_culled_pass(void **state)
{
    (void)state;
    const sb_use none = {0};
    open_graph(1);
    expect_misuse(SB_VULKAN, (sb_use){f.picture}, none,
                  "'picture' with an access that no pass can have");
    expect_misuse(SB_VULKAN, (sb_use){f.buffer, SB_ACCESS_HOST_READ}, none,
                  "'buffer' with an access that no pass can have");
    expect_misuse(SB_VULKAN, (sb_use){f.cube.image, SB_ACCESS_SAMPLED, 5, 3}, none,
                  "'cube' by mips that it lacks");
    expect_misuse(SB_VULKAN, (sb_use){f.buffer, SB_ACCESS_SAMPLED}, none,
                  "'buffer' as an image, but it is a buffer");
    expect_misuse(SB_CUDA, (sb_use){f.panorama, SB_ACCESS_STORAGE_WRITE}, none,
                  "'panorama' in a way that its usage flags do not allow");
    expect_misuse(SB_CUDA, (sb_use){f.buffer, SB_ACCESS_STORAGE_WRITE}, none,
                  "'buffer' in CUDA, but it was not created as shared");
    expect_misuse(SB_CUDA, (sb_use){f.cube.image, SB_ACCESS_COLOR_WRITE}, none,
                  "'cube' as an attachment, of which a Vulkan pass has one and a CUDA pass none");
    expect_misuse(SB_VULKAN, (sb_use){f.picture, SB_ACCESS_COLOR_WRITE},
                  (sb_use){f.cube.image, SB_ACCESS_COLOR_BLEND},
                  "'cube' as an attachment, of which a Vulkan pass has one and a CUDA pass none");
    expect_misuse(SB_VULKAN, (sb_use){f.cube.image, SB_ACCESS_SAMPLED, 0, 2},
                  (sb_use){f.cube.image, SB_ACCESS_STORAGE_WRITE, 1}, "'cube' twice");
    close_graph();
}

static void outputs_that_would_not_arrive_are_refused(void **state)
{
    (void)state;
    open_graph(1);
    sb_graph_keep_for_host(f.graph, f.buffer);
    expect_failure(SB_ERROR_USAGE, "'buffer' is to be read or shown, but no pass writes it");
    sb_graph_import_swapchain_image(f.graph, &(sb_swapchain_image){0});
    expect_failure(SB_ERROR_USAGE, "'swapchain' is to be read or shown, but no pass writes it");
    sb_graph_keep_for_host(f.graph, f.picture);
    expect_failure(SB_ERROR_USAGE, "'picture' is an image, and the host reads only buffers");
    sb_graph_keep_for_host(f.graph, f.shared_buffer);
    expect_failure(SB_ERROR_USAGE, "'shared buffer' is shared, so only passes may use it");
    close_graph();
}

static void limits_are_named(void **state)
{
    (void)state;
    open_graph(1);
    for (int i = 0; i <= SB_MAX_PASSES; i++)
        sb_graph_add_pass(f.graph, &(sb_pass_desc){"many", .run = nothing});
    expect_failure(SB_ERROR_LIMIT, "a frame may have at most 48 passes");

    const char data[SB_MAX_PASS_DATA + 1] = {0};
    sb_graph_add_pass(f.graph, &(sb_pass_desc){"large", .run = nothing, .data = SB_BLOB(data)});
    expect_failure(SB_ERROR_LIMIT, "a frame may have at most 256 bytes of data in a pass");

    sb_error error;
    sb_resource *buffers[SB_MAX_RESOURCES + 1];
    for (size_t i = 0; i < SB_COUNT(buffers); i++) {
        buffers[i] = sb_staging_create(f.graph, "many", 4, 1, &error);
        assert_ok(buffers[i], &error);
        sb_graph_keep(f.graph, buffers[i]);
    }
    assert_false(sb_graph_submit(f.graph, &error));
    assert_string_equal(error.message, "a frame may have at most 24 resources");
    for (size_t i = 0; i < SB_COUNT(buffers); i++)
        sb_resource_destroy(buffers[i]);

    assert_null(sb_staging_create(f.graph, "ring", 4, SB_MAX_COPIES + 1, &error));
    assert_string_equal(error.message, "'ring' may have at most 4 copies and 16 mips");
    close_graph();
}

static void too_many_barriers_are_an_error(void **state)
{
    (void)state;
    // Each pass needs a barrier for each mip, since neighbours were last written differently.
    static sb_frame frame = {.pass_count = SB_MAX_PASSES, .resource_count = SB_MAX_RESOURCES};
    for (uint32_t r = 0; r < SB_MAX_RESOURCES; r++) {
        frame.resources[r] = (sb_frame_resource){"image", SB_MAX_MIPS, .is_output = true};
        for (uint32_t mip = 0; mip < SB_MAX_MIPS; mip += 2)
            frame.resources[r].state.mips[mip].write.layout = VK_IMAGE_LAYOUT_GENERAL;
    }
    for (uint32_t k = 0; k < SB_MAX_PASSES * SB_MAX_USES; k++) {
        sb_frame_pass *pass = &frame.passes[k / SB_MAX_USES];
        pass->uses[pass->use_count++] =
            (sb_frame_use){k % SB_MAX_RESOURCES, SB_ACCESS_COPY_WRITE, 0, SB_MAX_MIPS};
    }
    static sb_plan plan;
    sb_error error;
    assert_false(sb_plan_compile(&frame, &plan, &error));
    assert_string_equal(error.message, "the frame needs over 512 barriers");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_path_settles_after_one_turn_of_the_ring),
        cmocka_unit_test(a_ring_lets_cuda_run_ahead),
        cmocka_unit_test(misuse_is_named_even_in_a_culled_pass),
        cmocka_unit_test(outputs_that_would_not_arrive_are_refused),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(too_many_barriers_are_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
