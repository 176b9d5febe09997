#pragma once

#include <skybridge/pass.h>

#include "vulkan/device.h"

// What a pass's uses decide of a pipeline. It has no padding, so two can be compared with memcmp.
typedef struct sb_vk_interface {
    uint32_t binding_count;
    VkDescriptorType bindings[SB_MAX_USES]; // of set 0, which is pushed
    uint32_t color_count;
    VkFormat color_formats[SB_MAX_COLOR_ATTACHMENTS];
    VkFormat depth_format;
    VkBool32 writes_depth, reversed_depth;
} sb_vk_interface;

typedef struct sb_vk_pipeline {
    VkPipeline handle;
    VkPipelineLayout layout;
    VkDescriptorSetLayout set_layout;
    VkPipelineBindPoint bind_point;
    VkShaderStageFlags stages;
} sb_vk_pipeline;

// Destroy the pipeline even if this fails.
bool sb_vk_pipeline_init(sb_vk_pipeline *pipeline, const sb_vk *vk, const char *name,
                         const sb_shader *shader, const sb_vk_interface *uses, sb_error *error);
void sb_vk_pipeline_destroy(sb_vk_pipeline *pipeline, const sb_vk *vk);
