#include "video/video.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "video/fisheye.h"
#include "video/lanes.h"
#include "video/metadata.h"

enum {
    FRAMES_AHEAD = 3, // of the caller, with one decoder
    // With several, a lane holds up to a stretch of frames, and its decoder some more.
    MOST_FRAMES_AHEAD = 256,
    DECODER_SURFACES = 24,
    // To make its decoder again takes NVDEC as long as to decode this many pixels, or to decode
    // this many frames however small.
    RESTART_PIXELS = 160 << 20,
    MOST_RESTART_FRAMES = 256,
    // Much past this, a stretch that repays a restart is longer than a lane can hold.
    MOST_RESTART_FRAMES_IN_PARALLEL = 40,
};

struct sb_video {
    char *path;
    sb_container container;
    sb_packets packets;
    sb_metadata metadata;
    sb_lanes lanes;
    bool ended, has_shown_a_frame;
};

static bool name_file(const sb_video *video, sb_error *error)
{
    if (error->status != SB_ERROR_INTERRUPTED)
        sb_error_prefix(error, "%s", video->path);
    return false;
}

sb_video *sb_video_open(const char *path, const sb_input_options *options, sb_error *error)
{
    sb_video *video = sb_allocate(1, sizeof *video, error);
    if (!video)
        return NULL;
    video->path = sb_text_format(error, "%s", path);
    video->lanes.monitor = video->path ? sb_monitor_create(error) : NULL;
    video->lanes.packets = &video->packets;
    if (video->lanes.monitor && sb_container_open(&video->container, path, error) &&
        ((sb_packets_init(&video->packets, &video->container, error) &&
          sb_metadata_read(&video->metadata, &video->packets, path, options, error)) ||
         name_file(video, error)))
        return video;
    sb_video_close(video);
    return NULL;
}

void sb_video_stop(sb_video *video)
{
    sb_lanes *lanes = &video->lanes;
    video->container.closing = true;
    sb_lanes_stop(lanes);
    video->container.closing = false;
    for (; lanes->count; lanes->count--) {
        sb_decoder *decoder = &lanes->lanes[lanes->count - 1].decoder;
        sb_decoder_destroy(decoder);
        sb_nvdec_destroy(decoder->nvdec);
    }
}

void sb_video_close(sb_video *video)
{
    if (!video)
        return;
    if (video->lanes.monitor) {
        sb_video_stop(video);
        sb_monitor_destroy(video->lanes.monitor);
    }
    sb_packets_destroy(&video->packets);
    sb_container_close(&video->container);
    free(video->path);
    free(video);
}

const sb_video_info *sb_video_describe(const sb_video *video)
{
    return &video->metadata.info;
}

static sb_decoder *add_lane(sb_video *video, sb_nvdec *nvdec)
{
    sb_decoder *decoder = &video->lanes.lanes[video->lanes.count++].decoder;
    *decoder = (sb_decoder){
        .codec = video->container.track->codecpar,
        .nvdec = nvdec,
        .trace = video->lanes.desc.trace,
    };
    return decoder;
}

// FFmpeg keeps NVDEC's decoder when it is flushed, except for H.264.
static uint32_t nvdec_restart_frames(const sb_video *video)
{
    const sb_video_info *info = &video->metadata.info;
    if (video->container.track->codecpar->codec_id != AV_CODEC_ID_H264)
        return 0;
    const size_t pixel_count = SB_MAX((size_t)info->width * info->height, 1);
    return (uint32_t)SB_MIN(RESTART_PIXELS / pixel_count, MOST_RESTART_FRAMES);
}

// The lanes get up to half of the GPU's free memory, reckoned at two bytes a sample.
static uint32_t share_device_memory(sb_video *video, const sb_nvdec *nvdec)
{
    const sb_video_info *info = &video->metadata.info;
    const size_t frame_bytes = SB_MAX((size_t)info->width * info->height * 3, 1);
    const size_t frames = sb_nvdec_free_bytes(nvdec) / 2 / frame_bytes;
    uint32_t count = video->lanes.desc.decoder_count;
    if (count == 0 && nvdec_restart_frames(video) > MOST_RESTART_FRAMES_IN_PARALLEL)
        count = 1;
    // Decoders start one at a time, each in the time of about 15 frames.
    const size_t worthwhile =
        info->frame_count ? (size_t)lround(sqrt((double)info->frame_count / 15)) : SB_MAX_LANES;
    const size_t affordable = frames / (SB_AHEAD_OF_A_STRETCH + DECODER_SURFACES);
    if (count == 0)
        count = (uint32_t)SB_CLAMP(SB_MIN(worthwhile, affordable), 1, SB_MAX_LANES);
    if (count > 1)
        video->lanes.frames_ahead =
            (uint32_t)SB_CLAMP(frames / count, SB_AHEAD_OF_A_STRETCH + DECODER_SURFACES,
                               MOST_FRAMES_AHEAD) -
            DECODER_SURFACES;
    return count;
}

static const sb_packet *first_entry(sb_packets *packets)
{
    const sb_packet *packet;
    for (uint32_t i = 0; (packet = sb_packets_peek(packets, i)) && !packet->entry; i++)
        continue;
    return packet;
}

static bool add_nvdec_lanes(sb_video *video, sb_error *why_not)
{
    void *context = video->lanes.desc.cuda_context;
    const sb_packet *entry = first_entry(&video->packets);
    if (!context || !entry)
        return sb_fail(why_not, SB_ERROR_UNSUPPORTED, "%s",
                       context ? "it does not begin with a key frame" : "there is no CUDA");
    sb_nvdec *nvdec = sb_nvdec_create(context, why_not);
    if (!nvdec)
        return false;
    const uint32_t count = share_device_memory(video, nvdec);
    sb_decoder *first = add_lane(video, nvdec);
    first->held_frames = count == 1 ? FRAMES_AHEAD + 1 + SB_MAX_HELD_FRAMES : 0;
    if (!sb_decoder_try_nvdec(first, entry, why_not)) {
        sb_video_stop(video);
        return false;
    }
    sb_error ignored; // fewer will do
    while (video->lanes.count < count && (nvdec = sb_nvdec_create(context, &ignored)))
        add_lane(video, nvdec);
    return true;
}

bool sb_video_start(sb_video *video, const sb_decoding_desc *desc, sb_error *error)
{
    sb_lanes *lanes = &video->lanes;
    sb_video_info *info = &video->metadata.info;
    lanes->desc = *desc;
    lanes->desc.decoder_count = SB_MIN(desc->decoder_count, SB_MAX_LANES);
    lanes->frames_ahead = FRAMES_AHEAD;
    info->nvdec = add_nvdec_lanes(video, &info->why_not_nvdec);
    lanes->restart_frames = info->nvdec ? nvdec_restart_frames(video) : 0;
    if (!info->nvdec)
        lanes->frames_ahead = FRAMES_AHEAD;
    while (!info->nvdec && lanes->count < SB_MAX(lanes->desc.decoder_count, 1))
        add_lane(video, NULL);
    info->decoder_count = lanes->count;
    return sb_lanes_start(lanes, error) || name_file(video, error);
}

static bool describe_frame(sb_video *video, sb_video_frame *frame, sb_error *error)
{
    sb_metadata *metadata = &video->metadata;
    if (!sb_metadata_describe_planes(metadata, frame->owner, &frame->planes, error))
        return false;
    if (!video->has_shown_a_frame && !metadata->is_tagged &&
        sb_looks_like_fisheye_pair(&frame->planes, video->lanes.lanes[0].decoder.nvdec))
        sb_image_notes_add(&metadata->info.notes,
                           "it looks like a camera's two fisheye lenses, unstitched; export it as "
                           "equirectangular video with the camera's software");
    video->has_shown_a_frame = true;
    return true;
}

sb_video_result sb_video_next(sb_video *video, int64_t timeout_ns, sb_video_frame *frame,
                              sb_error *error)
{
    if (video->ended)
        return SB_VIDEO_END;
    sb_video_result result = sb_lanes_next(&video->lanes, timeout_ns, frame, error);
    if (result == SB_VIDEO_FRAME && !describe_frame(video, frame, error)) {
        sb_video_frame_release(frame);
        result = SB_VIDEO_FAILED;
    }
    if (result == SB_VIDEO_DAMAGED && error->status != SB_ERROR_BAD_DATA)
        result = SB_VIDEO_FAILED;
    if (result == SB_VIDEO_DAMAGED)
        sb_error_prefix(error, "cut short or damaged after %.2f s",
                        (double)SB_MAX(frame->begin_ns, 0) / SB_SECOND);
    if (result == SB_VIDEO_DAMAGED || result == SB_VIDEO_FAILED)
        name_file(video, error);
    video->ended = result == SB_VIDEO_END || result == SB_VIDEO_FAILED;
    return result;
}

void sb_video_frame_release(sb_video_frame *frame)
{
    if (frame->owner)
        av.av_frame_free(&frame->owner);
    *frame = (sb_video_frame){0};
}

bool sb_video_seek(sb_video *video, int64_t time_ns, sb_error *error)
{
    if (!video->metadata.info.can_seek)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s: a pipe cannot seek", video->path);
    sb_lanes_stop(&video->lanes);
    video->lanes.from_ns = SB_MAX(time_ns, 0);
    video->ended = !sb_packets_seek(&video->packets, video->lanes.from_ns, error) ||
                   !sb_lanes_start(&video->lanes, error);
    return !video->ended || name_file(video, error);
}
