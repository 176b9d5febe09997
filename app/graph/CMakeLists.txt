add_library(sb_graph_command STATIC
    command.c
    dot.c
    json.c
    text.c)
target_link_libraries(sb_graph_command PRIVATE sb_viewer)
