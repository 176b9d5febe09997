# A device of our own, with a graph on it.
add_library(sb_gpu STATIC
    adapter.c
    device.c
    instance.c
    runner.c)
target_link_libraries(sb_gpu PUBLIC sb_base sb_trace dep::volk)

# A window, its camera, and the ways to get a picture into it.
add_library(sb_window STATIC
    camera.c
    present.c
    presenter.c
    relay.c
    swapchain.c
    watchdog.c
    window.c)
target_link_libraries(sb_window PUBLIC sb_gpu sb_passes PRIVATE dep::cglm dep::glfw)
target_compile_definitions(sb_window PRIVATE GLFW_INCLUDE_NONE)
if(TARGET dep::wayland)
    target_sources(sb_window PRIVATE wayland.c)
    target_link_libraries(sb_window PRIVATE dep::wayland)
else()
    target_sources(sb_window PRIVATE wayland_absent.c)
endif()
