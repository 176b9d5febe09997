#include "app/convert/gpu.h"

#include "passes/transfer.h"

bool sb_convert_gpu_init(sb_convert_gpu *gpu, const sb_convert_options *options, sb_trace *trace,
                         sb_error *error)
{
    const int path = options->engine.path;
    *gpu = (sb_convert_gpu){
        .engine =
            sb_engine_create(&(sb_engine_desc){.options = options->engine, .trace = trace}, error),
        .path = path == SB_ANY_PATH ? SB_PATH_GLSL : (sb_path)path,
    };
    return gpu->engine;
}

static void drop_images(sb_convert_gpu *gpu)
{
    sb_resource_destroy(gpu->panorama);
    gpu->panorama = NULL;
    sb_cube_destroy(&gpu->cube);
}

bool sb_convert_gpu_destroy(sb_convert_gpu *gpu, bool ok, sb_error *error)
{
    drop_images(gpu);
    return sb_engine_destroy(gpu->engine, ok, error);
}

// In one run, the cube follows from the panorama's size and format.
static bool images_suit(const sb_convert_gpu *gpu, const sb_image *panorama)
{
    const sb_resource_desc *kept = gpu->cube.image ? sb_resource_describe(gpu->panorama) : NULL;
    return kept && kept->width == panorama->width && kept->height == panorama->height &&
           kept->format == sb_vk_format(panorama->format);
}

bool sb_convert_gpu_prepare(sb_convert_gpu *gpu, const sb_convert_job *job, sb_error *error)
{
    if (images_suit(gpu, &job->panorama))
        return true;
    drop_images(gpu);
    gpu->panorama = sb_panorama_create(gpu->engine->graph, &job->panorama, error);
    return gpu->panorama && sb_cube_init(&gpu->cube, gpu->engine->graph, &job->cube, error);
}

bool sb_convert_gpu_submit(sb_convert_gpu *gpu, const sb_convert_job *job, sb_resource *staging,
                           sb_error *error)
{
    sb_graph *graph = gpu->engine->graph;
    if (!sb_graph_begin_frame(graph, error))
        return false;
    sb_add_upload(graph, staging, gpu->panorama, 0, job->panorama.height);
    sb_add_cubemap(graph, &(sb_cubemap_job){
                              .path = gpu->path,
                              .panorama = gpu->panorama,
                              .cube = gpu->cube,
                              .rotation = job->plan->options.rotation,
                              .linear = job->panorama.linear,
                              .alpha = job->panorama.alpha,
                          });
    sb_add_readback(graph, gpu->cube.image, gpu->cube.first_mip, gpu->cube.mip_count, staging);
    return sb_graph_submit(graph, error);
}
