// Slow work is not dead work, and only the caller sets a time limit.
#include "base/clock.h"
#include "tests/faults/harness.h"

extern const sb_cuda_code trap_cu;

static const uint32_t long_ms = 4500;
static sb_engine *engine;
static sb_graph *graph;
static sb_resource *buffer;
static VkSemaphore gate; // that Vulkan's batch waits for
static int64_t open_gate_after_ns, give_up_after_ns;
static uint64_t gate_value;

static void open_gate(void)
{
    const VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate,
                                        gate_value};
    vkSignalSemaphore(engine->gpu->device, &info);
    open_gate_after_ns = INT64_MAX;
}

static bool keep_waiting(void *user, int64_t waited_ns)
{
    (void)user;
    if (waited_ns > open_gate_after_ns)
        open_gate();
    return waited_ns < give_up_after_ns;
}

static void linger(sb_pass *pass, const void *milliseconds)
{
    const VkExtent3D one = {1, 1, 1};
    sb_pass_launch(pass, &(sb_kernel){&trap_cu, "linger", one}, one,
                   (sb_blob){milliseconds, sizeof(uint32_t)});
}

// Vulkan releases the buffer once the gate opens, a kernel lingers, and Vulkan takes it back.
static void submit_frame(bool gated, uint32_t kernel_ms)
{
    sb_error error;
    assert_ok(sb_graph_begin_frame(graph, &error), &error);
    gate_value += gated;
    sb_graph_import(graph, buffer, &(sb_import_desc){.wait = {gate, gate_value}});
    sb_graph_add_pass(
        graph,
        &(sb_pass_desc){
            "linger", SB_CUDA, {{buffer, SB_ACCESS_COPY_WRITE}}, linger, SB_BLOB(kernel_ms)});
    assert_ok(sb_graph_submit(graph, &error), &error);
}

static void finish(void)
{
    sb_error error;
    assert_ok(sb_graph_finish(graph, &error), &error);
    assert_int_equal(sb_graph_finished_frame(graph), sb_graph_frame(graph));
}

static void a_long_kernel_finishes(void **state)
{
    (void)state;
    submit_frame(false, long_ms);
    submit_frame(false, 0);
    finish();
}

static void a_long_batch_finishes(void **state)
{
    (void)state;
    submit_frame(true, 0);
    open_gate_after_ns = long_ms * SB_MILLISECOND;
    finish();
}

static void the_caller_may_give_up_and_try_again(void **state)
{
    (void)state;
    sb_error error;
    submit_frame(true, 0);
    give_up_after_ns = 50 * SB_MILLISECOND;
    const bool finished = sb_graph_finish(graph, &error);
    give_up_after_ns = INT64_MAX;
    open_gate();
    assert_false(finished);
    assert_int_equal(error.status, SB_ERROR_INTERRUPTED);
    finish();
}

// Were destroying to wait, it would ask keep_waiting, which would open the gate.
static void a_resource_is_freed_after_its_frame_and_no_sooner(void **state)
{
    (void)state;
    submit_frame(true, 0);
    const long alive = ledger.alive[LEDGER_VULKAN];
    open_gate_after_ns = 0;
    sb_resource_destroy(buffer);
    buffer = NULL;
    const bool waited = open_gate_after_ns != 0;
    const long freed_at_once = alive - ledger.alive[LEDGER_VULKAN];
    finish();
    assert_false(waited);
    assert_int_equal(freed_at_once, 0);
    assert_int_equal(alive - ledger.alive[LEDGER_VULKAN], 2); // the buffer and its memory
}

int main(int argc, char **argv)
{
    (void)argc;
    sb_path path;
    sb_error error;
    engine = harness_start(argv[1], true, &path);
    open_gate_after_ns = give_up_after_ns = INT64_MAX;
    gate = rig_timeline(engine);
    graph = sb_graph_create(
        &(sb_graph_desc){engine->bridge, engine->gpu->queue, .keep_waiting = keep_waiting}, &error);
    assert_ok(graph, &error);
    buffer = sb_resource_create(
        graph, &(sb_resource_desc){"token", .size_bytes = 4, .shared = true}, &error);
    assert_ok(buffer, &error);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_kernel_finishes),
        cmocka_unit_test(a_long_batch_finishes),
        cmocka_unit_test(the_caller_may_give_up_and_try_again),
        cmocka_unit_test(a_resource_is_freed_after_its_frame_and_no_sooner),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sb_resource_destroy(buffer);
    sb_graph_destroy(graph);
    vkDestroySemaphore(engine->gpu->device, gate, NULL);
    return rig_stop(engine, failures);
}
