// How kernels get their arguments, in the stream and inline. Each writes 16 floats.
#include <string.h>

#include "passes/transfer.h"
#include "tests/faults/harness.h"

#if SB_HAVE_CUDA
#include <cuda.h>
#endif

extern const sb_cuda_code kernels_cu;

static sb_graph *graph;
static sb_executor executor;
static sb_error error;

typedef struct launch {
    const char *name;
    uint32_t shared_bytes;
    sb_blob parameters;
    const sb_cuda_code *code;
} launch;

static void run(sb_pass *pass, const void *data)
{
    const launch *l = data;
    const sb_kernel kernel = {
        l->code ? l->code : &kernels_cu, l->name, {16, 1, 1}, l->shared_bytes};
    const sb_cuda_view *view = sb_pass_binding(pass, 0).cuda;
    const uint32_t row_bytes = view ? (uint32_t)view->row_bytes : 0;
    sb_pass_launch(pass, &kernel, (VkExtent3D){1, 1, 1},
                   row_bytes ? SB_BLOB(row_bytes) : l->parameters);
}

static void copy_buffer(sb_pass *pass, const void *data)
{
    (void)data;
    vkCmdCopyBuffer(sb_pass_commands(pass), sb_pass_binding(pass, 0).buffer,
                    sb_pass_binding(pass, 1).buffer, 1, &(VkBufferCopy){.size = 64});
}

static const sb_resource_desc plain_buffer = {"floats", .size_bytes = 64};

// The floats must be `first`, then `step` more each time, starting again after `period` of them.
static bool expect_floats(sb_resource_desc desc, launch l, float first, float step, int period)
{
    desc.shared = true;
    sb_resource *target = sb_resource_create(graph, &desc, &error);
    sb_resource *staging = sb_staging_create(graph, "results", 64, 1, &error);
    assert_ok(target && staging && sb_graph_begin_frame(graph, &error), &error);
    sb_graph_add_pass(
        graph,
        &(sb_pass_desc){"kernel", executor, {{target, SB_ACCESS_STORAGE_WRITE}}, run, SB_BLOB(l)});
    const sb_pass_desc copy = {
        "copy", .uses = {{target, SB_ACCESS_COPY_READ}, {staging, SB_ACCESS_COPY_WRITE}},
        .run = copy_buffer};
    if (desc.size_bytes)
        sb_graph_add_pass(graph, &copy);
    else
        sb_add_readback(graph, target, 0, 1, staging);
    sb_graph_keep_for_host(graph, staging);
    const bool ok = sb_graph_submit(graph, &error) && sb_graph_finish(graph, &error);
    float found[16];
    memcpy(found, sb_resource_mapped(staging, 0), sizeof found);
    sb_resource_destroy(staging);
    sb_resource_destroy(target);
    for (int i = 0; ok && !standin_enabled && i < 16; i++)
        assert_float_equal(found[i], first + step * (float)(i % period), 0);
    return ok;
}

static void a_float4_is_aligned_after_one_use(void **state)
{
    (void)state;
    const float tint[8] = {1, 2, 3, 4, 10};
    assert_ok(expect_floats(plain_buffer, (launch){"store_tint", 0, SB_BLOB(tint)}, 10, 10, 4),
              &error);
}

static void a_kernel_has_dynamic_shared_memory(void **state)
{
    (void)state;
    // In the stream, more than a kernel gets without asking.
    const uint32_t word_count = executor == SB_CUDA ? 15000 : 10000;
    const launch l = {"reverse_through_shared", 4 * word_count, SB_BLOB(word_count)};
    assert_ok(expect_floats(plain_buffer, l, 15, -1, 16), &error);
}

static void a_kernel_writes_a_volume(void **state)
{
    (void)state;
    const sb_resource_desc volume = {
        "volume", VK_FORMAT_R32_SFLOAT, 2, 2, .depth = 4, .usage = VK_IMAGE_USAGE_STORAGE_BIT};
    assert_ok(expect_floats(volume, (launch){"number_volume"}, 0, 1, 16), &error);
}

static void a_linear_image_is_a_pointer_and_a_pitch_in_the_stream(void **state)
{
    (void)state;
    const sb_resource_desc rows = {
        "rows", VK_FORMAT_R32_SFLOAT, 4, 4, .linear = true, .usage = VK_IMAGE_USAGE_STORAGE_BIT};
    const bool ok = expect_floats(rows, (launch){"number_rows"}, 0, 1, 16);
    if (executor == SB_CUDA)
        assert_ok(ok, &error);
    else
        assert_true(!ok && strstr(error.message, "an inline kernel cannot take a linear image"));
}

static void ptx_may_come_from_anywhere_and_change_where_it_lies(void **state)
{
    (void)state;
    char text[] = ".version 6.3\n.target sm_60\n.address_size 64\n"
                  ".visible .entry fill(.param .u64 out) {\n"
                  "  .reg .b64 a, b; .reg .b32 i; .reg .f32 v;\n"
                  "  ld.param.u64 a, [out]; mov.u32 i, %tid.x; mul.wide.u32 b, i, 4;\n"
                  "  add.u64 a, a, b; mov.f32 v, 3.0; st.global.f32 [a], v; ret;\n"
                  "}\nand this is not part of it";
    const sb_blob ptx = {text, (size_t)(strstr(text, "and this") - text)};
    const launch l = {"fill", .code = &(sb_cuda_code){.ptx = &ptx}};
    assert_ok(expect_floats(plain_buffer, l, 3, 0, 1), &error);
    *strstr(text, "3.0") = '7';
    assert_ok(expect_floats(plain_buffer, l, 7, 0, 1), &error);
}

static void dispatch(sb_pass *pass, const void *data)
{
    (void)data;
    sb_pass_dispatch(pass, &(sb_shader){0}, (VkExtent3D){1, 1, 1}, (sb_blob){0});
}

static void launch_grid(sb_pass *pass, const void *blocks)
{
    sb_pass_launch(pass, &(sb_kernel){&kernels_cu, "number_volume", {16, 1, 1}},
                   *(const VkExtent3D *)blocks, (sb_blob){0});
}

static void expect_refused_grid(VkExtent3D blocks, const char *message)
{
    assert_ok(sb_graph_begin_frame(graph, &error), &error);
    sb_graph_add_pass(graph, &(sb_pass_desc){"grid", executor, .run = launch_grid, SB_BLOB(blocks),
                                             .keep = true});
    assert_false(sb_graph_submit(graph, &error));
    assert_non_null(strstr(error.message, message));
}

static void mistakes_fail_the_pass_and_not_the_graph(void **state)
{
    assert_false(expect_floats(plain_buffer, (launch){"store_tint"}, 0, 0, 1));
    assert_string_equal(error.message, "in the pass 'kernel': the kernel takes 32 bytes of "
                                       "parameters after the pass's uses, and was given 0");
    assert_false(expect_floats(plain_buffer, (launch){"missing"}, 0, 0, 1));
    assert_non_null(strstr(error.message, "the PTX has no kernel named missing"));
    const launch empty = {"store_tint", .code = &(sb_cuda_code){.ptx = &(sb_blob){""}}};
    assert_false(expect_floats(plain_buffer, empty, 0, 0, 1));
    assert_non_null(strstr(error.message, "store_tint has no PTX: the program was built without"));
    expect_refused_grid((VkExtent3D){4}, "a grid needs all three dimensions");
    expect_refused_grid((VkExtent3D){1, 65536, 1},
                        "at most 2147483647x65535x65535, and not 1x65536");

    assert_ok(sb_graph_begin_frame(graph, &error), &error);
    sb_graph_add_pass(graph, &(sb_pass_desc){"shader", SB_CUDA, .run = dispatch, .keep = true});
    assert_false(sb_graph_submit(graph, &error));
    assert_string_equal(error.message, "in the pass 'shader': a CUDA pass cannot dispatch or draw");
    a_float4_is_aligned_after_one_use(state);
}

#if SB_HAVE_CUDA
static void expect_refusal(const sb_cuda_code *code, const char *name, const char *words)
{
    assert_false(expect_floats(plain_buffer, (launch){name, .code = code}, 0, 0, 1));
    if (!strstr(error.message, words))
        fail_msg("'%s' lacks '%s'", error.message, words);
}
#endif

static void a_driver_older_than_the_kernels_is_named(void **state)
{
    (void)state;
#if SB_HAVE_CUDA
    extern const sb_cuda_code trap_cu;
    char words[128];
    snprintf(words, sizeof words, "runs CUDA 11.4, which is older than the kernels' %d.%d; update",
             CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
    static char old[] = "STANDIN_CUDA_VERSION=11040";
    putenv(old);
    expect_refusal(&trap_cu, "trap", words);
    expect_refusal(&(sb_cuda_code){.ptx = trap_cu.ptx}, "trap", words);

    const char minor[] = "// Cuda compilation tools, release 11.8, V11.8.89\n.version 7.8\n";
    expect_refusal(&(sb_cuda_code){.ptx = &SB_BLOB(minor)}, "any", "older than the kernels' 11.8");
    const char bare[] = ".version 7.8\n";
    expect_refusal(&(sb_cuda_code){.ptx = &SB_BLOB(bare)}, "any", "older than the kernels' PTX");
#endif
}

int main(int argc, char **argv)
{
    (void)argc;
    sb_path path;
    sb_engine *engine = harness_start(argv[1], true, &path);
    graph = engine->graph;
    executor = path == SB_PATH_CUDA ? SB_CUDA : SB_VULKAN;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_float4_is_aligned_after_one_use),
        cmocka_unit_test(a_kernel_has_dynamic_shared_memory),
        cmocka_unit_test(a_kernel_writes_a_volume),
        cmocka_unit_test(a_linear_image_is_a_pointer_and_a_pitch_in_the_stream),
        cmocka_unit_test(ptx_may_come_from_anywhere_and_change_where_it_lies),
        cmocka_unit_test(mistakes_fail_the_pass_and_not_the_graph),
    };
    const struct CMUnitTest last[] = {cmocka_unit_test(a_driver_older_than_the_kernels_is_named)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return rig_stop(engine,
                    failures + (standin_enabled ? cmocka_run_group_tests(last, NULL, NULL) : 0));
}
