// The renderer by itself. bridge.c and graph.c each add fog to this.
#include <stddef.h>

#include "scene.h"

int main(int argc, char **argv)
{
    require(argc == 2 || argc == 3, "usage: engine PICTURE.ppm [DEPTH.pfm]");
    gpu_context gpu = gpu_open(VK_API_VERSION_1_2);
    gpu_create_device(&gpu, NULL, 0, NULL);
    const city_scene scene = scene_create(&gpu);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        scene_draw(&gpu, &scene, frame);
        gpu_submit(&gpu, VK_NULL_HANDLE, 0);
    }
    scene_read_back(&gpu, &scene);
    gpu_finish(&gpu, UINT64_MAX);
    scene_save(&gpu, &scene, argv[1], argv[2]);

    scene_destroy(&gpu, &scene);
    gpu_close(&gpu);
}
