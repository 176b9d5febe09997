#include "window/present.h"

_Static_assert((int)SB_ACQUIRE_SEMAPHORES > (int)SB_FRAME_SLOTS, "one may be used again too soon");

bool sb_acquire_for_graph(sb_graph *graph, sb_swapchain *swapchain, sb_swapchain_wish wish,
                          sb_swapchain_image *image, sb_error *error)
{
    if (!sb_swapchain_suits(swapchain, wish) &&
        !(sb_graph_finish(graph, error) && sb_swapchain_remake(swapchain, wish, error)))
        return false;
    // No image may mean that an earlier frame is stuck, and only the graph can say why.
    return sb_swapchain_acquire(swapchain, image, error) &&
           (image->resource || sb_graph_finish(graph, error));
}

static VkOffset3D far_corner(const sb_binding *binding)
{
    const VkExtent3D size = sb_resource_extent(binding->use->resource, 0);
    return (VkOffset3D){(int32_t)size.width, (int32_t)size.height, 1};
}

// Unlike a copy, a blit puts the channels in the display's order, and covers a window that has
// just changed its size.
static void blit(sb_pass *pass, const void *data)
{
    (void)data;
    const sb_binding from = sb_pass_binding(pass, 0), to = sb_pass_binding(pass, 1);
    const VkImageSubresourceLayers whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit region = {whole, {{0}, far_corner(&from)}, whole, {{0}, far_corner(&to)}};
    vkCmdBlitImage(sb_pass_commands(pass), from.image, from.layout, to.image, to.layout, 1, &region,
                   VK_FILTER_NEAREST);
}

void sb_add_present(sb_graph *graph, sb_resource *picture, const sb_swapchain_image *image)
{
    const sb_pass_desc pass = {
        .name = "present",
        .uses = {{picture, SB_ACCESS_COPY_READ}, {image->resource, SB_ACCESS_COPY_WRITE}},
        .run = blit,
    };
    const sb_import_desc import = {.leaving_layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                   .wait = {image->acquired},
                                   .signal = {image->presentable},
                                   .stages = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT};
    sb_graph_import(graph, image->resource, &import);
    sb_graph_add_pass(graph, &pass);
}
