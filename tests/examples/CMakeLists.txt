# The example as it stands, and with the one word changed that makes its kernel run inline.
set(example ${PROJECT_SOURCE_DIR}/examples/sharpen.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example})
file(READ ${example} text)
string(REPLACE SB_CUDA SB_VULKAN text "${text}")
file(CONFIGURE OUTPUT sharpen_inline.c CONTENT "${text}" @ONLY)

add_executable(sharpen_cuda ${example})
add_executable(sharpen_inline ${CMAKE_CURRENT_BINARY_DIR}/sharpen_inline.c)
foreach(program sharpen_cuda sharpen_inline)
    target_link_libraries(${program} PRIVATE example_main sharpen_kernel)
    set_target_properties(${program} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()
