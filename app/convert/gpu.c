#include "app/convert/gpu.h"

#include <stdlib.h>

#include "base/process.h"
#include "passes/transfer.h"

bool sb_convert_gpu_init(sb_convert_gpu *gpu, const sb_convert_options *options, sb_trace *trace,
                         sb_error *error)
{
    const int path = options->engine.path;
    *gpu = (sb_convert_gpu){
        .options = options,
        .engine =
            sb_engine_create(&(sb_engine_desc){.options = options->engine, .trace = trace}, error),
        .path = path == SB_ANY_PATH ? SB_PATH_GLSL : (sb_path)path,
    };
    return gpu->engine;
}

static void drop_images(sb_convert_gpu *gpu)
{
    sb_resource_destroy(gpu->source);
    if (gpu->state)
        gpu->options->target->destroy(gpu->state);
    free(gpu->state);
    gpu->source = NULL;
    gpu->state = NULL;
}

bool sb_convert_gpu_destroy(sb_convert_gpu *gpu, bool ok, sb_error *error)
{
    drop_images(gpu);
    ok = sb_engine_destroy(gpu->engine, ok, error);
    gpu->engine = NULL;
    return ok;
}

// In one run, the rest of a task follows from its source.
static bool images_suit(const sb_convert_gpu *gpu, const sb_convert_task *task)
{
    const sb_image *kept = &gpu->task.source, *source = &task->source;
    return gpu->state && gpu->task.from_cube == task->from_cube && kept->width == source->width &&
           kept->height == source->height && kept->format == source->format &&
           kept->linear == source->linear;
}

bool sb_convert_gpu_prepare(sb_convert_gpu *gpu, const sb_convert_task *task, sb_error *error)
{
    if (images_suit(gpu, task))
        return true;
    drop_images(gpu);
    const sb_convert_target *target = gpu->options->target;
    sb_graph *graph = gpu->engine->graph;
    gpu->task = *task;
    gpu->source = (gpu->writes_source ? sb_panorama_create_writable
                                      : sb_panorama_create)(graph, &task->source, error);
    gpu->state = gpu->source ? sb_allocate(1, target->state_bytes, error) : NULL;
    if (gpu->state && target->init(gpu->state, graph, gpu->options, task, error))
        return true;
    drop_images(gpu);
    return false;
}

sb_resource *sb_convert_gpu_pin(sb_convert_gpu *gpu, void *memory, size_t size_bytes,
                                sb_error *error)
{
    const sb_resource_desc desc = {
        .name = "pinned", .size_bytes = size_bytes, .host_memory = memory};
    return sb_resource_create(gpu->engine->graph, &desc, error);
}

sb_convert_result sb_convert_gpu_add_passes(sb_convert_gpu *gpu, const sb_convert_job *job,
                                            uint32_t picture)
{
    const sb_convert_frame frame = {
        .graph = gpu->engine->graph,
        .path = gpu->path,
        .source = gpu->source,
        .alpha = job->task.source.alpha,
        .rim = sb_source_rim(job->task.source.width, &job->notes),
        .rotation = sb_rotation_levelled(gpu->options->rotation, job->notes.tilt),
        .picture = picture,
    };
    return gpu->options->target->add_passes(gpu->state, gpu->options, &frame);
}

bool sb_convert_gpu_submit(sb_convert_gpu *gpu, const sb_convert_job *job, sb_resource *pinned,
                           sb_error *error)
{
    sb_graph *graph = gpu->engine->graph;
    const sb_convert_task *task = &job->task;
    if (!pinned && !sb_upload_now(graph, job->memory, gpu->source, error))
        return false;
    // A frame for each picture. The first is made last, as the only one that needs no wait.
    const uint32_t count = sb_convert_picture_count(gpu->options);
    for (uint32_t picture = count; picture-- > 0;) {
        if (!sb_check_interrupt(error) || !sb_graph_begin_frame(graph, error))
            return false;
        if (pinned && picture == count - 1)
            sb_add_upload(graph, pinned, gpu->source, 0, task->source.height);
        const sb_convert_result result = sb_convert_gpu_add_passes(gpu, job, picture);
        if (pinned && picture == 0) {
            sb_add_readback(graph, result.image, result.first_mip, task->level_count, pinned);
            return sb_graph_submit(graph, error);
        }
        char *pixels = (char *)job->memory + picture * sb_convert_result_bytes(gpu->options, task);
        if (!sb_submit_and_read(graph, result.image, result.first_mip, task->level_count, pixels,
                                error))
            return false;
    }
    return true;
}
