// Tells a running pass about its uses, and hears of its failure.
#include <stdarg.h>
#include <stdio.h>

#include "graph/internal.h"

const sb_frame_pass *sb_pass_declaration(const sb_pass *pass)
{
    return &pass->graph->frame.passes[pass->index];
}

const sb_use *sb_pass_use(const sb_pass *pass, uint32_t index)
{
    return &pass->graph->passes[pass->index].uses[index];
}

sb_shared *sb_pass_object(const sb_pass *pass, uint32_t index)
{
    return pass->graph->resources[sb_pass_declaration(pass)->uses[index].resource].copy->object;
}

void sb_pass_fail(sb_pass *pass, sb_status status, const char *format, ...)
{
    sb_error *mistake = &pass->graph->mistake;
    if (mistake->status != SB_OK)
        return;
    mistake->status = status == SB_OK ? SB_ERROR_USAGE : status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(mistake->message, sizeof mistake->message, format, arguments);
    va_end(arguments);
}

bool sb_pass_require(sb_pass *pass, bool holds, const char *otherwise)
{
    if (!holds)
        sb_pass_fail(pass, SB_ERROR_USAGE, "%s", otherwise);
    return holds && pass->graph->mistake.status == SB_OK;
}

bool sb_pass_check_grid(sb_pass *pass, VkExtent3D grid, const uint32_t most[3])
{
    if (grid.width > most[0] || grid.height > most[1] || grid.depth > most[2])
        sb_pass_fail(pass, SB_ERROR_LIMIT, "a grid may be at most %ux%ux%u, and not %ux%ux%u",
                     most[0], most[1], most[2], grid.width, grid.height, grid.depth);
    // Unlike CUDA's dim3, a VkExtent3D has 0 for what is left out, and nothing would run.
    return sb_pass_require(pass, grid.depth || !grid.width,
                           "a grid needs all three dimensions, as in {n, 1, 1}");
}

VkCommandBuffer sb_pass_commands(const sb_pass *pass)
{
    return pass->commands;
}

sb_cuda_stream sb_pass_stream(const sb_pass *pass)
{
    return pass->commands ? NULL : pass->graph->bridge->desc.cuda_stream;
}

sb_binding sb_pass_binding(sb_pass *pass, uint32_t use_index)
{
    const sb_frame_pass *declared = sb_pass_declaration(pass);
    if (use_index >= declared->use_count) {
        sb_pass_fail(pass, SB_ERROR_USAGE, "it has no use %u to bind", use_index);
        return (sb_binding){0};
    }
    const sb_frame_use *use = &declared->uses[use_index];
    const sb_shared *object = sb_pass_object(pass, use_index);
    return (sb_binding){
        .use = sb_pass_use(pass, use_index),
        .image = object->image.handle,
        .layout =
            sb_frame_resource_layout(&pass->graph->frame.resources[use->resource], use->access),
        .buffer = object->buffer.handle,
        .cuda = pass->views[use_index],
    };
}

bool sb_pass_describe_image(sb_pass *pass, uint32_t index, VkDescriptorImageInfo *info)
{
    sb_graph *graph = pass->graph;
    const sb_use *use = sb_pass_use(pass, index);
    const sb_vk_view_desc view = {use->first_mip, use->mip_count, use->as_cube, use->srgb};
    *info = (VkDescriptorImageInfo){
        .sampler = use->access == SB_ACCESS_SAMPLED ? graph->samplers[use->nearest][use->wrap_u]
                                                    : VK_NULL_HANDLE,
        .imageView = sb_vk_image_view(&sb_pass_object(pass, index)->image, graph->vk, &view,
                                      &graph->mistake),
        .imageLayout = sb_pass_binding(pass, index).layout,
    };
    return info->imageView;
}
