set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# The sharpening as it stands, and with the one word changed that makes its kernel run inline.
set(example ${PROJECT_SOURCE_DIR}/examples/sharpen/sharpen.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example})
file(READ ${example} text)
string(REPLACE SB_CUDA SB_VULKAN text "${text}")
file(CONFIGURE OUTPUT sharpen_inline.c CONTENT "${text}" @ONLY)

add_executable(sharpen_cuda ${example})
add_executable(sharpen_inline ${CMAKE_CURRENT_BINARY_DIR}/sharpen_inline.c)
foreach(program sharpen_cuda sharpen_inline)
    target_link_libraries(${program} PRIVATE example_main sharpen_kernel)
endforeach()

add_executable(example_plain plain.c)
target_link_libraries(example_plain PRIVATE example_main)

add_library(probe OBJECT probe.c)
target_link_libraries(probe PUBLIC demo)

add_executable(probe_particles probe_particles.c)
target_link_libraries(probe_particles PRIVATE probe particles_passes)

add_executable(probe_triton probe_triton.c)
target_link_libraries(probe_triton PRIVATE probe)

# This one lies beside bloom, so that tests/bin can be taken to a machine without taking cuFFT.
if(TARGET bloom_passes)
    add_executable(probe_bloom probe_bloom.c)
    target_link_libraries(probe_bloom PRIVATE probe bloom_passes)
    set_target_properties(probe_bloom PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
endif()
