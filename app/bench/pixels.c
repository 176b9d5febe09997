// A fast path that is wrong is worth nothing, so each is checked before it is timed.
#include <math.h>
#include <stdlib.h>

#include "app/bench/bench.h"
#include "image/pixel.h"
#include "passes/known_answer.h"

// In 8-bit codes. Light above 1 is compared in proportion.
static double mean_difference(sb_image a, const sb_image *b)
{
    enum {
        CHUNK = 256
    };
    a.linear = true; // compare the values as they are stored
    a.alpha = SB_ALPHA_PREMULTIPLIED;
    const size_t count = (size_t)a.width * a.height, pixel_bytes = sb_pixel_bytes(a.format);
    double sum = 0;
    for (size_t first = 0; first < count; first += CHUNK) {
        float x[CHUNK][4], y[CHUNK][4];
        const size_t length = SB_MIN(CHUNK, count - first);
        sb_pixels_load(&a, (const char *)a.pixels + first * pixel_bytes, length, x);
        sb_pixels_load(&a, (const char *)b->pixels + first * pixel_bytes, length, y);
        for (size_t i = 0; i < length; i++)
            for (int c = 0; c < 3; c++)
                sum += fabsf(x[i][c] - y[i][c]) / SB_MAX(x[i][c], 1);
    }
    return 255 * sum / (3 * (double)count);
}

// Each path gets a new cube, so that none can pass on what another left there.
static bool read_new_cube(sb_bench *bench, sb_path path, sb_image *faces, sb_error *error)
{
    sb_cubemap_job job = {path, bench->panorama, .rotation = sb_bench_rotations[0],
                          .linear = bench->image.linear};
    const sb_cube_desc cube = {bench->results->face_size, bench->image.format};
    const bool ok = sb_cube_init(&job.cube, bench->graph, &cube, error) &&
                    sb_bench_read_cube(bench, &job, faces, error);
    sb_cube_destroy(&job.cube);
    return ok;
}

static bool check_against(sb_bench *bench, sb_path path, const sb_image *glsl, sb_error *error)
{
    sb_image faces = {0};
    bool ok = sb_check_known_answer(bench->graph, path, error) &&
              read_new_cube(bench, path, &faces, error);
    if (ok) {
        const double codes = bench->results->from_glsl_codes[path] = mean_difference(faces, glsl);
        ok = codes <= 0.1 || sb_fail(error, SB_ERROR_CHECK, "%s differs from glsl by %.2f codes",
                                     sb_path_names[path], codes);
    }
    free(faces.pixels);
    return ok;
}

bool sb_bench_check_pixels(sb_bench *bench, sb_error *error)
{
    sb_image glsl = {0};
    bool ok = sb_check_known_answer(bench->graph, SB_PATH_GLSL, error) &&
              read_new_cube(bench, SB_PATH_GLSL, &glsl, error);
    for (sb_path path = 0; ok && path < SB_PATH_COUNT; path++)
        if (path != SB_PATH_GLSL && sb_bench_has(bench, path))
            ok = check_against(bench, path, &glsl, error);
    free(glsl.pixels);
    return ok;
}
