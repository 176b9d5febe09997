// Every frame shows its own cube, with the queue kept full and the path switching at random. The
// validation layer cannot see what CUDA touches, so only pixels can show this.
//
// `glsl` runs alone, `cuda` alternates with it, and `inline` with both.
#include "base/clock.h"
#include "tests/graph/scene.h"
#include "tests/passes/rig.h"

enum {
    FRAME_COUNT = 2000
};

static sb_engine *engine;
static sb_path named_path;

static sb_path random_path(uint64_t *seed)
{
    const sb_path paths[] = {named_path, SB_PATH_GLSL,
                             named_path == SB_PATH_INLINE ? SB_PATH_CUDA : named_path};
    return paths[test_random_below(seed, SB_COUNT(paths))];
}

static void run_frames(uint32_t cubes, sb_pixel_format format)
{
    // On a GPU a fill must outlast the host's work for a frame, or the queue would run dry.
    const bool on_cpu = engine->gpu->adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const scene_desc desc = {512, {on_cpu ? 16 : 2048, format, .copies = cubes}};
    scene s;
    sb_error error;
    uint64_t seed = cubes;
    const int64_t begin_ns = sb_clock_ns();
    bool ok = scene_init(&s, engine->graph, &desc, &error);
    for (sb_path path = named_path; ok && s.drawn < FRAME_COUNT; path = random_path(&seed)) {
        const uint32_t stay = 1 + test_random_below(&seed, 6);
        ok = scene_draw(&s, path, SB_MIN(stay, FRAME_COUNT - s.drawn), &error);
    }
    ok = ok && scene_finish(&s, &error);
    scene_destroy(&s);
    assert_ok(ok, &error);

    print_message("%u cubes, format %d: %u of %u frames wrong, largest error %.4f, %u queued "
                  "behind another, %.2f s\n",
                  cubes, format, s.wrong, s.checked, s.largest_error, s.queued_behind,
                  (double)(sb_clock_ns() - begin_ns) / 1e9);
    assert_int_equal(s.checked, FRAME_COUNT);
    assert_int_equal(s.wrong, 0);
}

static void validated_frames_show_their_own_cubes(void **state)
{
    (void)state;
    for (uint32_t cubes = 1; cubes <= 3; cubes++)
        run_frames(cubes, cubes == 2 ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA8);
}

static void frames_at_full_speed_show_their_own_cubes(void **state)
{
    (void)state;
    for (uint32_t cubes = 1; cubes <= 3; cubes++)
        run_frames(cubes, cubes == 2 ? SB_PIXEL_RGBA8 : SB_PIXEL_RGBA16F);
}

int main(int argc, char **argv)
{
    (void)argc;
    const struct CMUnitTest fast[] = {cmocka_unit_test(frames_at_full_speed_show_their_own_cubes)};
    engine = rig_start(argv[1], false, &named_path);
    const int failures = rig_stop(engine, cmocka_run_group_tests(fast, NULL, NULL));

    const struct CMUnitTest validated[] = {cmocka_unit_test(validated_frames_show_their_own_cubes)};
    engine = rig_start(argv[1], true, &named_path);
    return rig_stop(engine, failures + cmocka_run_group_tests(validated, NULL, NULL));
}
