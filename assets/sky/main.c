// Renders the built-in sky for assets/make.py: a low sun over a mountain lake.
//     render_sky WIDTH < dial > pixels
// The dial is described in lake.h. Pixels are four floats each, RGB and padding, from the top row.
#include <stdio.h>
#include <stdlib.h>

#include "assets/sky/air.h"
#include "assets/sky/clouds.h"
#include "assets/sky/lake.h"
#include "assets/sky/land.h"
#include "assets/sky/noise.h"
#include "assets/sky/relief.h"
#include "base/thread.h"

// A pixel of land or lake has GRID by GRID samples. The sky is soft, and one is enough.
enum {
    GRID = 3,
    SAMPLES = GRID * GRID
};

typedef struct panorama {
    vec *pixels;
    int width;
} panorama;

static float azimuth_of(const panorama *image, float column)
{
    return (column / (float)image->width - 0.5f) * 2 * PI;
}

static vec ray_through(const panorama *image, float column, float row)
{
    return direction(azimuth_of(image, column), PI / 2 - row / (float)image->width * 2 * PI);
}

static float grid_offset(int index)
{
    return ((float)index + 0.5f) / GRID;
}

static void render_upper_column(void *data, size_t column)
{
    const panorama *image = data;
    const float left = (float)column;
    land_profile profiles[GRID];
    for (int i = 0; i < GRID; i++)
        land_walk(&profiles[i], azimuth_of(image, left + grid_offset(i)));

    for (int row = 0; row < image->width / 4; row++) {
        vec sum = {0};
        int clear = 0;
        for (int i = 0; i < SAMPLES; i++) {
            const vec ray = ray_through(image, left + grid_offset(i % GRID),
                                        (float)row + grid_offset(i / GRID));
            vec light;
            if (land_radiance(&profiles[i % GRID], ray, &light))
                sum += light;
            else
                clear++;
        }
        if (clear)
            sum += (float)clear * sky_radiance(ray_through(image, left + 0.5f, (float)row + 0.5f));
        image->pixels[(size_t)row * (size_t)image->width + column] = sum / (float)SAMPLES;
    }
}

static void render_lower_row(void *data, size_t index)
{
    const panorama *image = data;
    const size_t width = (size_t)image->width, row = width / 4 + index;
    for (size_t column = 0; column < width; column++) {
        vec sum = {0};
        for (int i = 0; i < SAMPLES; i++) {
            const vec ray = ray_through(image, (float)column + grid_offset(i % GRID),
                                        (float)row + grid_offset(i / GRID));
            // The same even spread in every pixel: noise would cost bytes.
            const float east = ((float)(i * 7 % SAMPLES) + 0.5f) / SAMPLES - 0.5f;
            const float north = ((float)(i * 4 % SAMPLES) + 0.5f) / SAMPLES - 0.5f;
            sum += lake_radiance(ray, (vec){east, 0, north});
        }
        image->pixels[row * width + column] = sum / (float)SAMPLES;
    }
}

int main(int argc, char **argv)
{
    static uint8_t dial[DIAL_SIZE * DIAL_SIZE];
    const long width = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (width < 8 || width > 16384 || width % 4 || fread(dial, sizeof dial, 1, stdin) != 1) {
        fputs("usage: render_sky WIDTH < dial > pixels; WIDTH is a multiple of 4\n", stderr);
        return 2;
    }
    const size_t count = (size_t)(width * width / 2);
    panorama image = {calloc(count, sizeof(vec)), (int)width};
    if (!image.pixels) {
        perror("render_sky");
        return 1;
    }

    air_init();
    relief_init();
    clouds_init();
    sb_parallel_for((size_t)width, sb_core_count(), render_upper_column, &image);
    lake_init(&(lake_inputs){image.pixels, image.width, dial});
    sb_parallel_for((size_t)width / 4, sb_core_count(), render_lower_row, &image);

    const bool written = fwrite(image.pixels, sizeof(vec), count, stdout) == count;
    free(image.pixels);
    return written && fflush(stdout) == 0 ? 0 : 1;
}
