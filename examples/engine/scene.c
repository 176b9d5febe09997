#include "scene.h"

#include <stdio.h>

enum {
    BOX_COUNT = 64 * 64, // as in scene.vert
    TARGET_BYTES = WIDTH * HEIGHT * 4
};

static const uint32_t vertex_code[] =
#include "scene.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "scene.frag.inc"
    ;

static const VkRect2D whole_picture = {.extent = {WIDTH, HEIGHT}};
static const VkImageAspectFlags aspects[] = {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT};

static void create_render_pass(VkDevice device, city_scene *scene)
{
    VkAttachmentDescription attachments[TARGET_COUNT];
    VkImageView views[TARGET_COUNT];
    for (int i = 0; i < TARGET_COUNT; i++) {
        views[i] = scene->targets[i].view;
        attachments[i] = (VkAttachmentDescription){.format = scene->targets[i].info.format,
                                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .finalLayout = TARGET_LAYOUT};
    }
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments =
            &(VkAttachmentReference){COLOR, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
        .pDepthStencilAttachment =
            &(VkAttachmentReference){DEPTH, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
    };
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    const VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    const VkRenderPassCreateInfo render_pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = TARGET_COUNT,
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
        .dependencyCount = 2,
        .pDependencies = (VkSubpassDependency[]){{VK_SUBPASS_EXTERNAL, 0, all, drawing, any, any},
                                                 {0, VK_SUBPASS_EXTERNAL, drawing, all, any, any}},
    };
    CHECK(vkCreateRenderPass(device, &render_pass, NULL, &scene->render_pass));

    const VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = scene->render_pass,
        .attachmentCount = TARGET_COUNT,
        .pAttachments = views,
        .width = WIDTH,
        .height = HEIGHT,
        .layers = 1,
    };
    CHECK(vkCreateFramebuffer(device, &framebuffer, NULL, &scene->framebuffer));
}

static VkPipelineShaderStageCreateInfo load_shader(VkDevice device, VkShaderStageFlagBits stage,
                                                   const uint32_t *code, size_t size_bytes)
{
    const VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = size_bytes, .pCode = code};
    VkPipelineShaderStageCreateInfo shader = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              .stage = stage, .pName = "main"};
    CHECK(vkCreateShaderModule(device, &module, NULL, &shader.module));
    return shader;
}

static void create_pipeline(VkDevice device, city_scene *scene)
{
    const VkPushConstantRange time = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(float)};
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &time};
    CHECK(vkCreatePipelineLayout(device, &layout, NULL, &scene->layout));

    const VkPipelineShaderStageCreateInfo shaders[] = {
        load_shader(device, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof vertex_code),
        load_shader(device, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, sizeof fragment_code),
    };
    const VkPipelineVertexInputStateCreateInfo no_buffers = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo strips = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1}, .scissorCount = 1,
        .pScissors = &whole_picture};
    const VkPipelineRasterizationStateCreateInfo filled = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo one_sample = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo nearest_wins = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_GREATER};
    const VkPipelineColorBlendStateCreateInfo opaque = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}};
    const VkGraphicsPipelineCreateInfo pipeline = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = shaders,
        .pVertexInputState = &no_buffers,
        .pInputAssemblyState = &strips,
        .pViewportState = &viewport,
        .pRasterizationState = &filled,
        .pMultisampleState = &one_sample,
        .pDepthStencilState = &nearest_wins,
        .pColorBlendState = &opaque,
        .layout = scene->layout,
        .renderPass = scene->render_pass,
    };
    CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &pipeline, NULL, &scene->pipeline));
    vkDestroyShaderModule(device, shaders[0].module, NULL);
    vkDestroyShaderModule(device, shaders[1].module, NULL);
}

static void create_readback(const gpu_context *gpu, city_scene *scene)
{
    const VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                       .size = (VkDeviceSize)TARGET_COUNT * TARGET_BYTES,
                                       .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateBuffer(gpu->device, &buffer, NULL, &scene->readback));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, scene->readback, &needs);
    const VkMemoryPropertyFlags on_host =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                         gpu_memory_type(gpu, needs.memoryTypeBits, on_host)};
    CHECK(vkAllocateMemory(gpu->device, &memory, NULL, &scene->readback_memory));
    CHECK(vkBindBufferMemory(gpu->device, scene->readback, scene->readback_memory, 0));
}

city_scene scene_create(gpu_context *gpu)
{
    const VkExtent3D extent = {WIDTH, HEIGHT, 1};
    const VkImageUsageFlags read = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    const VkImageUsageFlags color =
        read | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    const VkImageUsageFlags depth = read | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    city_scene scene = {0};
    scene.targets[COLOR] =
        gpu_create_image(gpu, extent, VK_FORMAT_R8G8B8A8_UNORM, color, aspects[COLOR]);
    scene.targets[DEPTH] =
        gpu_create_image(gpu, extent, VK_FORMAT_D32_SFLOAT, depth, aspects[DEPTH]);
    create_render_pass(gpu->device, &scene);
    create_pipeline(gpu->device, &scene);
    create_readback(gpu, &scene);
    return scene;
}

void scene_destroy(const gpu_context *gpu, const city_scene *scene)
{
    vkDestroyBuffer(gpu->device, scene->readback, NULL);
    vkFreeMemory(gpu->device, scene->readback_memory, NULL);
    vkDestroyPipeline(gpu->device, scene->pipeline, NULL);
    vkDestroyPipelineLayout(gpu->device, scene->layout, NULL);
    vkDestroyFramebuffer(gpu->device, scene->framebuffer, NULL);
    vkDestroyRenderPass(gpu->device, scene->render_pass, NULL);
    for (int i = 0; i < TARGET_COUNT; i++)
        gpu_destroy_image(gpu, &scene->targets[i]);
}

void scene_draw(const gpu_context *gpu, const city_scene *scene, int frame)
{
    const VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = scene->render_pass,
        .framebuffer = scene->framebuffer,
        .renderArea = whole_picture,
        .clearValueCount = TARGET_COUNT,
        .pClearValues = (VkClearValue[TARGET_COUNT]){{.color = {{0.4F, 0.6F, 0.8F, 1}}}},
    };
    const float time = (float)frame;
    vkCmdBeginRenderPass(gpu->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->pipeline);
    vkCmdPushConstants(gpu->commands, scene->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof time,
                       &time);
    vkCmdDraw(gpu->commands, 14, BOX_COUNT, 0, 0);
    vkCmdEndRenderPass(gpu->commands);
}

void scene_read_back(gpu_context *gpu, const city_scene *scene)
{
    for (int i = 0; i < TARGET_COUNT; i++) {
        const VkBufferImageCopy all = {.bufferOffset = (VkDeviceSize)i * TARGET_BYTES,
                                       .imageSubresource = {aspects[i], .layerCount = 1},
                                       .imageExtent = {WIDTH, HEIGHT, 1}};
        vkCmdCopyImageToBuffer(gpu->commands, scene->targets[i].handle, TARGET_LAYOUT,
                               scene->readback, 1, &all);
    }
    const VkMemoryBarrier for_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                      VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &for_host, 0, NULL, 0, NULL);
    gpu_submit(gpu, VK_NULL_HANDLE, 0);
}

void scene_save(const gpu_context *gpu, const city_scene *scene, const char *color_path,
                const char *depth_path)
{
    void *mapped;
    CHECK(vkMapMemory(gpu->device, scene->readback_memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    uint32_t(*texels)[HEIGHT][WIDTH] = mapped;

    FILE *file = fopen(color_path, "wb");
    require(file, "cannot create the picture");
    fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            fwrite(&texels[COLOR][y][x], 1, 3, file);
    require(!ferror(file) && fclose(file) == 0, "cannot write the picture");
    if (!depth_path)
        return;

    file = fopen(depth_path, "wb");
    require(file, "cannot create the depth's file");
    fprintf(file, "Pf\n%d %d\n-1\n", WIDTH, HEIGHT);
    for (int y = HEIGHT - 1; y >= 0; y--)
        fwrite(texels[DEPTH][y], sizeof(float), WIDTH, file);
    require(!ferror(file) && fclose(file) == 0, "cannot write the depth's file");
}
