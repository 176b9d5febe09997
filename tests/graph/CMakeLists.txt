sb_add_test(plans SOURCES test_plans.c LIBRARIES sb_passes test_internals)
sb_add_test(mistakes SOURCES test_mistakes.c LIBRARIES sb_base)
add_library(test_world STATIC memory_model.c simulator.c world.c)
target_link_libraries(test_world PUBLIC sb_base test_internals dep::cmocka)
sb_add_test(random_graphs SOURCES test_random_graphs.c LIBRARIES test_world)

add_library(test_scene STATIC scene.c)
target_link_libraries(test_scene PUBLIC test_rig test_internals)

sb_add_test(frames SOURCES test_frames.c LIBRARIES test_scene EACH glsl cuda inline LABELS gpu)
sb_add_test(validation SOURCES test_validation.c LIBRARIES test_scene EACH within across LABELS gpu)
sb_add_test(sharing SOURCES test_sharing.c LIBRARIES test_rig EACH cuda inline LABELS gpu)
sb_add_kernels(test_sharing sharing.cu)
sb_add_test(drawing SOURCES test_drawing.c LIBRARIES test_rig LABELS gpu)
sb_add_shaders(test_drawing grow.comp mesh.frag mesh.vert)
sb_add_test(kernels SOURCES test_kernels.c LIBRARIES test_harness test_ledger
            EACH cuda inline WITHOUT_GPU standin LABELS gpu)
sb_add_kernels(test_kernels kernels.cu)
if(SB_HAVE_CUDA)
    sb_add_test(executor SOURCES test_executor.c LIBRARIES test_world test_harness test_ledger
                EACH cuda WITHOUT_GPU standin LABELS gpu)
    sb_add_test(broken_waits SOURCES test_broken_waits.c LIBRARIES test_scene LABELS gpu)
endif()
