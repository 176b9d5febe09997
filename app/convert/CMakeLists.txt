add_library(sb_convert STATIC
    batch.c
    command.c
    gpu.c
    job.c
    plan.c
    pool.c
    queue.c
    report.c)
target_link_libraries(sb_convert PRIVATE sb_app)
