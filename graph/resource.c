#include "graph/resource.h"

#include <stdlib.h>

#include "gpu/export.h"
#include "graph/internal.h"

static bool create_copy(const sb_graph *graph, const sb_resource_desc *desc, sb_resource_copy *copy,
                        sb_error *error)
{
    const bool exportable = desc->shared && graph->cuda;
    if (desc->size_bytes) {
        const sb_gpu_buffer_desc buffer = {desc->name, desc->size_bytes, desc->host_visible,
                                           exportable, desc->host_memory};
        if (sb_gpu_buffer_init(&copy->buffer, graph->gpu, &buffer, error))
            return true;
        sb_error_prefix(error, "cannot create the %s buffer", desc->name);
        return false;
    }
    const sb_gpu_image_desc image = {
        .name = desc->name,
        .format = desc->format,
        .width = desc->width,
        .height = desc->height,
        .mip_count = exportable
                         ? sb_cuda_importable_mips(desc->width, desc->cube ? 6 : 1, desc->mip_count)
                         : desc->mip_count,
        .cube = desc->cube,
        .usage = desc->usage,
        .exportable = exportable,
    };
    if (sb_gpu_image_init(&copy->image, graph->gpu, &image, error))
        return true;
    sb_error_prefix(error, "cannot create the %ux%u %s image", desc->width, desc->height,
                    desc->name);
    return false;
}

sb_resource *sb_resource_create(sb_graph *graph, const sb_resource_desc *desc, sb_error *error)
{
    if (desc->copies > SB_MAX_COPIES || desc->mip_count > SB_MAX_MIPS) {
        sb_error_set(error, SB_ERROR_LIMIT, "'%s' may have at most %d copies and %d mips",
                     desc->name, SB_MAX_COPIES, SB_MAX_MIPS);
        return NULL;
    }
    if (desc->host_memory && (desc->shared || desc->copies > 1)) {
        sb_error_set(error, SB_ERROR_UNSUPPORTED,
                     "'%s' is host memory, so it cannot be shared or a ring", desc->name);
        return NULL;
    }
    sb_resource *resource = sb_allocate(1, sizeof *resource, error);
    if (!resource)
        return NULL;
    resource->graph = graph;
    resource->desc = *desc;
    resource->desc.mip_count = SB_MAX(desc->mip_count, 1);
    resource->desc.copies = SB_MAX(desc->copies, 1);
    // Without CUDA nothing is shared, and images may take their optimal layouts.
    resource->desc.shared &= graph->cuda || !graph->gpu;

    for (uint32_t i = 0; graph->gpu && i < resource->desc.copies; i++) {
        if (!create_copy(graph, &resource->desc, &resource->copies[i], error)) {
            sb_resource_destroy(resource);
            return NULL;
        }
    }
    return resource;
}

void sb_resource_destroy(sb_resource *resource)
{
    if (!resource)
        return;
    sb_graph *graph = resource->graph;
    if (graph->gpu && sb_graph_settle(graph, resource->last_frame)) {
        for (uint32_t i = 0; i < resource->desc.copies; i++) {
            sb_cuda_memory_destroy(resource->copies[i].imported);
            sb_gpu_image_destroy(&resource->copies[i].image, graph->gpu);
            sb_gpu_buffer_destroy(&resource->copies[i].buffer, graph->gpu);
        }
    }
    free(resource);
}

bool sb_resource_share(sb_resource *resource, sb_error *error)
{
    sb_resource_copy *copy = sb_resource_current(resource);
    if (copy->imported)
        return true;
    const sb_graph *graph = resource->graph;
    const sb_gpu_memory *memory = copy->image.handle ? &copy->image.memory : &copy->buffer.memory;
    sb_cuda_memory_desc desc = {.allocation_bytes = memory->size_bytes,
                                .image = copy->image.handle ? &copy->image.info : NULL};
    if (sb_export_memory(graph->gpu->device, memory->handle, &desc.handle, error))
        copy->imported = sb_cuda_memory_import(graph->cuda, &desc, error);
    if (copy->imported)
        return true;
    // Whichever side refused, it is the CUDA path that cannot go on.
    if (error->status != SB_ERROR_DEVICE_LOST)
        error->status = SB_ERROR_CUDA;
    sb_error_prefix(error, "cannot share '%s' with CUDA", resource->desc.name);
    return false;
}

const sb_resource_desc *sb_resource_describe(const sb_resource *resource)
{
    return &resource->desc;
}

void *sb_resource_mapped(const sb_resource *buffer, uint64_t frame)
{
    return buffer->copies[frame % buffer->desc.copies].buffer.mapped;
}

VkExtent3D sb_resource_extent(const sb_resource *image, uint32_t mip)
{
    return (VkExtent3D){SB_MAX(image->desc.width >> mip, 1), SB_MAX(image->desc.height >> mip, 1),
                        1};
}
