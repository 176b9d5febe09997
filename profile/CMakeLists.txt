# Recording, which the frame graph links.
add_library(sb_trace STATIC
    array.c
    names.c
    trace.c)
# NVTX's header loads the profiler with POSIX calls.
set_source_files_properties(trace.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_link_libraries(sb_trace PUBLIC sb_base PRIVATE dep::cuda ${CMAKE_DL_LIBS})
if(SKBUILD)
    return()
endif()

# Reading captures, and finding where their time went.
add_library(sb_capture STATIC
    capture.c
    gaps.c
    json.c
    map.c
    nsys.c
    nsys_cuda.c
    nsys_graphics.c
    nsys_vulkan.c
    read.c
    read_trace.c
    tally.c
    timeline.c
    usage.c
    waves.c)
target_link_libraries(sb_capture PUBLIC sb_trace PRIVATE dep::sqlite)
