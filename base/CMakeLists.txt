add_library(sb_base STATIC
    child_posix.c
    clock_posix.c
    display_posix.c
    error.c
    file_posix.c
    library.c
    limits_linux.c
    mapping_posix.c
    memory_posix.c
    output_posix.c
    path_posix.c
    process_posix.c
    signal_posix.c
    stream_posix.c
    text.c
    thread_posix.c)
target_compile_definitions(sb_base PRIVATE _GNU_SOURCE)
target_link_libraries(sb_base PUBLIC skybridge::static m PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_library(sb_cuda STATIC $<IF:$<BOOL:${SB_HAVE_CUDA}>,cuda.c,cuda_absent.c>)
target_link_libraries(sb_cuda PUBLIC sb_base dep::cuda)
