add_library(sb_base STATIC error.c library.c path_list.c text.c thread.c)
set(parts child clock display file mapping memory output path process stream thread)
if(WIN32)
    list(TRANSFORM parts APPEND _windows.c)
    target_sources(sb_base PRIVATE ${parts} calls_windows.c)
    target_include_directories(sb_base PUBLIC windows)
    target_link_libraries(sb_base PRIVATE bcrypt shlwapi)

    # Every program gets the manifest, and as much stack as on Linux.
    add_library(sb_manifest OBJECT windows/program.rc)
    target_link_libraries(sb_base INTERFACE $<TARGET_OBJECTS:sb_manifest>)
    add_dependencies(sb_base sb_manifest)
    target_link_options(sb_base INTERFACE LINKER:--stack=0x800000)
else()
    list(TRANSFORM parts APPEND _posix.c)
    target_sources(sb_base PRIVATE ${parts} limits_linux.c signal_posix.c)
endif()
target_compile_definitions(sb_base PRIVATE _GNU_SOURCE)
target_link_libraries(sb_base PUBLIC skybridge::static m PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_library(sb_cuda STATIC $<IF:$<BOOL:${SB_HAVE_CUDA}>,cuda.c,cuda_absent.c>)
target_link_libraries(sb_cuda PUBLIC sb_base dep::cuda)
target_compile_definitions(sb_cuda PUBLIC
                           SB_CUDA_LIBRARY="$<IF:$<BOOL:${WIN32}>,nvcuda.dll,libcuda.so.1>")
if(MINGW) # NVTX's header defines its functions in each file, and here does not mark them weak
    target_link_options(sb_cuda INTERFACE LINKER:--allow-multiple-definition)
endif()
