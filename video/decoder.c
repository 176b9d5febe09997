#include "video/decoder.h"

#include "base/clock.h"
#include "base/thread.h"
#include "image/image.h"

enum {
    MAX_THREADS = 16 // FFmpeg's decoders gain nothing from more
};

static bool has_nvdec(const AVCodec *codec)
{
    const AVCodecHWConfig *config;
    for (int i = 0; (config = av.avcodec_get_hw_config(codec, i)); i++)
        if (config->pix_fmt == AV_PIX_FMT_CUDA)
            return true;
    return false;
}

// FFmpeg's own AV1 decoder works only with hardware, and the others' libraries only without.
static const AVCodec *find_codec(const sb_decoder *d, sb_error *error)
{
    const enum AVCodecID id = d->codec->codec_id;
    const AVCodec *native_av1 = av.avcodec_find_decoder_by_name("av1");
    const AVCodec *codec =
        d->nvdec && id == AV_CODEC_ID_AV1 ? native_av1 : av.avcodec_find_decoder(id);
    if (codec && (d->nvdec ? has_nvdec(codec) : codec != native_av1))
        return codec;
    sb_error_set(error, SB_ERROR_UNSUPPORTED, "this FFmpeg cannot decode %s%s",
                 av.avcodec_get_name(id), d->nvdec ? " on NVDEC" : "");
    return NULL;
}

// FFmpeg asks again, without the format, if NVDEC refuses. The CPU's formats come last.
static enum AVPixelFormat choose_format(AVCodecContext *context, const enum AVPixelFormat *formats)
{
    while (formats[0] != AV_PIX_FMT_CUDA && formats[1] != AV_PIX_FMT_NONE)
        formats++;
    ((sb_decoder *)context->opaque)->refused = *formats != AV_PIX_FMT_CUDA;
    return *formats;
}

static void use_nvdec(sb_decoder *d)
{
    d->context->opaque = d;
    d->context->get_format = choose_format;
    d->context->hw_device_ctx = av.av_buffer_ref(sb_nvdec_device(d->nvdec));
    d->context->extra_hw_frames = (int)d->held_frames;
#ifdef AV_HWACCEL_FLAG_UNSAFE_OUTPUT // without it, FFmpeg 6 copies every frame
    d->context->hwaccel_flags |= AV_HWACCEL_FLAG_UNSAFE_OUTPUT;
#endif
}

static bool open_context(sb_decoder *d, bool strict, sb_error *error)
{
    sb_decoder_destroy(d);
    const AVCodec *codec = find_codec(d, error);
    d->context = codec ? av.avcodec_alloc_context3(codec) : NULL;
    if (!codec || !sb_av_allocated(d->context, error))
        return false;
    sb_av_listen(NULL);
    int result = av.avcodec_parameters_to_context(d->context, d->codec);
    d->strict = strict;
    d->context->err_recognition = strict ? AV_EF_EXPLODE : 0; // or damage is painted over
    d->context->max_pixels = (int64_t)SB_MAX_PANORAMA_WIDTH * SB_MAX_PANORAMA_HEIGHT;
    d->context->flags |= strict ? 0 : AV_CODEC_FLAG_OUTPUT_CORRUPT;
    d->context->flags |= AV_CODEC_FLAG_UNALIGNED; // crop exactly
    d->context->thread_count = d->nvdec ? 1 : (int)SB_MIN(sb_core_count() + 1, MAX_THREADS);
    if (d->nvdec)
        use_nvdec(d);
    if (result >= 0)
        result = av.avcodec_open2(d->context, codec, NULL);
    if (result >= 0)
        return true;
    sb_decoder_destroy(d);
    return sb_av_fail(error, result, "cannot start a decoder");
}

void sb_decoder_destroy(sb_decoder *decoder)
{
    if (decoder->context)
        av.avcodec_free_context(&decoder->context);
}

static sb_packet *sent(sb_decoder *d, int64_t number)
{
    return &d->sent[(uint64_t)number % SB_DECODER_MEMORY];
}

// After a loss, the first good frame is the next entry's.
static void judge(sb_decoder *d, sb_packet *packet)
{
    if (d->good_from_ns == INT64_MAX && packet->entry)
        d->good_from_ns = packet->begin_ns;
    packet->wanted &= packet->begin_ns >= d->good_from_ns;
}

// The packet that an error belongs to. With a thread for each frame, it is the oldest thread's.
// dav1d complains at once of what it cannot parse, and otherwise fails a frame in its turn.
static int64_t find_culprit(const sb_decoder *d)
{
    int64_t culprit = d->sent_count - 1;
    if (d->context->active_thread_type & FF_THREAD_FRAME)
        culprit -= d->context->thread_count - 1 - d->draining;
    else if (d->codec->codec_id == AV_CODEC_ID_AV1 && !*sb_av_complaint())
        culprit = SB_MIN(culprit, d->last_out + 1);
    return SB_MAX(culprit, SB_MAX(d->sent_count - SB_DECODER_MEMORY, 0));
}

static void blame(sb_decoder *d, int result)
{
    const int64_t culprit = find_culprit(d);
    sent(d, culprit)->wanted = false;
    d->trouble_ns = sent(d, culprit)->begin_ns;
    d->good_from_ns = INT64_MAX;
    for (int64_t number = culprit + 1; number < d->sent_count; number++) {
        sent(d, number)->wanted &= !d->draining; // then it may be any of these
        judge(d, sent(d, number));
    }
    sb_av_fail(&d->trouble, result, "a frame cannot be decoded");
}

static void note_if_missing(sb_decoder *d, sb_packet *packet)
{
    if (packet->wanted && d->strict && d->trouble.status == SB_OK) {
        sb_error_set(&d->trouble, SB_ERROR_BAD_DATA, "a frame gave no picture");
        d->trouble_ns = packet->begin_ns;
    }
    packet->wanted = false;
}

static bool enter(sb_decoder *d, const sb_packet *packet)
{
    const bool strict = packet->entry == SB_ENTRY_CLEAN;
    d->good_from_ns = INT64_MAX;
    d->last_out = d->sent_count - 1;
    d->entered = packet->entry &&
                 ((d->context && d->strict == strict) || open_context(d, strict, &d->trouble));
    return d->entered;
}

void sb_decoder_send(sb_decoder *decoder, const sb_packet *packet)
{
    sb_decoder *d = decoder;
    if (!d->entered && !(packet && enter(d, packet)))
        return;
    d->draining = !packet;
    if (packet) {
        sb_packet *kept = sent(d, d->sent_count);
        note_if_missing(d, kept);
        *kept = *packet;
        judge(d, kept);
        packet->data->pts = packet->data->dts = d->sent_count++;
    }
    const int64_t begin_ns = sb_clock_ns();
    sb_range_begin(d->trace, "decode");
    sb_av_listen(NULL);
    const int result = av.avcodec_send_packet(d->context, packet ? packet->data : NULL);
    sb_range_end(d->trace);
    d->busy_ns += sb_clock_ns() - begin_ns;
    if (result < 0)
        blame(d, result);
}

static bool deliver(sb_decoder *d, AVFrame *picture, sb_video_frame *frame)
{
    sb_packet *packet = sent(d, picture->pts);
    d->last_out = SB_MAX(d->last_out, picture->pts);
    // After a rough entry, FFmpeg 5 takes the last frames of a file for unrecovered.
    const bool unrecovered = picture->flags & AV_FRAME_FLAG_CORRUPT && !d->draining;
    if (picture->pts == AV_NOPTS_VALUE || !packet->wanted || unrecovered)
        return false;
    packet->wanted = false;
    *frame = (sb_video_frame){.index = packet->index,
                              .begin_ns = packet->begin_ns,
                              .end_ns = packet->end_ns,
                              .decode_ns = d->busy_ns,
                              .owner = picture};
    return true;
}

// Stops at a wanted frame, at trouble, or when there is no more.
static bool receive(sb_decoder *d, AVFrame *picture, sb_video_frame *frame)
{
    while (d->entered && d->trouble.status == SB_OK) {
        const int64_t begin_ns = sb_clock_ns();
        const int result = av.avcodec_receive_frame(d->context, picture);
        d->busy_ns += sb_clock_ns() - begin_ns;
        if (result == AVERROR_EOF)
            for (size_t i = 0; i < SB_DECODER_MEMORY; i++)
                note_if_missing(d, &d->sent[i]);
        if (result == AVERROR_EOF || result == AVERROR(EAGAIN))
            return false;
        if (result < 0) {
            blame(d, result);
            return false;
        }
        const bool wanted = deliver(d, picture, frame);
        d->busy_ns = 0;
        if (wanted)
            return true;
    }
    return false;
}

sb_video_result sb_decoder_receive(sb_decoder *decoder, sb_video_frame *frame, sb_error *error)
{
    AVFrame *picture = av.av_frame_alloc();
    if (!sb_av_allocated(picture, error))
        return SB_VIDEO_FAILED;
    if (receive(decoder, picture, frame))
        return SB_VIDEO_FRAME;
    av.av_frame_free(&picture);
    if (decoder->trouble.status == SB_OK)
        return SB_VIDEO_NOT_YET;
    *error = decoder->trouble;
    frame->begin_ns = decoder->trouble_ns;
    decoder->trouble.status = SB_OK;
    return decoder->context && error->status == SB_ERROR_BAD_DATA ? SB_VIDEO_DAMAGED
                                                                  : SB_VIDEO_FAILED;
}

void sb_decoder_reset(sb_decoder *decoder)
{
    if (decoder->entered)
        av.avcodec_flush_buffers(decoder->context);
    for (size_t i = 0; i < SB_DECODER_MEMORY; i++)
        decoder->sent[i].wanted = false;
    decoder->entered = decoder->draining = false;
    decoder->trouble.status = SB_OK;
}

bool sb_decoder_try_nvdec(sb_decoder *decoder, const sb_packet *packet, sb_error *why_not)
{
    sb_packet copy = *packet; // sending changes its timestamp
    copy.data = av.av_packet_clone(packet->data);
    if (!sb_av_allocated(copy.data, why_not))
        return false;
    sb_decoder_send(decoder, &copy);
    av.av_packet_free(&copy.data);
    *why_not = decoder->trouble;
    if (decoder->refused)
        sb_error_set(why_not, SB_ERROR_UNSUPPORTED, "NVDEC refuses it: %s",
                     *sb_av_complaint() ? sb_av_complaint() : "it lacks this pixel format");
    sb_decoder_reset(decoder);
    return why_not->status == SB_OK;
}
