add_library(sb_video STATIC recognise.c)
if(SB_HAVE_FFMPEG)
    target_sources(sb_video PRIVATE container.c dealer.c decoder.c ffmpeg.c fisheye.c frames.c
                   lanes.c metadata.c nvdec.c packets.c video.c)
else()
    target_sources(sb_video PRIVATE absent.c)
endif()
target_link_libraries(sb_video PUBLIC sb_image sb_trace PRIVATE dep::ffmpeg dep::cuda)
