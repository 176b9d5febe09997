cmake_minimum_required(VERSION 3.25)

# Within another project, as with FetchContent, this is only the library.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    add_subdirectory(lib)
    return()
endif()

file(STRINGS lib/VERSION version)
project(skybridge VERSION ${version} LANGUAGES C CXX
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
    link_libraries($<BUILD_INTERFACE:keep_libraries>)
endif()

# Dependencies come before the warning flags, which are for our own code.
add_subdirectory(third_party)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                    -Wno-missing-field-initializers
                    "$<$<BOOL:${SKYBRIDGE_WERROR}>:-Werror>")
if(MINGW) # its isnan and isfinite have a branch for floats, which warns of any double
    add_compile_options(-Wno-float-conversion)
endif()

set(SKYBRIDGE_CUDA ${SB_HAVE_CUDA})
add_subdirectory(lib)

# With contraction off and fma() written out, the driver's compiler (inline) and nvcc's (cuda) round
# alike, and so give the same bits.
set(SKYBRIDGE_NVCC_OPTIONS --use_fast_math --fmad=false)
if(SKYBRIDGE_WERROR)
    list(APPEND SKYBRIDGE_NVCC_OPTIONS -Werror all-warnings)
endif()
set(SKYBRIDGE_GLSLC_OPTIONS -Werror $<IF:$<BOOL:${SKYBRIDGE_SHADER_DEBUG}>,-g,-O>)
include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(VK_NO_PROTOTYPES) # the program calls Vulkan through volk

add_subdirectory(base)
add_subdirectory(profile)
add_subdirectory(passes)
add_subdirectory(window)
if(NOT WIN32)
    add_subdirectory(python)
endif()
if(SKBUILD) # pip is building the Python package, which needs nothing below
    return()
endif()

add_subdirectory(image)
add_subdirectory(video)
add_subdirectory(assets)
add_subdirectory(app)
add_subdirectory(examples)
if(WIN32)
    add_subdirectory(packaging/windows)
else()
    add_subdirectory(packaging)
endif()

if(SKYBRIDGE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
