// Binds a pass's uses to the shader or the kernel that it runs.
#include "graph/pass.h"

#include <string.h>

#include "base/clock.h"
#include "gpu/inline_kernel.h"
#include "graph/internal.h"

_Static_assert((int)SB_MAX_USES <= (int)SB_MAX_BINDINGS, "every use may need a binding");

static const sb_frame_pass *declaration(const sb_pass *pass)
{
    return &pass->graph->frame.passes[pass->index];
}

static const sb_use *use_at(const sb_pass *pass, uint32_t index)
{
    return &pass->graph->passes[pass->index].desc.uses[index];
}

static bool is_bound(const sb_use *use)
{
    return use->access >= SB_ACCESS_SAMPLED && use->access <= SB_ACCESS_STORAGE_READ_WRITE;
}

static bool can_run(const sb_pass *pass, sb_blob parameters)
{
    sb_error *failure = &pass->graph->failure;
    return failure->status == SB_OK &&
           (parameters.size <= SB_MAX_PUSH_BYTES ||
            sb_fail(failure, SB_ERROR_LIMIT, "parameters may take at most %d bytes",
                    SB_MAX_PUSH_BYTES));
}

VkCommandBuffer sb_pass_commands(const sb_pass *pass)
{
    return pass->commands;
}

sb_binding sb_pass_binding(const sb_pass *pass, uint32_t use_index)
{
    const sb_use *use = use_at(pass, use_index);
    const sb_resource_copy *copy = sb_resource_current(use->resource);
    const uint32_t resource = declaration(pass)->uses[use_index].resource;
    return (sb_binding){
        .use = use,
        .image = copy->image.handle,
        .layout = sb_frame_resource_layout(&pass->graph->frame.resources[resource], use->access),
        .buffer = copy->buffer.handle,
    };
}

static bool describe_image(const sb_pass *pass, uint32_t use_index, VkDescriptorImageInfo *info)
{
    sb_graph *graph = pass->graph;
    const sb_use *use = use_at(pass, use_index);
    const sb_gpu_view_desc view = {use->first_mip, use->mip_count, use->as_cube, use->srgb};
    *info = (VkDescriptorImageInfo){
        .sampler = use->access == SB_ACCESS_SAMPLED
                       ? graph->gpu->samplers[use->nearest][use->wrap_u]
                       : VK_NULL_HANDLE,
        .imageView = sb_gpu_image_view(&sb_resource_current(use->resource)->image, graph->gpu,
                                       &view, &graph->failure),
        .imageLayout = sb_pass_binding(pass, use_index).layout,
    };
    return info->imageView;
}

static bool bind_shader(sb_pass *pass, const sb_shader *shader, sb_blob parameters)
{
    if (!can_run(pass, parameters))
        return false;
    sb_gpu_pipeline_desc desc = {.shader = *shader};
    VkWriteDescriptorSet writes[SB_MAX_USES];
    VkDescriptorImageInfo images[SB_MAX_USES];
    VkDescriptorBufferInfo buffers[SB_MAX_USES];
    for (uint32_t i = 0; i < declaration(pass)->use_count; i++) {
        const sb_use *use = use_at(pass, i);
        if ((int)i == sb_frame_pass_attachment(declaration(pass)))
            desc.color_format = use->resource->desc.format;
        if (!is_bound(use))
            continue;
        buffers[i] = (VkDescriptorBufferInfo){sb_pass_binding(pass, i).buffer, 0, VK_WHOLE_SIZE};
        if (!buffers[i].buffer && !describe_image(pass, i, &images[i]))
            return false;
        const uint32_t binding = desc.binding_count++;
        desc.bindings[binding] = buffers[i].buffer   ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                 : images[i].sampler ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                                     : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        writes[binding] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstBinding = binding,
            .descriptorCount = 1,
            .descriptorType = desc.bindings[binding],
            .pImageInfo = buffers[i].buffer ? NULL : &images[i],
            .pBufferInfo = buffers[i].buffer ? &buffers[i] : NULL,
        };
    }

    const sb_gpu_pipeline *pipeline = sb_programs_pipeline(
        &pass->graph->programs, declaration(pass)->name, &desc, &pass->graph->failure);
    if (!pipeline)
        return false;
    vkCmdBindPipeline(pass->commands, pipeline->bind_point, pipeline->handle);
    if (desc.binding_count)
        vkCmdPushDescriptorSetKHR(pass->commands, pipeline->bind_point, pipeline->layout, 0,
                                  desc.binding_count, writes);
    if (parameters.size)
        vkCmdPushConstants(pass->commands, pipeline->layout, pipeline->stages, 0,
                           (uint32_t)parameters.size, parameters.data);
    return true;
}

void sb_pass_dispatch(sb_pass *pass, const sb_shader *shader, VkExtent3D groups, sb_blob parameters)
{
    if (bind_shader(pass, shader, parameters))
        vkCmdDispatch(pass->commands, groups.width, groups.height, groups.depth);
}

void sb_pass_draw(sb_pass *pass, const sb_shader *shader, uint32_t vertex_count,
                  uint32_t instance_count, sb_blob parameters)
{
    if (bind_shader(pass, shader, parameters))
        vkCmdDraw(pass->commands, vertex_count, instance_count, 0, 0);
}

static bool find_kernel_argument(const sb_pass *pass, uint32_t use_index, uint64_t *argument)
{
    sb_graph *graph = pass->graph;
    const sb_use *use = use_at(pass, use_index);
    if (use->mip_count > 1 || use->as_cube)
        return sb_fail(&graph->failure, SB_ERROR_USAGE,
                       "a kernel sees one mip, and a cube as layers");
    if (!pass->commands) {
        const sb_cuda_view_desc view = {use->first_mip, use->access == SB_ACCESS_SAMPLED,
                                        use->nearest, use->wrap_u, use->srgb};
        return sb_cuda_memory_view(sb_resource_current(use->resource)->imported, &view, argument,
                                   &graph->failure);
    }
    if (use->resource->desc.size_bytes)
        return sb_fail(&graph->failure, SB_ERROR_USAGE, "an inline kernel cannot take a buffer");
    VkDescriptorImageInfo image;
    if (!describe_image(pass, use_index, &image))
        return false;
    *argument = sb_inline_image_handle(graph->gpu, image.imageView, image.sampler);
    return true;
}

void sb_pass_launch(sb_pass *pass, const sb_kernel *kernel, VkExtent3D blocks, sb_blob parameters)
{
    sb_graph *graph = pass->graph;
    if (!can_run(pass, parameters))
        return;
    void *function = sb_programs_function(&graph->programs, declaration(pass)->executor, kernel,
                                          &graph->failure);
    if (!function)
        return;
    uint64_t packed[SB_MAX_USES + SB_MAX_PUSH_BYTES / sizeof(uint64_t)];
    size_t count = 0;
    for (uint32_t i = 0; i < declaration(pass)->use_count; i++)
        if (is_bound(use_at(pass, i)) && !find_kernel_argument(pass, i, &packed[count++]))
            return;
    if (parameters.size)
        memcpy(&packed[count], parameters.data, parameters.size);
    const sb_blob arguments = {packed, count * sizeof *packed + parameters.size};

    if (pass->commands) {
        sb_inline_launch(pass->commands, function, blocks, kernel->threads, arguments);
    } else {
        const int64_t begin_ns = sb_clock_ns();
        sb_cuda_launch(graph->cuda, function, blocks, kernel->threads, arguments, &graph->failure);
        sb_trace_add_call(graph->trace, "cuLaunchKernel", begin_ns);
    }
}

static bool begin_rendering(const sb_pass *pass, uint32_t use_index)
{
    const sb_use *use = use_at(pass, use_index);
    VkDescriptorImageInfo image;
    if (!describe_image(pass, use_index, &image))
        return false;
    const VkExtent3D extent = sb_resource_extent(use->resource, use->first_mip);
    const VkRenderingAttachmentInfo attachment = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = image.imageView,
        .imageLayout = image.imageLayout,
        .loadOp = use->access == SB_ACCESS_COLOR_BLEND ? VK_ATTACHMENT_LOAD_OP_LOAD
                                                       : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
    };
    const VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {extent.width, extent.height},
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &attachment,
    };
    vkCmdBeginRendering(pass->commands, &info);
    vkCmdSetViewport(pass->commands, 0, 1,
                     &(VkViewport){0, 0, (float)extent.width, (float)extent.height, 0, 1});
    vkCmdSetScissor(pass->commands, 0, 1, &info.renderArea);
    return true;
}

bool sb_pass_run(sb_pass *pass)
{
    const sb_declared_pass *declared = &pass->graph->passes[pass->index];
    const int attachment = sb_frame_pass_attachment(declaration(pass));
    if (attachment >= 0 && !begin_rendering(pass, (uint32_t)attachment))
        return false;
    declared->desc.run(pass, declared->data);
    if (attachment >= 0)
        vkCmdEndRendering(pass->commands);
    return pass->graph->failure.status == SB_OK;
}
