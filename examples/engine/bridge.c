// plain.c, with fog from a CUDA kernel, through the bridge.
#include <skybridge/bridge.h>
#include <stdio.h>

#include "scene.h"

bool launch_fog(sb_cuda_stream stream, uint64_t color, uint64_t depth, int width, int height);
static sb_error error;

static void add_fog(gpu_context *gpu, sb_bridge *bridge, const sb_handoff *targets)
{
    const sb_cuda_view *color = sb_shared_view(targets[COLOR].shared, NULL, &error);
    const sb_cuda_view *depth = sb_shared_view(targets[DEPTH].shared, NULL, &error);
    const sb_sync_point drawn = sb_release(bridge, gpu->commands, targets, TARGET_COUNT, &error);
    gpu_submit(gpu, drawn.semaphore, drawn.value);

    sb_cuda_stream stream = sb_cuda_begin(bridge, &error);
    require(color && depth && drawn.semaphore && stream, error.message);
    require(launch_fog(stream, color->surface, depth->texture, WIDTH, HEIGHT), "cannot launch fog");
    require(sb_cuda_end(bridge, &error), error.message);

    const sb_sync_point fogged = sb_acquire(bridge, gpu->commands, targets, TARGET_COUNT, &error);
    require(fogged.semaphore, error.message);
    gpu_await(gpu, fogged.semaphore, fogged.value);
}

int main(int argc, char **argv)
{
    require(argc == 2 || argc == 3, "usage: engine PICTURE.ppm [DEPTH.pfm]");
    gpu_context gpu = gpu_open(VK_API_VERSION_1_2);
    sb_bridge_desc desc = {gpu.instance, gpu.physical_device, 0, gpu.family, vkGetInstanceProcAddr};
    sb_needs needs;
    gpu.export_as = sb_device_needs(&desc, &needs, &error) ? SB_MEMORY_HANDLE_TYPE : 0;
    desc.device = gpu_create_device(&gpu, needs.extensions, needs.extension_count, NULL);
    sb_bridge *bridge = gpu.export_as ? sb_bridge_create(&desc, &error) : NULL;
    if (!bridge)
        fprintf(stderr, "engine: drawing without fog: %s\n", error.message);

    const city_scene scene = scene_create(&gpu);
    sb_handoff targets[TARGET_COUNT] = {{.layout = TARGET_LAYOUT}, {.layout = TARGET_LAYOUT}};
    for (int i = 0; bridge && i < TARGET_COUNT; i++) {
        const gpu_image *t = &scene.targets[i];
        sb_wrap_desc wrap = {gpu.memory, gpu.memory_bytes, t->offset_bytes, t->handle, &t->info};
        targets[i].shared = sb_wrap(bridge, &wrap, &error);
        require(targets[i].shared, error.message);
    }

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        scene_draw(&gpu, &scene, frame);
        if (bridge)
            add_fog(&gpu, bridge, targets);
        gpu_submit(&gpu, VK_NULL_HANDLE, 0);
    }
    scene_read_back(&gpu, &scene);
    while (!gpu_finish(&gpu, 100000000))
        require(!bridge || sb_bridge_check(bridge, &error), error.message);
    scene_save(&gpu, &scene, argv[1], argv[2]);

    sb_shared_destroy(targets[COLOR].shared);
    sb_shared_destroy(targets[DEPTH].shared);
    sb_bridge_destroy(bridge);
    scene_destroy(&gpu, &scene);
    gpu_close(&gpu);
}
