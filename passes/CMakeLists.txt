add_library(sb_passes STATIC
    cube.c
    cubemap.c
    known_answer.c
    mips.c
    skybox.c
    transfer.c)
sb_add_shaders(sb_passes
    ../shaders/cubemap.comp
    ../shaders/fullscreen.vert
    ../shaders/mip.comp
    ../shaders/skybox.frag)
sb_add_kernels(sb_passes ../cuda/cubemap.cu)
target_link_libraries(sb_passes PUBLIC sb_graph)
