// plain.c, with the same fog as a pass of the frame graph.
#include <skybridge/skybridge.h>
#include <stdio.h>

#include "scene.h"

extern const sb_cuda_code fog_cu;

typedef struct fog_step {
    sb_bridge *bridge;
    sb_graph *graph;
    sb_shared *shared[TARGET_COUNT];
    sb_resource *targets[TARGET_COUNT];
} fog_step;

// Without CUDA this creates the device alone.
static sb_graph *create_device_and_graph(gpu_context *gpu, fog_step *fog, sb_error *error)
{
    sb_bridge_desc desc = {
        .instance = gpu->instance,
        .physical_device = gpu->physical_device,
        .queue_family = gpu->family,
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .abilities = SB_ABILITY_CUDA | SB_ABILITY_GRAPH,
    };
    sb_needs needs;
    if (!sb_device_needs(&desc, &needs, error)) {
        gpu_create_device(gpu, NULL, 0, NULL);
        return NULL;
    }
    gpu->export_as = SB_MEMORY_HANDLE_TYPE;
    needs.vulkan12.pNext = &needs.vulkan13;
    desc.device = gpu_create_device(gpu, needs.extensions, needs.extension_count, &needs.vulkan12);
    fog->bridge = sb_bridge_create(&desc, error);
    return fog->bridge ? sb_graph_create(&(sb_graph_desc){fog->bridge, gpu->queue}, error) : NULL;
}

static bool wrap_targets(const gpu_context *gpu, const city_scene *scene, fog_step *fog,
                         sb_error *error)
{
    for (int i = 0; i < TARGET_COUNT; i++) {
        const gpu_image *t = &scene->targets[i];
        sb_wrap_desc wrap = {gpu->memory, gpu->memory_bytes, t->offset_bytes, t->handle, &t->info};
        fog->shared[i] = sb_wrap(fog->bridge, &wrap, error);
        const sb_resource_desc desc = {i == COLOR ? "colour" : "depth", .wrapped = fog->shared[i]};
        fog->targets[i] = desc.wrapped ? sb_resource_create(fog->graph, &desc, error) : NULL;
        if (!fog->targets[i])
            return false;
    }
    return true;
}

static void run_fog(sb_pass *pass, const void *data)
{
    (void)data;
    const sb_kernel kernel = {&fog_cu, "fog", .threads = {16, 16, 1}};
    const int size[] = {WIDTH, HEIGHT};
    sb_pass_launch(pass, &kernel, sb_groups_for(WIDTH, HEIGHT, kernel.threads), SB_BLOB(size));
}

static bool add_fog(sb_graph *graph, sb_resource *color, sb_resource *depth, sb_error *error)
{
    if (!sb_graph_begin_frame(graph, error))
        return false;
    const sb_pass_desc fog = {
        .name = "fog",
        .executor = SB_CUDA,
        .uses = {{color, SB_ACCESS_STORAGE_READ_WRITE}, {depth, SB_ACCESS_SAMPLED}},
        .run = run_fog,
    };
    sb_graph_add_pass(graph, &fog);
    sb_graph_import(graph, color, &(sb_import_desc){.entering_layout = TARGET_LAYOUT});
    sb_graph_import(graph, depth, &(sb_import_desc){.entering_layout = TARGET_LAYOUT});
    return sb_graph_submit(graph, error);
}

static void destroy_fog(const fog_step *fog)
{
    for (int i = 0; i < TARGET_COUNT; i++)
        sb_resource_destroy(fog->targets[i]);
    sb_graph_destroy(fog->graph);
    for (int i = 0; i < TARGET_COUNT; i++)
        sb_shared_destroy(fog->shared[i]);
    sb_bridge_destroy(fog->bridge);
}

int main(int argc, char **argv)
{
    require(argc == 2 || argc == 3, "usage: engine PICTURE.ppm [DEPTH.pfm]");
    gpu_context gpu = gpu_open(VK_API_VERSION_1_3);
    sb_error error;
    fog_step fog = {0};
    fog.graph = create_device_and_graph(&gpu, &fog, &error);
    if (!fog.graph)
        fprintf(stderr, "engine: drawing without fog: %s\n", error.message);
    const city_scene scene = scene_create(&gpu);
    require(!fog.graph || wrap_targets(&gpu, &scene, &fog, &error), error.message);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        scene_draw(&gpu, &scene, frame);
        gpu_submit(&gpu, VK_NULL_HANDLE, 0);
        require(!fog.graph || add_fog(fog.graph, fog.targets[COLOR], fog.targets[DEPTH], &error),
                error.message);
    }
    scene_read_back(&gpu, &scene);
    require(!fog.graph || sb_graph_finish(fog.graph, &error), error.message);
    gpu_finish(&gpu, UINT64_MAX);
    scene_save(&gpu, &scene, argv[1], argv[2]);

    destroy_fog(&fog);
    scene_destroy(&gpu, &scene);
    gpu_close(&gpu);
}
