// A long run with random switches of path, ring depth, face size and panorama. Every frame is
// checked, and descriptors, host memory and GPU memory stay flat.
#include <malloc.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "tests/faults/harness.h"

enum {
    ROUND_COUNT = 10,
    WARM_ROUNDS = 2, // in which the drivers' own pools fill
};

static sb_engine *engine;
static sb_path named_path;
static uint64_t seed = 1;

typedef struct usage {
    holdings holdings;
    double heap_mb, resident_mb, gpu_mb;
} usage;

static double resident_mb(void)
{
    char line[128] = "", *second = line;
    FILE *file = fopen("/proc/self/statm", "r");
    if (file && fgets(line, sizeof line, file))
        strtol(line, &second, 10);
    if (file)
        fclose(file);
    return strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

// Of the whole device, so it has both APIs' allocations. Without CUDA there is only the ledger.
static double gpu_mb(void)
{
    size_t free_bytes = 0, total_bytes = 0;
    int (*ask)(size_t *, size_t *) = NULL;
    if (engine->cuda && !standin_enabled) {
        sb_library_find(sb_library_open("libcuda.so.1", &(sb_error){0}), "cuMemGetInfo_v2", &ask);
        assert_int_equal(ask(&free_bytes, &total_bytes), 0);
    }
    return (double)(total_bytes - free_bytes) / 1e6;
}

static usage measure(void)
{
    malloc_trim(0);
    const struct mallinfo2 heap = mallinfo2();
    return (usage){harness_holdings(), (double)(heap.uordblks + heap.hblkhd) / 1e6, resident_mb(),
                   gpu_mb()};
}

static sb_path random_path(void)
{
    const sb_path path = (sb_path)test_random_below(&seed, SB_PATH_COUNT);
    return named_path == SB_PATH_CUDA && engine->paths[path].state == SB_PATH_READY ? path
                                                                                    : SB_PATH_GLSL;
}

// Replaces the cube, and often the panorama.
static bool change_images(scene *s, uint32_t largest_face, sb_error *error)
{
    sb_cube_desc cube = {16 + test_random_below(&seed, largest_face - 15), s->cube.format,
                         .mips = test_random_below(&seed, 2),
                         .copies = 1 + test_random_below(&seed, 3)};
    if (test_random_below(&seed, 2)) {
        cube.format = test_random_below(&seed, 2) ? SB_PIXEL_RGBA8 : SB_PIXEL_RGBA16F;
        if (!scene_set_panorama(s, 256 + 2 * test_random_below(&seed, 400), cube.format, error))
            return false;
    }
    return scene_set_cube(s, &cube, error);
}

// Ends with no images, so that what is left can be compared.
static uint32_t run_round(uint32_t frame_count, uint32_t change_count, uint32_t largest_face)
{
    scene s;
    sb_error error;
    bool ok = scene_init(&s, engine->graph, &(scene_desc){256, {16, SB_PIXEL_RGBA8}}, &error);
    for (uint32_t change = 1; ok && change <= change_count; change++) {
        ok = change_images(&s, largest_face, &error);
        const uint32_t end = frame_count * change / change_count;
        for (sb_path path = named_path; ok && s.drawn < end; path = random_path()) {
            const uint32_t stay = 1 + test_random_below(&seed, 30);
            ok = scene_draw(&s, path, SB_MIN(stay, end - s.drawn), &error);
        }
    }
    ok = ok && scene_finish(&s, &error);
    scene_destroy(&s);
    assert_ok(ok, &error);
    harness_expect_right(&s, named_path);
    return s.checked;
}

static void a_long_run_stays_flat(void **state)
{
    (void)state;
    const bool on_cpu = engine->gpu->adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const uint32_t frames_a_round = on_cpu ? 400 : 10000, changes_a_round = on_cpu ? 20 : 50;
    const int64_t begin_ns = sb_clock_ns();
    usage warm = {0}, now = {0};
    uint32_t frames = 0;
    for (int round = 1; round <= ROUND_COUNT; round++) {
        frames += run_round(frames_a_round, changes_a_round, on_cpu ? 40 : 600);
        now = measure();
        if (round == WARM_ROUNDS)
            warm = now;
        print_message("%5.1f s, %6u frames, %4ld imports: %ld descriptors, heap %.2f MB, "
                      "resident %.1f MB, GPU %.1f MB\n",
                      (double)(sb_clock_ns() - begin_ns) / 1e9, frames, (long)ledger.imports,
                      now.holdings.descriptors, now.heap_mb, now.resident_mb, now.gpu_mb);
    }
    assert_int_equal(frames, ROUND_COUNT * frames_a_round);
    assert_true(named_path != SB_PATH_CUDA ||
                ledger.imports >= ROUND_COUNT * (long)changes_a_round);
    harness_expect_holdings(&warm.holdings, "after the soak");
    assert_int_equal(now.holdings.descriptors, warm.holdings.descriptors);
    // On the GPU, 80,000 frames and about 1,000 imports lie between the two readings. So these
    // allow 13 bytes of heap a frame, and 16 kB an import.
    assert_true(now.heap_mb < warm.heap_mb + 1);
    assert_true(now.gpu_mb < warm.gpu_mb + 16);
#ifndef __SANITIZE_ADDRESS__ // which holds on to what is freed
    assert_true(now.resident_mb < warm.resident_mb + 16);
#endif
}

int main(int argc, char **argv)
{
    (void)argc;
    engine = harness_start(argv[1], false, &named_path);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_long_run_stays_flat)};
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
