#include "passes/known_answer.h"

#include <math.h>

#include "passes/transfer.h"

enum {
    WIDTH = 16,
    HEIGHT = 8,
    SIZE = 12
};

// Black or full in each channel, in no regular pattern.
static bool is_lit(int x, int y, int channel)
{
    const unsigned index =
        (unsigned)((SB_CLAMP(y, 0, HEIGHT - 1) * WIDTH + (x + WIDTH) % WIDTH) * 4 + channel);
    return index * index * 2654435761U >> 31;
}

// A quarter turn of roll, which moves every texel yet needs no matrix, stands for the tilt.
static double expected_value(int face, int i, int j, int channel, bool rolled)
{
    const double s = (2.0 * i + 1) / SIZE - 1, t = (2.0 * j + 1) / SIZE - 1;
    const double directions[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                     {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    const double *d = directions[face];
    const double right = rolled ? d[1] : d[0], up = rolled ? -d[0] : d[1];
    const double x = (0.5 + atan2(right, d[2]) / (2 * SB_PI)) * WIDTH - 0.5;
    const double y = (0.5 - atan2(up, hypot(right, d[2])) / SB_PI) * HEIGHT - 0.5;
    double sum = 0;
    for (int row = (int)floor(y); row <= (int)floor(y) + 1; row++)
        for (int column = (int)floor(x); column <= (int)floor(x) + 1; column++)
            sum += is_lit(column, row, channel) * (1 - fabs(x - column)) * (1 - fabs(y - row));
    return sum;
}

// Room for the cube, and so for the panorama too.
typedef union samples {
    uint8_t bytes[6 * SIZE * SIZE * 4];
    uint16_t halves[6 * SIZE * SIZE * 4];
} samples;

static double value_at(const samples *all, sb_pixel_format format, int index)
{
    if (format == SB_PIXEL_RGBA8)
        return all->bytes[index] / 255.0;
    // A sign bit, an infinity or a NaN comes out huge, and so fails.
    return ldexp(1024 + all->halves[index] % 1024, all->halves[index] / 1024 - 25);
}

static bool check_fill(sb_graph *graph, sb_cubemap_job job, bool rolled, sb_error *error)
{
    job.rotation.roll_degrees = rolled ? 90 : 0;
    samples cube;
    if (!sb_graph_begin_frame(graph, error))
        return false;
    sb_add_cubemap(graph, &job);
    if (!sb_submit_and_read(graph, job.cube.image, 0, 1, &cube, error))
        return false;

    for (int k = 0; k < 6 * SIZE * SIZE * 4; k++) {
        const int face = k / 4 / SIZE / SIZE, j = k / 4 / SIZE % SIZE, i = k / 4 % SIZE;
        const double expected = expected_value(face, i, j, k % 4, rolled);
        const double found = value_at(&cube, job.cube.format, k);
        // Two 8-bit weights and the rounding of the result.
        if (fabs(found - expected) > 3.0 / 255)
            return sb_fail(error, SB_ERROR_CHECK,
                           "%s failed its known-answer check: %.3f for %.3f at face %d, %d, %d",
                           sb_path_names[job.path], found, expected, face, i, j);
    }
    return true;
}

static bool check_format(sb_graph *graph, sb_path path, sb_pixel_format format, sb_error *error)
{
    samples pixels;
    for (int k = 0; k < WIDTH * HEIGHT * 4; k++) {
        const bool lit = is_lit(k / 4 % WIDTH, k / 4 / WIDTH, k % 4);
        if (format == SB_PIXEL_RGBA8)
            pixels.bytes[k] = lit ? 255 : 0;
        else
            pixels.halves[k] = lit ? 0x3C00 : 0;
    }
    sb_cubemap_job job = {
        .path = path,
        .panorama = sb_panorama_create(graph, &(sb_image){WIDTH, HEIGHT, format}, error),
    };
    const bool ok = job.panorama && sb_upload_now(graph, &pixels, job.panorama, error) &&
                    sb_cube_init(&job.cube, graph, &(sb_cube_desc){SIZE, format}, error) &&
                    check_fill(graph, job, false, error) && check_fill(graph, job, true, error);
    sb_cube_destroy(&job.cube);
    sb_resource_destroy(job.panorama);
    return ok;
}

bool sb_check_known_answer(sb_graph *graph, sb_path path, sb_error *error)
{
    return check_format(graph, path, SB_PIXEL_RGBA8, error) &&
           check_format(graph, path, SB_PIXEL_RGBA16F, error);
}
