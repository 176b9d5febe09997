// Each mistake in a declaration is named, and the graph goes on. This uses only the public headers,
// and no GPU.
#include <skybridge/skybridge.h>

#include "tests/test.h"

static sb_graph *graph;
static sb_resource *picture, *small, *depth, *cube, *volume, *staging, *shared, *ring;

static void nothing(sb_pass *pass, const void *data)
{
    (void)pass, (void)data;
}

static sb_resource *create(sb_resource_desc desc)
{
    sb_error error;
    sb_resource *resource = sb_resource_create(graph, &desc, &error);
    assert_ok(resource, &error);
    return resource;
}

static void begin(void)
{
    sb_error error;
    assert_ok(sb_graph_begin_frame(graph, &error), &error);
}

static void submit(void)
{
    sb_error error;
    assert_ok(sb_graph_submit(graph, &error), &error);
}

static int open_graph(void **state)
{
    (void)state;
    const VkFormat rgba = VK_FORMAT_R8G8B8A8_UNORM;
    const VkFlags drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const VkFlags any = drawn | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    graph = sb_graph_create(&(sb_graph_desc){0}, &(sb_error){0});
    picture = create((sb_resource_desc){"picture", rgba, 64, 64, .usage = drawn});
    small = create((sb_resource_desc){"small", rgba, 8, 8, .usage = drawn, .shared = true});
    depth = create((sb_resource_desc){"depth", VK_FORMAT_D32_SFLOAT, 64, 64,
                                      .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
    cube = create((sb_resource_desc){"cube", rgba, 64, 64, 7, true, .usage = any, .shared = true});
    volume = create((sb_resource_desc){"volume", rgba, 64, 64, .depth = 4, .usage = any});
    staging = create((sb_resource_desc){"staging", .size_bytes = 4, .host_visible = true});
    shared = create((sb_resource_desc){"shared", .size_bytes = 4, .shared = true,
                                       .usage = VK_BUFFER_USAGE_INDEX_BUFFER_BIT});
    ring = create((sb_resource_desc){"ring", .size_bytes = 4, .copies = 3});
    begin();
    return 0;
}

static int close_graph(void **state)
{
    (void)state;
    sb_resource *all[] = {picture, small, depth, cube, volume, staging, shared, ring};
    for (size_t i = 0; i < SB_COUNT(all); i++)
        sb_resource_destroy(all[i]);
    return !sb_graph_destroy(graph);
}

// The open frame must be dropped, and a sound one must follow it. Then begins another.
static void expect_failure(sb_status status, const char *message)
{
    sb_error error = {0};
    const uint64_t frame = sb_graph_frame(graph);
    assert_false(sb_graph_submit(graph, &error));
    assert_string_equal(error.message, message);
    assert_int_equal(error.status, status);
    assert_int_equal(sb_graph_frame(graph), frame - 1);
    begin();
    sb_graph_add_pass(graph, &(sb_pass_desc){"sound", .run = nothing, .keep = true});
    submit();
    assert_int_equal(sb_graph_finished_frame(graph), frame);
    begin();
}

static void misuse_is_named_even_in_a_culled_pass(void **state)
{
    (void)state;
    const struct {
        sb_executor executor;
        sb_use first, second;
        const char *message;
    } cases[] = {
        // clang-format off
        {SB_VULKAN, {picture}, {0}, "'picture' with an access that no pass can have"},
        {SB_VULKAN, {staging, SB_ACCESS_INDIRECT + 1}, {0}, "'staging' with an access that no pass can have"},
        {SB_VULKAN, {cube, SB_ACCESS_SAMPLED, 5, 3}, {0}, "'cube' by mips that it lacks"},
        {SB_VULKAN, {cube, SB_ACCESS_SAMPLED, 2, UINT32_MAX - 1}, {0}, "'cube' by mips that it lacks"},
        {SB_VULKAN, {cube, SB_ACCESS_SAMPLED, 7, VK_REMAINING_MIP_LEVELS}, {0}, "'cube' by mips that it lacks"},
        {SB_VULKAN, {staging, SB_ACCESS_SAMPLED}, {0}, "'staging' as an image, but it is a buffer"},
        {SB_VULKAN, {cube, SB_ACCESS_VERTEX}, {0}, "'cube' as a buffer, but it is an image"},
        {SB_VULKAN, {picture, SB_ACCESS_STORAGE_WRITE}, {0}, "'picture' in a way that its usage flags do not allow"},
        {SB_VULKAN, {staging, SB_ACCESS_VERTEX}, {0}, "'staging' in a way that its usage flags do not allow"},
        {SB_CUDA, {staging, SB_ACCESS_STORAGE_WRITE}, {0}, "'staging' in CUDA, but it was not created as shared"},
        {SB_CUDA, {cube, SB_ACCESS_COLOR_WRITE}, {0}, "'cube' in a way that only a Vulkan pass can"},
        {SB_CUDA, {shared, SB_ACCESS_INDEX}, {0}, "'shared' in a way that only a Vulkan pass can"},
        {SB_VULKAN, {depth, SB_ACCESS_COLOR_WRITE}, {0}, "'depth' as colour, but its format is of depth"},
        {SB_VULKAN, {picture, SB_ACCESS_DEPTH_READ}, {0}, "'picture' as depth, but its format is of colour"},
        {SB_VULKAN, {volume, SB_ACCESS_COLOR_WRITE}, {0}, "'volume' as an attachment, which is one mip of a 2D image"},
        {SB_VULKAN, {picture, SB_ACCESS_COLOR_WRITE}, {small, SB_ACCESS_COLOR_BLEND}, "'small' as an attachment, but its other attachments have another size"},
        {SB_VULKAN, {depth, SB_ACCESS_DEPTH_READ}, {depth, SB_ACCESS_DEPTH_READ}, "'depth' as an attachment too many: there may be 8 of colour and 1 of depth"},
        {SB_VULKAN, {shared, SB_ACCESS_INDEX}, {shared, SB_ACCESS_INDEX}, "'shared' as a second index or indirect buffer"},
        {SB_VULKAN, {cube, SB_ACCESS_SAMPLED, 0, 2}, {cube, SB_ACCESS_STORAGE_WRITE, 1}, "'cube' twice"},
        {SB_VULKAN, {shared, SB_ACCESS_STORAGE_WRITE}, {shared, SB_ACCESS_INDEX}, "'shared' twice"},
        {SB_VULKAN, {volume, SB_ACCESS_SAMPLED, .as_cube = true}, {0}, "'volume' as a cube, which is for sampling one"},
        {SB_VULKAN, {shared, SB_ACCESS_STORAGE_READ, .previous = true}, {0}, "'shared' as it was last frame, which needs a ring that is not host-visible"},
        {SB_VULKAN, {ring, SB_ACCESS_STORAGE_WRITE, .previous = true}, {0}, "'ring' as it was last frame, and writes it"},
        {SB_VULKAN, {ring, SB_ACCESS_STORAGE_READ, .reserved = {1}}, {0}, "'ring' with reserved bytes that are not zero"},
        // clang-format on
    };
    for (size_t i = 0; i < SB_COUNT(cases); i++) {
        char message[256];
        snprintf(message, sizeof message, "the pass 'bad' uses %s", cases[i].message);
        sb_graph_add_pass(
            graph,
            &(sb_pass_desc){"bad", cases[i].executor, {cases[i].first, cases[i].second}, nothing});
        expect_failure(SB_ERROR_USAGE, message);
    }
    const sb_use missing = {NULL, SB_ACCESS_SAMPLED}, drawn = {picture, SB_ACCESS_COLOR_WRITE};
    sb_graph_add_pass(graph, &(sb_pass_desc){"gap", SB_VULKAN, {missing, drawn}, nothing});
    expect_failure(SB_ERROR_USAGE, "the pass 'gap' has no resource in use 0, but has in 1");
    sb_graph_add_pass(graph, &(sb_pass_desc){"idle"});
    expect_failure(SB_ERROR_USAGE,
                   "the pass 'idle' lacks a function to run, an executor, or its data");
}

static void outputs_that_would_not_arrive_are_refused(void **state)
{
    (void)state;
    sb_graph_keep_for_host(graph, staging);
    expect_failure(SB_ERROR_USAGE, "'staging' is to be read or shown, but no pass writes it");
    sb_graph_import(graph, picture, &(sb_import_desc){0});
    expect_failure(SB_ERROR_USAGE, "'picture' is to be read or shown, but no pass writes it");
    sb_graph_import(graph, picture, NULL);
    expect_failure(SB_ERROR_USAGE, "'picture' is to be read or shown, but no pass writes it");
    sb_graph_keep_for_host(graph, picture);
    expect_failure(SB_ERROR_USAGE, "'picture' is an image, and the host reads only buffers");
    sb_graph_keep_for_host(graph, shared);
    expect_failure(SB_ERROR_USAGE, "'shared' is shared, so only passes may use it");
    sb_graph_keep_for_host(graph, ring);
    expect_failure(SB_ERROR_USAGE, "'ring' is kept for the host, but is not host-visible");
    sb_graph_keep(graph, NULL);
    expect_failure(SB_ERROR_USAGE, "the frame has a resource that is NULL");
}

static void calls_out_of_order_are_refused(void **state)
{
    (void)state;
    sb_error error;
    submit();
    const uint64_t frame = sb_graph_frame(graph);
    assert_false(sb_graph_submit(graph, &error));
    assert_string_equal(error.message,
                        "there is no frame to submit: each needs an sb_graph_begin_frame");
    assert_int_equal(sb_graph_frame(graph), frame);

    sb_graph_keep(graph, picture);
    begin();
    expect_failure(SB_ERROR_USAGE,
                   "sb_graph_keep was called outside sb_graph_begin_frame and sb_graph_submit");
}

static void a_declared_resource_may_be_destroyed_but_not_used_again(void **state)
{
    (void)state;
    for (int again = 0; again < 2; again++) {
        sb_resource *brief = create((sb_resource_desc){"brief", .size_bytes = 4});
        sb_graph_add_pass(
            graph, &(sb_pass_desc){"fill", SB_VULKAN, {{brief, SB_ACCESS_COPY_WRITE}}, nothing});
        sb_graph_keep(graph, brief);
        sb_resource_destroy(brief);
        if (again) {
            sb_graph_keep(graph, brief);
            expect_failure(SB_ERROR_USAGE, "the frame has a resource that has been destroyed");
        } else {
            submit();
            begin();
        }
    }
}

static void note_barrier(void *found, const sb_plan_item *item)
{
    if (item->kind == SB_PLAN_BARRIER)
        *(sb_plan_item *)found = *item;
}

static void the_remaining_mips_get_their_barrier(void **state)
{
    (void)state;
    const sb_use write = {cube, SB_ACCESS_STORAGE_WRITE, 0, VK_REMAINING_MIP_LEVELS};
    const sb_use read = {cube, SB_ACCESS_SAMPLED, 1, VK_REMAINING_MIP_LEVELS};
    sb_graph_add_pass(graph, &(sb_pass_desc){"write", SB_VULKAN, {write}, nothing});
    sb_graph_add_pass(graph, &(sb_pass_desc){"read", SB_VULKAN, {read}, nothing, .keep = true});
    submit();
    sb_plan_item last = {0};
    sb_graph_explain(graph, note_barrier, &last);
    assert_int_equal(last.first_mip, 1);
    assert_int_equal(last.mip_count, 6);
    assert_int_equal(last.after.access, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT);
}

static void count_passes(void *count, const sb_plan_item *item)
{
    *(int *)count += item->kind == SB_PLAN_PASS;
}

static void declare_largest_frame(sb_resource *const *resources)
{
    for (uint32_t p = 0; p < SB_MAX_PASSES; p++) {
        sb_pass_desc pass = {"many", .run = nothing, .keep = true};
        for (uint32_t i = 0; i < SB_MAX_USES; i++) {
            sb_resource *resource = resources[(p * SB_MAX_USES + i) % SB_MAX_RESOURCES];
            pass.uses[i] = (sb_use){resource, SB_ACCESS_COPY_WRITE};
        }
        sb_graph_add_pass(graph, &pass);
    }
}

static void a_frame_may_reach_the_limits_and_not_pass_them(void **state)
{
    (void)state;
    sb_resource *buffers[SB_MAX_RESOURCES];
    for (size_t i = 0; i < SB_COUNT(buffers); i++)
        buffers[i] = create((sb_resource_desc){"many", .size_bytes = 4});
    declare_largest_frame(buffers);
    submit();
    int count = 0;
    sb_graph_explain(graph, count_passes, &count);
    assert_int_equal(count, 256);

    begin();
    declare_largest_frame(buffers);
    sb_graph_add_pass(graph, &(sb_pass_desc){"one more", .run = nothing});
    expect_failure(SB_ERROR_LIMIT, "a frame may have at most 256 passes");
    declare_largest_frame(buffers);
    sb_graph_keep(graph, picture);
    expect_failure(SB_ERROR_LIMIT, "a frame may have at most 512 resources");
    for (size_t i = 0; i < SB_COUNT(buffers); i++)
        sb_resource_destroy(buffers[i]);

    const char data[SB_MAX_PASS_DATA + 1] = {0};
    sb_graph_add_pass(graph, &(sb_pass_desc){"large", .run = nothing, .data = SB_BLOB(data)});
    expect_failure(SB_ERROR_LIMIT, "a frame may have at most 512 bytes of data in a pass");
}

static void a_resource_that_makes_no_sense_is_refused(void **state)
{
    (void)state;
    const VkFormat rgba = VK_FORMAT_R8G8B8A8_UNORM;
    const struct {
        sb_resource_desc desc;
        const char *message;
    } cases[] = {
        {{"r"}, "'r' needs either a format, a width and a height, or a size in bytes"},
        {{"r", rgba, 4}, "'r' needs either a format, a width and a height, or a size in bytes"},
        {{"r", rgba, 4, 4, .host_visible = true}, "'r' has fields of both an image and a buffer"},
        {{"r", rgba, 4, 8, .cube = true}, "'r' is a cube, so it must be square and have no depth"},
        {{"r", rgba, 4, 4, 4}, "'r' has more mips than its size allows"},
        {{"r", rgba, 4, 4, 2, .linear = true}, "'r' is linear, so it must be 2D and have one mip"},
        {{"r", .size_bytes = 4, .copies = 5}, "'r' may have at most 4 copies and 16 mips"},
        {{"r", .size_bytes = 4, .shared = true, .buffer = (VkBuffer)graph},
         "'r' is the caller's own, so sharing it takes sb_wrap"},
        {{"r", .size_bytes = 4, .reserved = {0, 1}},
         "the reserved bytes of an sb_resource_desc are not zero: it was not zeroed, or it is for "
         "a "
         "later libskybridge"},
    };
    for (size_t i = 0; i < SB_COUNT(cases); i++) {
        sb_error error;
        assert_null(sb_resource_create(graph, &cases[i].desc, &error));
        assert_string_equal(error.message, cases[i].message);
    }
}

static void a_bridge_that_was_not_made_is_noticed(void **state)
{
    sb_error error;
    assert_null(sb_graph_create(&(sb_graph_desc){NULL, (VkQueue)state}, &error));
    assert_string_equal(error.message,
                        "a graph needs a queue, and a bridge made with SB_ABILITY_GRAPH");
}

static void a_group_of_one_dimension_divides_by_no_zero(void **state)
{
    (void)state;
    const VkExtent3D groups = sb_groups_for(1000, 1, (VkExtent3D){256});
    assert_memory_equal(&groups, (&(VkExtent3D){4, 1, 1}), sizeof groups);
}

#define WITH_GRAPH(test) cmocka_unit_test_setup_teardown(test, open_graph, close_graph)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_GRAPH(misuse_is_named_even_in_a_culled_pass),
        WITH_GRAPH(outputs_that_would_not_arrive_are_refused),
        WITH_GRAPH(calls_out_of_order_are_refused),
        WITH_GRAPH(a_declared_resource_may_be_destroyed_but_not_used_again),
        WITH_GRAPH(the_remaining_mips_get_their_barrier),
        WITH_GRAPH(a_frame_may_reach_the_limits_and_not_pass_them),
        WITH_GRAPH(a_resource_that_makes_no_sense_is_refused),
        cmocka_unit_test(a_bridge_that_was_not_made_is_noticed),
        cmocka_unit_test(a_group_of_one_dimension_divides_by_no_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
