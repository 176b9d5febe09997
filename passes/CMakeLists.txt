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
    materials.c
    mips.c
    planes.c
    projection.c
    sampling.c
    skybox.c
    tonemap.c
    transfer.c
    yuv.c)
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
    ../shaders/materials.comp
    ../shaders/mip.comp
    ../shaders/picture.comp
    ../shaders/shrink.comp
    ../shaders/planes_cube.comp
    ../shaders/planes_panorama.comp
    ../shaders/skybox.frag
    ../shaders/tonemap.comp
    ../shaders/tonemap_adapted.comp
    ../shaders/yuv_cube.comp
    ../shaders/yuv_picture.comp)
sb_add_kernels(sb_passes ../cuda/cubemap.cu ../cuda/lighting.cu ../cuda/picture.cu ../cuda/planes.cu)
target_link_libraries(sb_passes PUBLIC sb_base dep::volk)

if(NOT SKBUILD)
    add_library(sb_jpeg_passes STATIC jpeg.c $<IF:$<BOOL:${SB_HAVE_NVJPEG}>,nvjpeg.c,nvjpeg_absent.c>)
    sb_add_kernels(sb_jpeg_passes ../cuda/jpeg.cu)
    target_link_libraries(sb_jpeg_passes PUBLIC sb_cuda PRIVATE dep::nvjpeg)
endif()
