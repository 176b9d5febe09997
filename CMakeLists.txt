cmake_minimum_required(VERSION 3.25)
project(skybridge VERSION 0.1.0 LANGUAGES C CXX ASM
        DESCRIPTION "A Vulkan renderer whose frame graph runs CUDA kernels as passes")

option(SKYBRIDGE_TESTS "Build the tests" ON)
option(SKYBRIDGE_CUDA "Build the cuda and inline paths, if nvcc is found" ON)
option(SKYBRIDGE_WERROR "Treat warnings as errors" OFF)
option(SKYBRIDGE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(SKYBRIDGE_SHADER_DEBUG "Keep GLSL source and names in the SPIR-V" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(SKYBRIDGE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
    add_library(keep_libraries INTERFACE)
    set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
    target_sources(keep_libraries INTERFACE
                   "$<${is_program}:${PROJECT_SOURCE_DIR}/cmake/keep_libraries.c>")
    link_libraries(keep_libraries)
endif()

# Dependencies come before the warning flags, which are for our own code.
add_subdirectory(third_party)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                    -Wno-missing-field-initializers
                    "$<$<BOOL:${SKYBRIDGE_WERROR}>:-Werror>")
include_directories(${PROJECT_SOURCE_DIR})
include(cmake/embed.cmake)
include(cmake/kernels.cmake)
include(cmake/shaders.cmake)

add_subdirectory(base)
add_subdirectory(image)
add_subdirectory(profile)
add_subdirectory(video)
add_subdirectory(assets)
add_subdirectory(gpu)
add_subdirectory(cuda)
add_subdirectory(graph)
add_subdirectory(passes)
add_subdirectory(app)
add_subdirectory(examples)
add_subdirectory(packaging)

if(SKYBRIDGE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
