// Binds a pass's uses to a kernel, and launches it in the stream or in the command buffer.
#include "cuda/kernel.h"
#include "graph/internal.h"
#include "vulkan/inline_kernel.h"

// On every GPU since compute capability 3.0.
static const uint32_t most_blocks[3] = {INT32_MAX, 65535, 65535};

static bool find_inline_handle(sb_pass *pass, uint32_t index, uint64_t *handle)
{
    const sb_vk *vk = pass->graph->vk;
    const sb_resource *resource = sb_pass_use(pass, index)->resource;
    if (resource->desc.size_bytes) {
        if (!sb_pass_require(pass, resource->usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                             "an inline kernel takes only buffers that have a device address"))
            return false;
        *handle = sb_inline_buffer_address(vk, sb_pass_object(pass, index)->buffer.handle);
        return true;
    }
    VkDescriptorImageInfo image;
    if (!sb_pass_require(pass, !resource->desc.linear,
                         "an inline kernel cannot take a linear image") ||
        !sb_pass_describe_image(pass, index, &image))
        return false;
    *handle = sb_inline_image_handle(vk, image.imageView, image.sampler);
    return true;
}

static bool find_handle(sb_pass *pass, uint32_t index, uint64_t *handle)
{
    const sb_use *use = sb_pass_use(pass, index);
    if (!sb_pass_require(pass, use->mip_count == 1 && !use->as_cube,
                         "a kernel sees one mip, and a cube as layers"))
        return false;
    if (pass->commands)
        return find_inline_handle(pass, index, handle);
    const sb_cuda_view *view = pass->views[index];
    *handle = !view->array                       ? (uintptr_t)view->pointer
              : use->access == SB_ACCESS_SAMPLED ? view->texture
                                                 : view->surface;
    return true;
}

void sb_pass_launch(sb_pass *pass, const sb_kernel *kernel, VkExtent3D blocks, sb_blob parameters)
{
    sb_graph *graph = pass->graph;
    const sb_frame_pass *declared = sb_pass_declaration(pass);
    const VkExtent3D threads = kernel->threads;
    const uint64_t thread_count = (uint64_t)threads.width * threads.height * threads.depth;
    if (!sb_pass_require(pass, !declared->draws,
                         "a pass with an attachment cannot launch a kernel") ||
        !sb_pass_require(pass, thread_count >= 1 && thread_count <= 1024,
                         "a block has from 1 to 1024 threads, counted in three dimensions") ||
        !sb_pass_check_grid(pass, blocks, most_blocks))
        return;
    const sb_loaded_kernel *loaded =
        sb_programs_kernel(&graph->programs, declared->executor, kernel, &graph->mistake);
    if (!loaded)
        return;

    uint64_t handles[SB_MAX_USES];
    size_t count = 0;
    for (uint32_t i = 0; i < declared->use_count; i++)
        if (sb_accesses[declared->uses[i].access].role == SB_ROLE_BOUND &&
            !find_handle(pass, i, &handles[count++]))
            return;
    _Alignas(16) unsigned char bytes[SB_MAX_ARGUMENT_BYTES];
    const sb_blob arguments = {bytes, loaded->signature.size_bytes};
    if (!sb_signature_pack(&loaded->signature, (sb_blob){handles, count * sizeof *handles},
                           parameters, bytes, &graph->mistake) ||
        !blocks.width || !blocks.height) // as a dispatch of no groups does nothing
        return;

    if (pass->commands) {
        sb_inline_launch(graph->vk, pass->commands, loaded->function, kernel, blocks, arguments);
    } else {
        const int64_t begin_ns = sb_os_now_ns();
        sb_stream_launch(graph->bridge->stream, loaded->function, kernel, blocks, arguments,
                         &graph->mistake);
        sb_graph_trace(graph, (sb_trace_event){SB_TRACE_CALL, "cuLaunchKernel", begin_ns});
    }
}
