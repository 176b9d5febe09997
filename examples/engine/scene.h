// A flight over a city of boxes, drawn into a colour image and a depth buffer.
#pragma once

#include "gpu.h"

enum {
    WIDTH = 960,
    HEIGHT = 540,
    FRAME_COUNT = 8
};

enum {
    COLOR,
    DEPTH, // 1 / distance, and so 0 for the sky
    TARGET_COUNT
};

// Of both targets, between frames.
#define TARGET_LAYOUT VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL

typedef struct city_scene {
    gpu_image targets[TARGET_COUNT];
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkPipelineLayout layout;
    VkPipeline pipeline;

    VkBuffer readback;
    VkDeviceMemory readback_memory;
} city_scene;

city_scene scene_create(gpu_context *gpu);
void scene_destroy(const gpu_context *gpu, const city_scene *scene);

// Records a frame into gpu->commands.
void scene_draw(const gpu_context *gpu, const city_scene *scene, int frame);

// Submits a copy of both targets for the host.
void scene_read_back(gpu_context *gpu, const city_scene *scene);

// Once that has finished, saves the colour as a PPM and, if it has a path, the depth as a PFM.
void scene_save(const gpu_context *gpu, const city_scene *scene, const char *color_path,
                const char *depth_path);
