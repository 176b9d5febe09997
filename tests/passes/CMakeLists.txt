add_library(test_rig STATIC reference.c rig.c)
target_link_libraries(test_rig PUBLIC sb_app dep::cmocka)

sb_add_test(cubemap SOURCES test_cubemap.c LIBRARIES test_rig EACH glsl cuda inline LABELS gpu)
sb_add_test(atan SOURCES test_atan.c LIBRARIES sb_base)
sb_add_test(lighting SOURCES test_lighting.c light_reference.c LIBRARIES test_rig
            EACH glsl cuda inline LABELS gpu)
