add_library(test_rig STATIC reference.c rig.c)
target_link_libraries(test_rig PUBLIC sb_app dep::cmocka)

# These check the GPU's mathematics, which is the same on Windows, where tests/windows compares
# pixels with Linux's. The bound on the arctangent also needs a fused fmaf, and mingw-w64's is not.
if(WIN32)
    return()
endif()

sb_add_test(cubemap SOURCES test_cubemap.c LIBRARIES test_rig EACH glsl cuda inline LABELS gpu)
sb_add_test(atan SOURCES test_atan.c LIBRARIES sb_base)
sb_add_test(lighting SOURCES test_lighting.c light_reference.c LIBRARIES test_rig
            EACH glsl cuda inline LABELS gpu)
