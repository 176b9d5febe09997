add_library(sharpen_kernel STATIC)
sb_add_kernels(sharpen_kernel sharpen.cu)
target_link_libraries(sharpen_kernel PUBLIC sb_cuda)

add_executable(sharpen sharpen.c)
target_link_libraries(sharpen PRIVATE example_main sharpen_kernel)
