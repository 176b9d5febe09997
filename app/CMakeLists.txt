# Everything but main is a library, so that tests can reach it.
add_library(sb_app STATIC
    cli.c
    console.c
    convert.c
    convert_batch.c
    convert_gpu.c
    convert_job.c
    convert_plan.c
    convert_pool.c
    convert_queue.c
    convert_report.c
    engine.c
    info.c)
target_compile_definitions(sb_app PRIVATE SB_VERSION="${PROJECT_VERSION}")
target_link_libraries(sb_app PUBLIC sb_passes sb_image sb_assets dep::cjson)

# gaps needs no GPU code, and nothing else needs ncurses or SQLite.
add_library(sb_gaps_command STATIC
    gaps.c
    gaps_json.c
    gaps_list.c
    gaps_page.c
    gaps_screen.c
    gaps_summary.c
    gaps_timeline.c)
target_link_libraries(sb_gaps_command PRIVATE sb_app sb_capture dep::curses)
target_compile_definitions(sb_gaps_command PRIVATE _XOPEN_SOURCE=600) # for wcwidth

add_subdirectory(bench)
add_subdirectory(view)

add_library(sb_graph_command STATIC
    graph.c
    graph_dot.c
    graph_json.c
    graph_text.c)
target_link_libraries(sb_graph_command PRIVATE sb_viewer)

add_executable(skybridge main.c)
target_link_libraries(skybridge PRIVATE sb_app sb_bench sb_viewer sb_graph_command sb_gaps_command)
set_target_properties(skybridge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
