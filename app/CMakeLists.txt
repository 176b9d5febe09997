# Everything but main is a library, so that tests can reach it.
add_library(sb_app STATIC
    camera_options.c
    claims.c
    cli.c
    console.c
    engine.c
    info.c
    input.c)
target_compile_definitions(sb_app PRIVATE SB_VERSION="${PROJECT_VERSION}")
target_link_libraries(sb_app PUBLIC sb_cuda sb_gpu sb_passes sb_image sb_video sb_assets dep::cjson)

add_subdirectory(bench)
add_subdirectory(convert)
add_subdirectory(gaps)
add_subdirectory(graph)
add_subdirectory(view)

add_executable(skybridge main.c)
target_link_libraries(skybridge PRIVATE sb_app sb_bench sb_convert sb_viewer sb_graph_command sb_gaps_command)
set_target_properties(skybridge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      BUILD_RPATH "${SB_NVJPEG_FOLDER}")
