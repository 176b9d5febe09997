#include "app/bench/textbook.h"

#include <stdlib.h>

#include "base/clock.h"

static void launch(sb_pass *pass, const void *data)
{
    const sb_textbook *textbook = data;
    const sb_kernel kernel = {&baselines_cu, "textbook", {16, 16, 1}};
    const uint32_t size = (uint32_t)textbook->arguments.size;
    const sb_blob without_padding = {&textbook->arguments, 2 * sizeof(void *) + 3 * sizeof(int)};
    sb_pass_launch(pass, &kernel, sb_groups_for(4 * size, 3 * size, kernel.threads),
                   without_padding);
}

void sb_textbook_add(sb_graph *graph, const void *data)
{
    const sb_textbook *textbook = data;
    sb_graph_add_pass(graph, &(sb_pass_desc){"textbook",
                                             SB_CUDA,
                                             {{textbook->token, SB_ACCESS_COPY_WRITE}},
                                             launch,
                                             SB_BLOB(*textbook)});
    sb_graph_keep(graph, textbook->token);
}

static double mean_difference(const uint8_t *cross, const sb_image *faces)
{
    static const size_t cells[6][2] = {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}};
    const size_t size = faces->width;
    const uint8_t *texel = faces->pixels;
    uint64_t sum = 0;
    for (size_t row = 0; row < faces->height; row++) {
        const size_t *cell = cells[row / size];
        const uint8_t *pixel = cross + 3 * size * (4 * (cell[1] * size + row % size) + cell[0]);
        for (size_t i = 0; i < size; i++, texel += 4, pixel += 3)
            for (int c = 0; c < 3; c++)
                sum += (uint64_t)abs(pixel[c] - texel[c]);
    }
    return (double)sum / (3.0 * faces->width * faces->height);
}

// `host` holds the panorama on the way in and the cross on the way out.
static bool run_once(sb_textbook *textbook, sb_graph *graph, const sb_image *panorama,
                     uint8_t *host, size_t cross_bytes, sb_error *error)
{
    const size_t pixel_count = (size_t)panorama->width * panorama->height;
    for (size_t i = 0; i < pixel_count; i++)
        for (size_t c = 0; c < 3; c++)
            host[3 * i + c] = ((const uint8_t *)panorama->pixels)[4 * i + c];
    if (!sb_cuda_copy(textbook->cuda, textbook->arguments.panorama, host, 3 * pixel_count, error) ||
        !sb_graph_begin_frame(graph, error))
        return false;
    sb_textbook_add(graph, textbook);
    return sb_graph_submit(graph, error) && sb_graph_finish(graph, error) &&
           sb_cuda_copy(textbook->cuda, host, textbook->arguments.cross, cross_bytes, error) &&
           sb_cuda_drain(textbook->cuda, 4 * SB_SECOND, error);
}

bool sb_textbook_init(sb_textbook *textbook, sb_bench *bench, const sb_image *panorama,
                      sb_cubemap_job job, sb_error *error)
{
    sb_cuda *cuda = bench->engine->cuda;
    const size_t panorama_bytes = (size_t)3 * panorama->width * panorama->height;
    const size_t cross_bytes = (size_t)3 * 12 * job.cube.size * job.cube.size;
    *textbook = (sb_textbook){
        cuda,
        {sb_cuda_allocate(cuda, SB_CUDA_DEVICE, panorama_bytes, error),
         sb_cuda_allocate(cuda, SB_CUDA_DEVICE, cross_bytes, error), (int)panorama->width,
         (int)panorama->height, (int)job.cube.size},
        job.cube.image,
    };
    job.rotation = (sb_rotation){0};
    sb_image faces = {0};
    uint8_t *host = sb_allocate(SB_MAX(panorama_bytes, cross_bytes), 1, error);
    const bool ok = host && textbook->arguments.panorama && textbook->arguments.cross &&
                    run_once(textbook, bench->graph, panorama, host, cross_bytes, error) &&
                    sb_bench_read_cube(bench, &job, &faces, error) &&
                    (mean_difference(host, &faces) <= 1 ||
                     sb_fail(error, SB_ERROR_CHECK, "the textbook kernel's pixels are wrong"));
    free(faces.pixels);
    free(host);
    return ok;
}

void sb_textbook_destroy(sb_textbook *textbook)
{
    sb_cuda_free(textbook->cuda, SB_CUDA_DEVICE, textbook->arguments.panorama);
    sb_cuda_free(textbook->cuda, SB_CUDA_DEVICE, textbook->arguments.cross);
}
