add_library(test_rig STATIC reference.c rig.c)
target_link_libraries(test_rig PUBLIC sb_app dep::cmocka)

sb_add_test(cubemap SOURCES test_cubemap.c LIBRARIES test_rig EACH glsl cuda inline LABELS gpu)
