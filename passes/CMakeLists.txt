add_library(sb_passes STATIC
    ball.c
    cross.c
    cube.c
    cubemap.c
    difference.c
    exposure.c
    hud.c
    known_answer.c
    lighting.c
    mips.c
    present.c
    skybox.c
    tonemap.c
    transfer.c)
sb_add_shaders(sb_passes
    ../shaders/adapt.comp
    ../shaders/ball.comp
    ../shaders/cross.comp
    ../shaders/cubemap.comp
    ../shaders/difference.comp
    ../shaders/difference_max.comp
    ../shaders/fullscreen.vert
    ../shaders/histogram.comp
    ../shaders/histogram_plain.comp
    ../shaders/hud.frag
    ../shaders/hud.vert
    ../shaders/light_brdf.comp
    ../shaders/light_filter.comp
    ../shaders/light_harmonics.comp
    ../shaders/light_mirror.comp
    ../shaders/light_tree.comp
    ../shaders/mip.comp
    ../shaders/skybox.frag
    ../shaders/tonemap.comp
    ../shaders/tonemap_adapted.comp)
sb_add_kernels(sb_passes ../cuda/cubemap.cu ../cuda/lighting.cu)
target_link_libraries(sb_passes PUBLIC sb_graph)
