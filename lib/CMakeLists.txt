# libskybridge. This folder builds by itself, with a C17 compiler and Vulkan's headers. It has CUDA
# if it finds cuda.h, and never needs nvcc.
cmake_minimum_required(VERSION 3.21)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/VERSION version)
project(libskybridge VERSION ${version} LANGUAGES C DESCRIPTION "CUDA work in a Vulkan frame")

option(SKYBRIDGE_CUDA "Build with CUDA, if its toolkit is found" ON)
option(SKYBRIDGE_INSTALL_LIBRARY "Install the library and its headers" ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

find_path(SKYBRIDGE_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
if(SKYBRIDGE_CUDA)
    find_path(SKYBRIDGE_CUDA_INCLUDE cuda.h
              HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}
                    $ENV{CUDA_PATH}/include
              PATHS /usr/local/cuda/include /opt/cuda/include)
endif()

if(WIN32)
    set(system windows)
else()
    set(system posix)
endif()
set(sources
    bridge/bridge.c
    bridge/handoff.c
    bridge/shared.c
    bridge/timelines.c
    cuda/format.c
    cuda/signature.c
    graph/check.c
    graph/clocks.c
    graph/compile.c
    graph/declare.c
    graph/execute.c
    graph/explain.c
    graph/graph.c
    graph/hazard.c
    graph/launch.c
    graph/pass.c
    graph/programs.c
    graph/resource.c
    graph/retire.c
    graph/shader.c
    graph/timing.c
    graph/wait.c
    os/error.c
    os/${system}.c
    vulkan/buffer.c
    vulkan/device.c
    vulkan/export_${system}.c
    vulkan/image.c
    vulkan/inline_kernel.c
    vulkan/memory.c
    vulkan/pipeline.c
    vulkan/result.c
    vulkan/timeline.c
    vulkan/timestamp.c)
if(SKYBRIDGE_CUDA AND SKYBRIDGE_CUDA_INCLUDE)
    list(APPEND sources cuda/driver.c cuda/import.c cuda/kernel.c cuda/stream.c cuda/timer.c)
    set(cuda_include ${SKYBRIDGE_CUDA_INCLUDE})
else()
    message(STATUS "Building libskybridge without CUDA; SKYBRIDGE_CUDA_INCLUDE names cuda.h's folder")
    list(APPEND sources cuda/absent.c)
    set(cuda_include "")
endif()

function(sb_add_objects name)
    add_library(${name} OBJECT ${sources})
    target_include_directories(${name} BEFORE PRIVATE . include)
    target_include_directories(${name} SYSTEM PRIVATE ${cuda_include} ${SKYBRIDGE_VULKAN_INCLUDE})
    target_compile_definitions(${name} PRIVATE VK_NO_PROTOTYPES _POSIX_C_SOURCE=200809L ${ARGN})
    set_target_properties(${name} PROPERTIES C_STANDARD 17 C_EXTENSIONS OFF
                          C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
endfunction()

sb_add_objects(skybridge_objects SB_BUILDING_LIBRARY SB_SHARED_LIBRARY)
set(shared_objects skybridge_objects)
set(static_objects skybridge_objects)
if(WIN32) # where whatever links an object with dllexport exports its functions
    sb_add_objects(skybridge_static_objects)
    set(static_objects skybridge_static_objects)
endif()

include(GNUInstallDirs)
foreach(kind shared static)
    string(TOUPPER ${kind} type)
    add_library(skybridge_${kind} ${type} $<TARGET_OBJECTS:${${kind}_objects}>)
    target_include_directories(skybridge_${kind} PUBLIC
                               $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_include_directories(skybridge_${kind} SYSTEM PUBLIC
                               $<BUILD_INTERFACE:${SKYBRIDGE_VULKAN_INCLUDE}>)
    target_link_libraries(skybridge_${kind} PRIVATE ${CMAKE_DL_LIBS})
    set_target_properties(skybridge_${kind} PROPERTIES OUTPUT_NAME skybridge LINKER_LANGUAGE C)
endforeach()
target_compile_definitions(skybridge_shared INTERFACE SB_SHARED_LIBRARY)
set_target_properties(skybridge_shared PROPERTIES EXPORT_NAME skybridge
                      VERSION ${PROJECT_VERSION} SOVERSION 0)
set_target_properties(skybridge_static PROPERTIES EXPORT_NAME static)
if(MSVC) # whose skybridge.lib is the DLL's
    set_target_properties(skybridge_static PROPERTIES OUTPUT_NAME skybridge_static)
endif()
add_library(skybridge::skybridge ALIAS skybridge_shared)
add_library(skybridge::static ALIAS skybridge_static)
include(cmake/embed.cmake)

if(SKYBRIDGE_INSTALL_LIBRARY)
    include(cmake/install.cmake)
endif()
