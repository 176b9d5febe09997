add_library(sb_convert STATIC
    batch.c
    command.c
    encode.c
    footage.c
    gpu.c
    harmonics.c
    job.c
    jpeg_batch.c
    jpeg_file.c
    jpeg_queue.c
    jpeg_survey.c
    lighting.c
    meter.c
    outputs.c
    plan.c
    pool.c
    queue.c
    reel.c
    report.c
    target.c
    video_inputs.c
    videos.c
    y4m.c)
target_link_libraries(sb_convert PRIVATE sb_app sb_jpeg_passes)
