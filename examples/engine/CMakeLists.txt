# A small renderer, and two ways to add a CUDA step to it. Copy this folder anywhere, and:
#
#     cmake -B build && cmake --build build && build/engine city.ppm
cmake_minimum_required(VERSION 3.21)
project(engine LANGUAGES C)

find_package(Vulkan 1.2 REQUIRED)
add_library(renderer STATIC gpu.c scene.c scene.vert.inc scene.frag.inc)
target_include_directories(renderer PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(renderer PUBLIC Vulkan::Vulkan)
foreach(shader scene.vert scene.frag)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS ${shader} VERBATIM
                       COMMAND Vulkan::glslc -mfmt=c -o ${shader}.inc ${PROJECT_SOURCE_DIR}/${shader})
endforeach()

add_executable(engine_plain plain.c)
target_link_libraries(engine_plain PRIVATE renderer)

if(NOT TARGET skybridge::skybridge)
    find_package(skybridge 0.2 REQUIRED)
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "With PTX, which newer GPUs compile")
    enable_language(CUDA)
    add_executable(engine bridge.c fog.cu)
    target_link_libraries(engine PRIVATE renderer skybridge::skybridge)
endif()

add_executable(engine_graph graph.c)
target_link_libraries(engine_graph PRIVATE renderer skybridge::skybridge)
sb_add_kernels(engine_graph fog.cu)
