// Binds a Vulkan pass's uses to its attachments and its shaders, and draws or dispatches.
#include "graph/internal.h"

static VkRenderingAttachmentInfo describe_attachment(const sb_use *use,
                                                     const VkDescriptorImageInfo *image)
{
    const sb_access_info *access = &sb_accesses[use->access];
    VkRenderingAttachmentInfo attachment = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = image->imageView,
        .imageLayout = image->imageLayout,
        .loadOp = access->reads                          ? VK_ATTACHMENT_LOAD_OP_LOAD
                  : use->access == SB_ACCESS_COLOR_WRITE ? VK_ATTACHMENT_LOAD_OP_DONT_CARE
                                                         : VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = access->writes ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_NONE,
        .clearValue.color = use->clear,
    };
    if (access->role == SB_ROLE_DEPTH)
        attachment.clearValue.depthStencil =
            (VkClearDepthStencilValue){use->reversed_depth ? 0 : 1};
    return attachment;
}

bool sb_pass_begin_rendering(sb_pass *pass)
{
    const sb_vk *vk = pass->graph->vk;
    VkRenderingAttachmentInfo colors[SB_MAX_COLOR_ATTACHMENTS], depth;
    VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .layerCount = 1, .pColorAttachments = colors};
    uint32_t vertex_buffer_count = 0;
    for (uint32_t i = 0; i < sb_pass_declaration(pass)->use_count; i++) {
        const sb_use *use = sb_pass_use(pass, i);
        VkBuffer buffer = sb_pass_object(pass, i)->buffer.handle;
        if (use->access == SB_ACCESS_VERTEX)
            vk->vkCmdBindVertexBuffers(pass->commands, vertex_buffer_count++, 1, &buffer,
                                       &(VkDeviceSize){0});
        if (use->access == SB_ACCESS_INDEX)
            vk->vkCmdBindIndexBuffer(pass->commands, buffer, 0,
                                     use->short_indices ? VK_INDEX_TYPE_UINT16
                                                        : VK_INDEX_TYPE_UINT32);
        if (!sb_is_attachment(use->access))
            continue;
        VkDescriptorImageInfo image;
        if (!sb_pass_describe_image(pass, i, &image))
            return false;
        const VkExtent3D extent = sb_resource_extent(use->resource, use->first_mip);
        info.renderArea.extent = (VkExtent2D){extent.width, extent.height};
        if (sb_accesses[use->access].role == SB_ROLE_DEPTH) {
            depth = describe_attachment(use, &image);
            info.pDepthAttachment = &depth;
        } else {
            colors[info.colorAttachmentCount++] = describe_attachment(use, &image);
        }
    }
    const VkExtent2D size = info.renderArea.extent;
    vk->vkCmdBeginRendering(pass->commands, &info);
    vk->vkCmdSetViewport(pass->commands, 0, 1,
                         &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1});
    vk->vkCmdSetScissor(pass->commands, 0, 1, &info.renderArea);
    return true;
}

// How many of the pass's uses have this access, and the index of the last.
static uint32_t count_uses(const sb_pass *pass, sb_access access, uint32_t *last)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < sb_pass_declaration(pass)->use_count; i++) {
        if (sb_pass_use(pass, i)->access == access) {
            *last = i;
            count++;
        }
    }
    return count;
}

static bool has_use(const sb_pass *pass, sb_access access)
{
    uint32_t index;
    return count_uses(pass, access, &index);
}

static bool attributes_fit(const sb_pass *pass, const sb_shader *shader)
{
    uint32_t index;
    for (size_t i = 0; i < SB_COUNT(shader->attributes) && shader->attributes[i].format; i++)
        if (shader->attributes[i].buffer >= count_uses(pass, SB_ACCESS_VERTEX, &index))
            return false;
    return true;
}

static bool check_shader(sb_pass *pass, const sb_shader *shader, bool to_draw, sb_blob parameters)
{
    if (parameters.size > SB_MAX_PUSH_BYTES)
        sb_pass_fail(pass, SB_ERROR_LIMIT, "parameters may take at most %d bytes",
                     SB_MAX_PUSH_BYTES);
    const bool draws = sb_pass_declaration(pass)->draws;
    return sb_pass_require(pass, pass->commands, "a CUDA pass cannot dispatch or draw") &&
           sb_pass_require(pass, draws == to_draw,
                           draws ? "a pass with an attachment cannot dispatch"
                                 : "a pass with no attachment cannot draw") &&
           sb_pass_require(pass,
                           draws ? shader->vertex && !shader->compute
                                 : shader->compute && !shader->vertex,
                           draws ? "a draw needs a vertex shader, and no compute shader"
                                 : "a dispatch needs a compute shader, and no other") &&
           sb_pass_require(pass, parameters.size % 4 == 0,
                           "push constants are a whole number of 4-byte words") &&
           sb_pass_require(pass, attributes_fit(pass, shader),
                           "an attribute is of a vertex use that the pass lacks") &&
           SB_CHECK_RESERVED(shader, "sb_shader", &pass->graph->mistake);
}

typedef struct descriptors {
    VkWriteDescriptorSet writes[SB_MAX_USES];
    VkDescriptorImageInfo images[SB_MAX_USES];
    VkDescriptorBufferInfo buffers[SB_MAX_USES];
} descriptors;

static bool describe_use(sb_pass *pass, uint32_t i, sb_vk_interface *uses, descriptors *d)
{
    const sb_use *use = sb_pass_use(pass, i);
    const sb_access_info *access = &sb_accesses[use->access];
    if (access->role == SB_ROLE_COLOR)
        uses->color_formats[uses->color_count++] = use->resource->desc.format;
    if (access->role == SB_ROLE_DEPTH) {
        uses->depth_format = use->resource->desc.format;
        uses->writes_depth = access->writes;
        uses->reversed_depth = use->reversed_depth;
    }
    if (access->role != SB_ROLE_BOUND)
        return true;

    VkBuffer buffer = sb_pass_object(pass, i)->buffer.handle;
    d->buffers[i] = (VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE};
    if (!buffer && !sb_pass_describe_image(pass, i, &d->images[i]))
        return false;
    const uint32_t binding = uses->binding_count++;
    uses->bindings[binding] = buffer                 ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                              : d->images[i].sampler ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                                     : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    d->writes[binding] = (VkWriteDescriptorSet){
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = uses->bindings[binding],
        .pImageInfo = buffer ? NULL : &d->images[i],
        .pBufferInfo = buffer ? &d->buffers[i] : NULL,
    };
    return true;
}

static bool bind_shader(sb_pass *pass, const sb_shader *shader, bool to_draw, sb_blob parameters)
{
    if (!check_shader(pass, shader, to_draw, parameters))
        return false;
    sb_graph *graph = pass->graph;
    sb_vk_interface uses = {0};
    descriptors d;
    for (uint32_t i = 0; i < sb_pass_declaration(pass)->use_count; i++)
        if (!describe_use(pass, i, &uses, &d))
            return false;
    const sb_vk_pipeline *pipeline = sb_programs_pipeline(
        &graph->programs, sb_pass_declaration(pass)->name, shader, &uses, &graph->mistake);
    if (!pipeline)
        return false;

    const sb_vk *vk = graph->vk;
    vk->vkCmdBindPipeline(pass->commands, pipeline->bind_point, pipeline->handle);
    if (uses.binding_count)
        vk->vkCmdPushDescriptorSetKHR(pass->commands, pipeline->bind_point, pipeline->layout, 0,
                                      uses.binding_count, d.writes);
    if (parameters.size)
        vk->vkCmdPushConstants(pass->commands, pipeline->layout, pipeline->stages, 0,
                               (uint32_t)parameters.size, parameters.data);
    return true;
}

void sb_pass_dispatch(sb_pass *pass, const sb_shader *shader, VkExtent3D groups, sb_blob parameters)
{
    const sb_vk *vk = pass->graph->vk;
    if (sb_pass_check_grid(pass, groups, vk->properties.limits.maxComputeWorkGroupCount) &&
        bind_shader(pass, shader, false, parameters))
        vk->vkCmdDispatch(pass->commands, groups.width, groups.height, groups.depth);
}

static size_t index_count_of(const sb_use *use)
{
    return use->resource->desc.size_bytes / (use->short_indices ? 2 : 4);
}

void sb_pass_draw(sb_pass *pass, const sb_shader *shader, uint32_t count, uint32_t instance_count,
                  sb_blob parameters)
{
    uint32_t index = 0;
    const bool indexed = count_uses(pass, SB_ACCESS_INDEX, &index);
    if (!sb_pass_require(pass, !indexed || count <= index_count_of(sb_pass_use(pass, index)),
                         "the index use holds fewer indices than are drawn") ||
        !bind_shader(pass, shader, true, parameters))
        return;
    if (indexed)
        pass->graph->vk->vkCmdDrawIndexed(pass->commands, count, instance_count, 0, 0, 0);
    else
        pass->graph->vk->vkCmdDraw(pass->commands, count, instance_count, 0, 0);
}

void sb_pass_indirect(sb_pass *pass, const sb_shader *shader, size_t offset_bytes,
                      sb_blob parameters)
{
    uint32_t index = 0;
    if (!sb_pass_require(pass, count_uses(pass, SB_ACCESS_INDIRECT, &index),
                         "it has no indirect use to take counts from"))
        return;
    const sb_vk_buffer *counts = &sb_pass_object(pass, index)->buffer;
    const bool draws = sb_pass_declaration(pass)->draws;
    const bool indexed = has_use(pass, SB_ACCESS_INDEX);
    const size_t size_bytes = !draws    ? sizeof(VkDispatchIndirectCommand)
                              : indexed ? sizeof(VkDrawIndexedIndirectCommand)
                                        : sizeof(VkDrawIndirectCommand);
    if (!sb_pass_require(pass,
                         offset_bytes % 4 == 0 && offset_bytes <= counts->size_bytes &&
                             size_bytes <= counts->size_bytes - offset_bytes,
                         "the counts must lie within the indirect use, at a multiple of 4 bytes") ||
        !bind_shader(pass, shader, draws, parameters))
        return;
    const sb_vk *vk = pass->graph->vk;
    if (draws)
        (indexed ? vk->vkCmdDrawIndexedIndirect
                 : vk->vkCmdDrawIndirect)(pass->commands, counts->handle, offset_bytes, 1, 0);
    else
        vk->vkCmdDispatchIndirect(pass->commands, counts->handle, offset_bytes);
}
