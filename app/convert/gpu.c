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
    ok = sb_engine_destroy(gpu->engine, ok, error);
    gpu->engine = NULL;
    return ok;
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

sb_resource *sb_convert_gpu_pin(sb_convert_gpu *gpu, void *memory, size_t size_bytes,
                                sb_error *error)
{
    const sb_resource_desc desc = {
        .name = "pinned", .size_bytes = size_bytes, .host_memory = memory};
    return sb_resource_create(gpu->engine->graph, &desc, error);
}

bool sb_convert_gpu_submit(sb_convert_gpu *gpu, const sb_convert_job *job, sb_resource *pinned,
                           sb_error *error)
{
    sb_graph *graph = gpu->engine->graph;
    if (!pinned && !sb_upload_now(graph, job->memory, gpu->panorama, error))
        return false;
    if (!sb_graph_begin_frame(graph, error))
        return false;
    if (pinned)
        sb_add_upload(graph, pinned, gpu->panorama, 0, job->panorama.height);
    sb_add_cubemap(
        graph, &(sb_cubemap_job){
                   .path = gpu->path,
                   .panorama = gpu->panorama,
                   .cube = gpu->cube,
                   .rotation = sb_rotation_levelled(job->plan->options.rotation, job->notes.tilt),
                   .linear = job->panorama.linear,
                   .alpha = job->panorama.alpha,
               });
    const sb_cube *cube = &gpu->cube;
    if (!pinned)
        return sb_submit_and_read(graph, cube->image, cube->first_mip, cube->mip_count, job->memory,
                                  error);
    sb_add_readback(graph, cube->image, cube->first_mip, cube->mip_count, pinned);
    return sb_graph_submit(graph, error);
}
