#pragma once

#include "base/blob.h"
#include "gpu/device.h"

enum {
    SB_MAX_BINDINGS = 6,
    SB_MAX_PUSH_BYTES = 128
};

// SPIR-V for a compute pipeline, or for one that draws triangles with no vertex buffer.
typedef struct sb_shader {
    const sb_blob *compute, *vertex, *fragment;
    uint32_t constants[5]; // specialisation constants, by constant_id
    VkBool32 blend;        // premultiplied alpha, over what is there
} sb_shader;

// Has no padding, so that two can be compared with memcmp.
typedef struct sb_gpu_pipeline_desc {
    sb_shader shader;
    VkFormat color_format;
    uint32_t binding_count;
    VkDescriptorType bindings[SB_MAX_BINDINGS]; // of set 0, which is pushed
} sb_gpu_pipeline_desc;

typedef struct sb_gpu_pipeline {
    VkPipeline handle;
    VkPipelineLayout layout;
    VkDescriptorSetLayout set_layout;
    VkPipelineBindPoint bind_point;
    VkShaderStageFlags stages;
} sb_gpu_pipeline;

// Destroy the pipeline even if this fails.
bool sb_gpu_pipeline_init(sb_gpu_pipeline *pipeline, const sb_gpu *gpu, const char *name,
                          const sb_gpu_pipeline_desc *desc, sb_error *error);
void sb_gpu_pipeline_destroy(sb_gpu_pipeline *pipeline, const sb_gpu *gpu);
