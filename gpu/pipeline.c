#include "gpu/pipeline.h"

static bool create_layout(sb_gpu_pipeline *pipeline, const sb_gpu *gpu,
                          const sb_gpu_pipeline_desc *desc, sb_error *error)
{
    VkDescriptorSetLayoutBinding bindings[SB_MAX_BINDINGS];
    for (uint32_t i = 0; i < desc->binding_count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, desc->bindings[i], 1, pipeline->stages};
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
        .bindingCount = desc->binding_count,
        .pBindings = bindings,
    };
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &pipeline->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){pipeline->stages, 0, SB_MAX_PUSH_BYTES},
    };
    return SB_VK_CREATE(error, pipeline->set_layout, vkCreateDescriptorSetLayout, gpu->device,
                        &set) &&
           SB_VK_CREATE(error, pipeline->layout, vkCreatePipelineLayout, gpu->device, &layout);
}

static bool create_stage(const sb_gpu *gpu, const char *name, const sb_blob *code,
                         VkShaderStageFlagBits kind, const VkSpecializationInfo *constants,
                         VkPipelineShaderStageCreateInfo *stage, sb_error *error)
{
    *stage = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main",
        .pSpecializationInfo = constants,
    };
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = code->size,
        .pCode = code->data,
    };
    if (!SB_VK_CREATE(error, stage->module, vkCreateShaderModule, gpu->device, &info))
        return false;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_SHADER_MODULE, stage->module, name);
    return true;
}

static bool link_compute(sb_gpu_pipeline *pipeline, const sb_gpu *gpu,
                         const VkPipelineShaderStageCreateInfo *stage, sb_error *error)
{
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = *stage,
        .layout = pipeline->layout,
    };
    return SB_VK_CREATE(error, pipeline->handle, vkCreateComputePipelines, gpu->device,
                        VK_NULL_HANDLE, 1, &info);
}

static bool link_graphics(sb_gpu_pipeline *pipeline, const sb_gpu *gpu,
                          const sb_gpu_pipeline_desc *desc,
                          const VkPipelineShaderStageCreateInfo stages[2], sb_error *error)
{
    const VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &desc->color_format,
    };
    const VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1,
    };
    const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
    };
    const VkPipelineColorBlendAttachmentState attachment = {
        .blendEnable = desc->shader.blend,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment,
    };
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = SB_COUNT(states),
        .pDynamicStates = states,
    };
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = pipeline->layout,
    };
    return SB_VK_CREATE(error, pipeline->handle, vkCreateGraphicsPipelines, gpu->device,
                        VK_NULL_HANDLE, 1, &info);
}

static bool compile(sb_gpu_pipeline *pipeline, const sb_gpu *gpu, const char *name,
                    const sb_gpu_pipeline_desc *desc, sb_error *error)
{
    const sb_shader *shader = &desc->shader;
    VkSpecializationMapEntry entries[SB_COUNT(shader->constants)];
    for (uint32_t i = 0; i < SB_COUNT(entries); i++)
        entries[i] = (VkSpecializationMapEntry){i, i * 4, 4};
    const VkSpecializationInfo constants = {SB_COUNT(entries), entries, sizeof shader->constants,
                                            shader->constants};

    VkPipelineShaderStageCreateInfo stages[2] = {0};
    const bool ok =
        shader->compute
            ? create_stage(gpu, name, shader->compute, VK_SHADER_STAGE_COMPUTE_BIT, &constants,
                           &stages[0], error) &&
                  link_compute(pipeline, gpu, stages, error)
            : create_stage(gpu, name, shader->vertex, VK_SHADER_STAGE_VERTEX_BIT, &constants,
                           &stages[0], error) &&
                  create_stage(gpu, name, shader->fragment, VK_SHADER_STAGE_FRAGMENT_BIT,
                               &constants, &stages[1], error) &&
                  link_graphics(pipeline, gpu, desc, stages, error);
    vkDestroyShaderModule(gpu->device, stages[0].module, NULL);
    vkDestroyShaderModule(gpu->device, stages[1].module, NULL);
    return ok;
}

bool sb_gpu_pipeline_init(sb_gpu_pipeline *pipeline, const sb_gpu *gpu, const char *name,
                          const sb_gpu_pipeline_desc *desc, sb_error *error)
{
    const bool compute = desc->shader.compute;
    *pipeline = (sb_gpu_pipeline){
        .bind_point = compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
        .stages = compute ? VK_SHADER_STAGE_COMPUTE_BIT
                          : VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
    };
    if (!create_layout(pipeline, gpu, desc, error) || !compile(pipeline, gpu, name, desc, error))
        return false;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, pipeline->set_layout, name);
    sb_gpu_name(gpu, VK_OBJECT_TYPE_PIPELINE_LAYOUT, pipeline->layout, name);
    sb_gpu_name(gpu, VK_OBJECT_TYPE_PIPELINE, pipeline->handle, name);
    return true;
}

void sb_gpu_pipeline_destroy(sb_gpu_pipeline *pipeline, const sb_gpu *gpu)
{
    vkDestroyPipeline(gpu->device, pipeline->handle, NULL);
    vkDestroyPipelineLayout(gpu->device, pipeline->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, pipeline->set_layout, NULL);
    *pipeline = (sb_gpu_pipeline){0};
}
