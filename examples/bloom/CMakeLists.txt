if(SB_HAVE_CUDA)
    set(folders ${SKYBRIDGE_CUDA_INCLUDE}/../lib64 ${SKYBRIDGE_CUDA_INCLUDE}/../lib)
    find_library(SKYBRIDGE_CUFFT cufft HINTS ${folders})
    find_library(SKYBRIDGE_CUDART cudart_static HINTS ${folders})
endif()
if(NOT SB_HAVE_CUDA OR NOT SKYBRIDGE_CUFFT OR NOT SKYBRIDGE_CUDART)
    message(STATUS "Leaving out examples/bloom, which needs nvcc and cuFFT")
    return()
endif()

# Kernels that are launched with <<<>>> are linked as an object, and not embedded. In a project that
# enables CMake's CUDA language, just list kernels.cu among the sources.
set(kernels ${CMAKE_CURRENT_BINARY_DIR}/kernels.o)
sb_kernel_architectures(architectures)
sb_compile_kernel(${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu ${kernels} --compile ${architectures})

add_library(bloom_passes STATIC bloom.c ${kernels})
target_link_libraries(bloom_passes PUBLIC skybridge::static
                      PRIVATE dep::cuda ${SKYBRIDGE_CUFFT} ${SKYBRIDGE_CUDART} Threads::Threads
                              ${CMAKE_DL_LIBS})

add_executable(bloom main.c)
sb_add_shaders(bloom glare.comp)
target_link_libraries(bloom PRIVATE bloom_passes demo)
