// The check of test_frames.c does fail when the two APIs are out of order. Each breakage only lets
// work start too soon, so none can hang.
#include "bridge/bridge.h"
#include "cuda/driver.h"
#include "tests/graph/scene.h"
#include "tests/passes/rig.h"

static sb_engine *engine;
static sb_cuda_driver real_cuda;
static PFN_vkQueueSubmit2 real_submit;

static CUresult skip_cuda_wait(const CUexternalSemaphore *semaphores,
                               const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *waits, unsigned count,
                               CUstream stream)
{
    (void)semaphores, (void)waits, (void)count, (void)stream;
    return CUDA_SUCCESS;
}

static CUresult signal_a_frame_ahead(const CUexternalSemaphore *semaphores,
                                     const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *signals,
                                     unsigned count, CUstream stream)
{
    CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS ahead = signals[0];
    ahead.params.fence.value++;
    return real_cuda.cuSignalExternalSemaphoresAsync(semaphores, &ahead, count, stream);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit_without_waiting(VkQueue queue, uint32_t count,
                                                             const VkSubmitInfo2 *infos,
                                                             VkFence fence)
{
    VkSubmitInfo2 hasty = infos[0];
    hasty.waitSemaphoreInfoCount = 0;
    return real_submit(queue, count, &hasty, fence);
}

// Draws some frames soundly, then more through these functions, and counts the wrong ones.
static uint32_t count_wrong_frames(const sb_cuda_driver *cuda, PFN_vkQueueSubmit2 submit)
{
    // A wrong signal spoils a timeline, so each run has a bridge of its own. The one cube is large,
    // so that the host is always frames ahead, and whatever does not wait does overtake.
    sb_error error;
    sb_runner runner;
    assert_ok(rig_start_runner(&runner, engine, SB_PATH_CUDA, &error), &error);
    scene s;
    bool ok = scene_init(&s, runner.graph, &(scene_desc){512, {4096, SB_PIXEL_RGBA16F}}, &error) &&
              scene_draw(&s, SB_PATH_CUDA, 20, &error) && scene_finish(&s, &error);
    const uint32_t wrong_before = s.wrong;

    runner.bridge->stream->driver = *cuda;
    runner.bridge->vk.vkQueueSubmit2 = submit;
    // The timelines no longer say when the stream has finished.
    ok = ok && scene_draw(&s, SB_PATH_CUDA, 200, &error) && scene_finish(&s, &error);
    sb_stream_finish(runner.bridge->stream);
    scene_destroy(&s);
    sb_runner_destroy(&runner);

    assert_ok(ok, &error);
    print_message("%u of 20 frames wrong before, %u of 200 after; %u queued behind another\n",
                  wrong_before, s.wrong - wrong_before, s.queued_behind);
    assert_int_equal(wrong_before, 0);
    return s.wrong;
}

static void with_nothing_broken_no_frame_is_wrong(void **state)
{
    (void)state;
    assert_int_equal(count_wrong_frames(&real_cuda, real_submit), 0);
}

static void without_cudas_wait_frames_are_wrong(void **state)
{
    (void)state;
    sb_cuda_driver broken = real_cuda;
    broken.cuWaitExternalSemaphoresAsync = skip_cuda_wait;
    assert_true(count_wrong_frames(&broken, real_submit) > 0);
}

static void without_vulkans_wait_frames_are_wrong(void **state)
{
    (void)state;
    assert_true(count_wrong_frames(&real_cuda, submit_without_waiting) > 0);
}

static void with_a_signal_too_high_frames_are_wrong(void **state)
{
    (void)state;
    sb_cuda_driver broken = real_cuda;
    broken.cuSignalExternalSemaphoresAsync = signal_a_frame_ahead;
    assert_true(count_wrong_frames(&broken, real_submit) > 0);
}

int main(void)
{
    sb_path path;
    engine = rig_start("cuda", false, &path);
    real_cuda = engine->bridge->stream->driver;
    real_submit = vkQueueSubmit2;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_nothing_broken_no_frame_is_wrong),
        cmocka_unit_test(without_cudas_wait_frames_are_wrong),
        cmocka_unit_test(without_vulkans_wait_frames_are_wrong),
        cmocka_unit_test(with_a_signal_too_high_frames_are_wrong),
    };
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
