// What the commands that take video have in common.
#pragma once

#include "app/console.h"
#include "app/engine.h"
#include "video/video.h"

// For NVDEC; NULL without CUDA.
static inline void *sb_engine_cuda_context(const sb_engine *engine)
{
    return engine->cuda ? sb_bridge_describe(engine->bridge)->cuda_context : NULL;
}

// Says why a started video is not on NVDEC: for each that NVDEC refuses, but without CUDA only
// once.
static inline void sb_say_if_on_cpu(const sb_video *video, const char *name,
                                    const sb_engine *engine, bool *said)
{
    const sb_video_info *info = sb_video_describe(video);
    if (!info->nvdec && (engine->cuda || !*said))
        sb_say("%s: decoding on the CPU: %s", name, info->why_not_nvdec.message);
    *said |= !info->nvdec;
}
