sb_add_test(plans SOURCES test_plans.c LIBRARIES sb_passes)
sb_add_test(random_graphs SOURCES test_random_graphs.c memory_model.c simulator.c world.c
            LIBRARIES sb_graph)

add_library(test_scene STATIC scene.c)
target_link_libraries(test_scene PUBLIC test_rig)

sb_add_test(frames SOURCES test_frames.c LIBRARIES test_scene EACH glsl cuda inline LABELS gpu)
sb_add_test(validation SOURCES test_validation.c LIBRARIES test_scene EACH within across LABELS gpu)
sb_add_test(sharing SOURCES test_sharing.c LIBRARIES test_rig EACH cuda inline LABELS gpu)
sb_add_kernels(test_sharing sharing.cu)
if(SB_HAVE_CUDA)
    sb_add_test(broken_waits SOURCES test_broken_waits.c LIBRARIES test_scene LABELS gpu)
endif()
