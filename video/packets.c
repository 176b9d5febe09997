#include "video/packets.h"

#include <string.h>

#include "base/clock.h"

static const AVRational nanoseconds = {1, (int)SB_SECOND};

// Clamped to 30 years, so that sums of a damaged file's times do not overflow.
static int64_t to_ns(const sb_packets *p, int64_t time)
{
    const int64_t most_ns = SB_SECOND * SB_SECOND;
    const int64_t time_ns = av.av_rescale_q(time, p->container->track->time_base, nanoseconds);
    return SB_CLAMP(time_ns, -most_ns, most_ns);
}

// In these containers each unit follows its length, whose own length is in the codec's header.
static bool holds_h264_idr(const AVCodecParameters *codec, const AVPacket *data)
{
    const int length_bytes = codec->extradata_size > 4 ? (codec->extradata[4] & 3) + 1 : 4;
    for (int64_t at = 0; at + length_bytes < data->size;) {
        int64_t length = 0;
        for (int i = 0; i < length_bytes; i++)
            length = length << 8 | data->data[at++];
        if ((data->data[at] & 31) == 5)
            return true;
        at += length;
    }
    return false;
}

static sb_entry find_entry(const AVCodecParameters *codec, const AVPacket *data)
{
    if (!(data->flags & AV_PKT_FLAG_KEY))
        return SB_ENTRY_NONE;
    return codec->codec_id != AV_CODEC_ID_H264 || holds_h264_idr(codec, data) ? SB_ENTRY_CLEAN
                                                                              : SB_ENTRY_ROUGH;
}

// VP8 gives packets of their own to frames that are only for reference: RFC 6386, 9.1.
static bool is_hidden(const AVCodecParameters *codec, const AVPacket *data)
{
    return data->flags & AV_PKT_FLAG_DISCARD ||
           (codec->codec_id == AV_CODEC_ID_VP8 && !(data->data[0] & 0x10));
}

// A container gives a new header once, but any decoder may begin at any later entry.
static void repeat_new_header(sb_packets *p, AVPacket *data)
{
    const enum AVPacketSideDataType kind = AV_PKT_DATA_NEW_EXTRADATA;
    size_t size_bytes;
    if (av.av_packet_get_side_data(data, kind, &size_bytes)) {
        av.av_packet_free(&p->new_header);
        p->new_header = av.av_packet_clone(data);
    } else if (p->new_header && data->flags & AV_PKT_FLAG_KEY) {
        const uint8_t *header = av.av_packet_get_side_data(p->new_header, kind, &size_bytes);
        uint8_t *copy = av.av_packet_new_side_data(data, kind, size_bytes);
        if (copy)
            memcpy(copy, header, size_bytes);
    }
}

static void note_damage(sb_packets *p, const char *cause)
{
    if (p->container->read_error.status != SB_OK)
        p->damage = p->container->read_error;
    else if (!p->after_damage)
        sb_error_set(&p->damage, SB_ERROR_BAD_DATA, "%s", cause);
    p->after_damage = true;
    // A lost frame may be one that is shown before the last few to arrive.
    for (uint32_t i = p->count - SB_MIN(p->count, 4); i < p->count; i++)
        p->uncertain_ns = SB_MIN(p->uncertain_ns, p->ahead[i].begin_ns);
}

// An MP4 that is cut between two packets just ends, but its index goes on.
static bool index_goes_on(const sb_packets *p)
{
    AVStream *track = p->container->track;
    const int count = av.avformat_index_get_entries_count(track);
    return count > 0 && av.avformat_index_get_entry(track, count - 1)->pos > p->last_offset_bytes;
}

// Whether `data` now holds a whole frame of the track.
static bool read_packet(sb_packets *p, AVPacket *data)
{
    sb_av_listen(p->container->format);
    const int result = av.av_read_frame(p->container->format, data);
    if (*sb_av_complaint())
        note_damage(p, sb_av_complaint());
    if (result < 0) {
        p->ended = true;
        if (result != AVERROR_EOF || p->container->read_error.status != SB_OK || index_goes_on(p))
            note_damage(p, "the rest is missing");
        return false;
    }
    if (data->stream_index != p->container->track->index)
        return false;
    p->last_offset_bytes = data->pos;
    if (data->pts == AV_NOPTS_VALUE)
        data->pts = data->dts;
    if (data->flags & AV_PKT_FLAG_CORRUPT || data->pts == AV_NOPTS_VALUE) {
        note_damage(p, "a frame is incomplete");
        return false;
    }
    return data->size > 0;
}

static void append(sb_packets *p, AVPacket *data)
{
    repeat_new_header(p, data);
    const AVCodecParameters *codec = p->container->track->codecpar;
    sb_packet packet = {
        .data = data,
        .entry = find_entry(codec, data),
        .follows_damage = p->after_damage,
        .begin_ns = to_ns(p, data->pts) - to_ns(p, p->origin),
    };
    if (packet.entry && p->first_ns == INT64_MAX)
        p->first_ns = packet.begin_ns;
    packet.wanted = !is_hidden(codec, data) && packet.begin_ns >= p->first_ns;
    packet.numbered = !packet.wanted;
    p->ahead[p->count++] = packet;
    p->after_damage = false;
}

static void fill(sb_packets *p)
{
    while (!p->ended && p->count < SB_PACKETS_AHEAD) {
        AVPacket *data = av.av_packet_alloc();
        if (!sb_av_allocated(data, &p->damage))
            p->ended = p->after_damage = true;
        else if (read_packet(p, data))
            append(p, data);
        else
            av.av_packet_free(&data);
    }
}

static sb_packet *earliest_without_number(sb_packets *p)
{
    sb_packet *earliest = NULL;
    for (sb_packet *packet = p->ahead; packet < p->ahead + p->count; packet++)
        if (!packet->numbered && (!earliest || packet->begin_ns < earliest->begin_ns))
            earliest = packet;
    return earliest;
}

static void number_next(sb_packets *p)
{
    sb_packet *packet = earliest_without_number(p);
    const sb_packet *last = &p->last_numbered;
    // Where frames were lost, the time that they would have taken says how many.
    const int64_t steps = last->numbered && packet->begin_ns >= p->uncertain_ns
                              ? (packet->begin_ns - last->begin_ns + p->frame_ns / 2) / p->frame_ns
                              : 1;
    packet->index = last->numbered ? last->index + SB_MAX(steps, 1) : 0;
    packet->numbered = true;
    const sb_packet *next = earliest_without_number(p);
    const int64_t own_ns = to_ns(p, packet->data->duration);
    packet->end_ns = next ? next->begin_ns : packet->begin_ns + (own_ns > 0 ? own_ns : p->frame_ns);
    packet->last = !next && p->ended;
    p->last_numbered = *packet;
}

const sb_packet *sb_packets_peek(sb_packets *packets, uint32_t place)
{
    fill(packets);
    if (place >= packets->count)
        return NULL;
    while (!packets->ahead[place].numbered)
        number_next(packets);
    return &packets->ahead[place];
}

bool sb_packets_take(sb_packets *packets, sb_packet *packet)
{
    if (!sb_packets_peek(packets, 0))
        return false;
    *packet = packets->ahead[0];
    memmove(packets->ahead, packets->ahead + 1, --packets->count * sizeof *packet);
    return true;
}

static void forget(sb_packets *p)
{
    while (p->count)
        av.av_packet_free(&p->ahead[--p->count].data);
    p->ended = p->after_damage = false;
    p->uncertain_ns = INT64_MAX;
    p->last_offset_bytes = -1;
    p->last_numbered = (sb_packet){0};
}

// Times count from the first frame that is shown.
static void move_origin(sb_packets *p, const sb_packet *first)
{
    const int64_t shift_ns = first->begin_ns;
    p->origin = first->data->pts;
    p->first_ns = 0;
    if (p->uncertain_ns != INT64_MAX)
        p->uncertain_ns -= shift_ns;
    for (uint32_t i = 0; i < p->count; i++)
        p->ahead[i].begin_ns -= shift_ns;
}

// A file that was written as a stream may state no rate. Its shortest step is then the best guess.
static int64_t find_frame_ns(const sb_packets *p)
{
    const AVRational rate = p->container->track->avg_frame_rate;
    if (rate.num > 0 && rate.den > 0)
        return SB_MAX(SB_SECOND * rate.den / rate.num, 1);
    int64_t step_ns = SB_SECOND;
    for (uint32_t i = 0; i < p->count; i++)
        if (p->ahead[i].begin_ns > 0)
            step_ns = SB_MIN(step_ns, p->ahead[i].begin_ns);
    return step_ns;
}

static bool fail_without_frames(const sb_packets *p, sb_error *error)
{
    sb_container *c = p->container;
    if (p->after_damage && !sb_container_can_seek(c) &&
        c->format->iformat == av.av_find_input_format("mov"))
        sb_error_set(error, SB_ERROR_UNSUPPORTED,
                     "an MP4 in a pipe needs its index before its frames, as ffmpeg's "
                     "-movflags faststart puts it");
    else
        sb_error_set(error, SB_ERROR_BAD_DATA, "%s",
                     p->after_damage ? "it is cut short before its first frame"
                                     : "its video track has no frame");
    sb_container_explain(c, error);
    return false;
}

bool sb_packets_init(sb_packets *packets, sb_container *container, sb_error *error)
{
    sb_packets *p = packets;
    *p = (sb_packets){container, .first_ns = INT64_MAX};
    forget(p);
    fill(p);
    const sb_packet *first = earliest_without_number(p);
    if (!first && p->ended)
        return fail_without_frames(p, error);
    if (first) // or an edit list hides all of these, and has itself made the first shown time 0
        move_origin(p, first);
    p->frame_ns = find_frame_ns(p);
    return true;
}

void sb_packets_destroy(sb_packets *packets)
{
    forget(packets);
    if (packets->new_header)
        av.av_packet_free(&packets->new_header);
}

// An index may be by the time of decoding, and so lead to an entry that is shown too late.
bool sb_packets_seek(sb_packets *packets, int64_t time_ns, sb_error *error)
{
    sb_packets *p = packets;
    const AVStream *track = p->container->track;
    for (int64_t back_ns = 0;; back_ns = 2 * back_ns + p->frame_ns) {
        const int64_t aim_ns = SB_MAX(time_ns - back_ns, 0);
        const int64_t aim =
            av.av_rescale_q(to_ns(p, p->origin) + aim_ns, nanoseconds, track->time_base);
        forget(p);
        sb_av_listen(NULL);
        const int result =
            av.av_seek_frame(p->container->format, track->index, aim, AVSEEK_FLAG_BACKWARD);
        if (result >= 0)
            fill(p);
        if (aim_ns == 0 || (p->count && p->ahead[0].entry && p->ahead[0].begin_ns <= time_ns))
            return result >= 0 || sb_av_fail(error, result, "cannot seek");
    }
}
