# libskybridge in other people's engines, which link Vulkan's loader and CUDA's runtime.
set_property(DIRECTORY PROPERTY COMPILE_DEFINITIONS "")
set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(engine ${PROJECT_SOURCE_DIR}/examples/engine)

# CMake's own CUDA language would slow every configuration of this project, so here nvcc is called
# by hand. tests/install builds the example as it stands.
set(CMAKE_CUDA_COMPILER NOTFOUND)
add_subdirectory(${engine} engine)

sb_add_test(struct_sizes SOURCES test_struct_sizes.c LIBRARIES skybridge::skybridge)
target_include_directories(test_struct_sizes PRIVATE ${PROJECT_SOURCE_DIR})

if(SB_HAVE_CUDA)
    find_library(SKYBRIDGE_CUDART cudart_static
                 HINTS ${SKYBRIDGE_CUDA_INCLUDE}/../lib ${SKYBRIDGE_CUDA_INCLUDE}/../lib64)
endif()
if(NOT SB_HAVE_CUDA OR NOT SKYBRIDGE_CUDART)
    return()
endif()
find_package(Vulkan REQUIRED)
set(runtime ${SKYBRIDGE_CUDART} Threads::Threads ${CMAKE_DL_LIBS} rt stdc++)

sb_compile_kernel(${engine}/fog.cu ${CMAKE_CURRENT_BINARY_DIR}/fog.o -c -arch=sm_75)
add_executable(engine ${engine}/bridge.c fog.o)
target_link_libraries(engine PRIVATE renderer skybridge::skybridge ${runtime})

find_package(PkgConfig REQUIRED)
pkg_check_modules(placebo QUIET IMPORTED_TARGET libplacebo)
if(placebo_FOUND)
    sb_compile_kernel(${CMAKE_CURRENT_SOURCE_DIR}/stamp.cu ${CMAKE_CURRENT_BINARY_DIR}/stamp.o
                      -c -arch=sm_75)
    sb_add_test(libplacebo SOURCES test_libplacebo.c stamp.o LABELS gpu
                LIBRARIES skybridge::skybridge PkgConfig::placebo Vulkan::Vulkan ${runtime})
    target_include_directories(test_libplacebo PRIVATE ${PROJECT_SOURCE_DIR})
else()
    message(STATUS "No libplacebo: leaving out its test")
endif()
