#include "vulkan/pipeline.h"

static bool create_layout(sb_vk_pipeline *pipeline, const sb_vk *vk, const sb_vk_interface *uses,
                          sb_error *error)
{
    VkDescriptorSetLayoutBinding bindings[SB_MAX_USES];
    for (uint32_t i = 0; i < uses->binding_count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, uses->bindings[i], 1, pipeline->stages};
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
        .bindingCount = uses->binding_count,
        .pBindings = bindings,
    };
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &pipeline->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){pipeline->stages, 0, SB_MAX_PUSH_BYTES},
    };
    return SB_CREATE(error, vk, pipeline->set_layout, vkCreateDescriptorSetLayout, &set) &&
           SB_CREATE(error, vk, pipeline->layout, vkCreatePipelineLayout, &layout);
}

static bool create_stage(const sb_vk *vk, const char *name, const sb_blob *code,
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
    if (!SB_CREATE(error, vk, stage->module, vkCreateShaderModule, &info))
        return false;
    sb_vk_name(vk, VK_OBJECT_TYPE_SHADER_MODULE, stage->module, name);
    return true;
}

static bool link_compute(sb_vk_pipeline *pipeline, const sb_vk *vk,
                         const VkPipelineShaderStageCreateInfo *stage, sb_error *error)
{
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = *stage,
        .layout = pipeline->layout,
    };
    return SB_CREATE(error, vk, pipeline->handle, vkCreateComputePipelines, VK_NULL_HANDLE, 1,
                     &info);
}

typedef struct vertex_input {
    VkPipelineVertexInputStateCreateInfo info;
    VkVertexInputBindingDescription buffers[SB_MAX_USES];
    VkVertexInputAttributeDescription attributes[SB_COUNT((sb_shader){0}.attributes)];
} vertex_input;

static void describe_vertices(const sb_shader *shader, vertex_input *input)
{
    uint32_t count = 0, buffer_count = 0, seen_buffers = 0;
    for (; count < SB_COUNT(input->attributes) && shader->attributes[count].format; count++) {
        const sb_vertex_attribute *a = &shader->attributes[count];
        input->attributes[count] =
            (VkVertexInputAttributeDescription){count, a->buffer, a->format, a->offset_bytes};
        if (!(seen_buffers >> a->buffer & 1))
            input->buffers[buffer_count++] =
                (VkVertexInputBindingDescription){a->buffer, a->stride_bytes};
        seen_buffers |= 1U << a->buffer;
    }
    input->info = (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = buffer_count,
        .pVertexBindingDescriptions = input->buffers,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = input->attributes,
    };
}

static VkPipelineColorBlendAttachmentState describe_blend(const sb_shader *shader)
{
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = shader->blend != 0,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
}

static bool link_graphics(sb_vk_pipeline *pipeline, const sb_vk *vk, const sb_shader *shader,
                          const sb_vk_interface *uses,
                          const VkPipelineShaderStageCreateInfo stages[2], sb_error *error)
{
    const VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = uses->color_count,
        .pColorAttachmentFormats = uses->color_formats,
        .depthAttachmentFormat = uses->depth_format,
    };
    vertex_input vertices;
    describe_vertices(shader, &vertices);
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = shader->topology == SB_POINTS  ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST
                    : shader->topology == SB_LINES ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST
                                                   : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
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
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = uses->depth_format != VK_FORMAT_UNDEFINED,
        .depthWriteEnable = uses->writes_depth,
        .depthCompareOp =
            uses->reversed_depth ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_LESS_OR_EQUAL,
    };
    VkPipelineColorBlendAttachmentState attachments[SB_MAX_COLOR_ATTACHMENTS];
    for (uint32_t i = 0; i < uses->color_count; i++)
        attachments[i] = describe_blend(shader);
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = uses->color_count,
        .pAttachments = attachments,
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
        .stageCount = shader->fragment ? 2 : 1,
        .pStages = stages,
        .pVertexInputState = &vertices.info,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = pipeline->layout,
    };
    return SB_CREATE(error, vk, pipeline->handle, vkCreateGraphicsPipelines, VK_NULL_HANDLE, 1,
                     &info);
}

static bool compile(sb_vk_pipeline *pipeline, const sb_vk *vk, const char *name,
                    const sb_shader *shader, const sb_vk_interface *uses, sb_error *error)
{
    VkSpecializationMapEntry entries[SB_COUNT(shader->constants)];
    for (uint32_t i = 0; i < SB_COUNT(entries); i++)
        entries[i] = (VkSpecializationMapEntry){i, i * 4, 4};
    const VkSpecializationInfo constants = {SB_COUNT(entries), entries, sizeof shader->constants,
                                            shader->constants};

    VkPipelineShaderStageCreateInfo stages[2] = {0};
    const bool ok = shader->compute
                        ? create_stage(vk, name, shader->compute, VK_SHADER_STAGE_COMPUTE_BIT,
                                       &constants, &stages[0], error) &&
                              link_compute(pipeline, vk, stages, error)
                        : create_stage(vk, name, shader->vertex, VK_SHADER_STAGE_VERTEX_BIT,
                                       &constants, &stages[0], error) &&
                              (!shader->fragment || create_stage(vk, name, shader->fragment,
                                                                 VK_SHADER_STAGE_FRAGMENT_BIT,
                                                                 &constants, &stages[1], error)) &&
                              link_graphics(pipeline, vk, shader, uses, stages, error);
    vk->vkDestroyShaderModule(vk->device, stages[0].module, NULL);
    vk->vkDestroyShaderModule(vk->device, stages[1].module, NULL);
    return ok;
}

bool sb_vk_pipeline_init(sb_vk_pipeline *pipeline, const sb_vk *vk, const char *name,
                         const sb_shader *shader, const sb_vk_interface *uses, sb_error *error)
{
    const bool compute = shader->compute;
    *pipeline = (sb_vk_pipeline){
        .bind_point = compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
        .stages = compute ? VK_SHADER_STAGE_COMPUTE_BIT
                          : VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
    };
    if (!create_layout(pipeline, vk, uses, error) ||
        !compile(pipeline, vk, name, shader, uses, error))
        return false;
    sb_vk_name(vk, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, pipeline->set_layout, name);
    sb_vk_name(vk, VK_OBJECT_TYPE_PIPELINE_LAYOUT, pipeline->layout, name);
    sb_vk_name(vk, VK_OBJECT_TYPE_PIPELINE, pipeline->handle, name);
    return true;
}

void sb_vk_pipeline_destroy(sb_vk_pipeline *pipeline, const sb_vk *vk)
{
    vk->vkDestroyPipeline(vk->device, pipeline->handle, NULL);
    vk->vkDestroyPipelineLayout(vk->device, pipeline->layout, NULL);
    vk->vkDestroyDescriptorSetLayout(vk->device, pipeline->set_layout, NULL);
    *pipeline = (sb_vk_pipeline){0};
}
