add_library(sb_graph STATIC
    compile.c
    execute.c
    graph.c
    hazard.c
    pass.c
    programs.c
    resource.c
    timelines.c
    timing.c)
target_link_libraries(sb_graph PUBLIC sb_gpu sb_cuda sb_trace)
