add_library(sb_gpu STATIC
    adapter.c
    buffer.c
    device.c
    export.c
    image.c
    inline_kernel.c
    instance.c
    memory.c
    pipeline.c
    swapchain.c
    timeline.c
    timestamp.c
    vulkan.c)
target_link_libraries(sb_gpu PUBLIC sb_base dep::volk)
