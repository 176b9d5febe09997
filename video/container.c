#include "video/container.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

#include "base/clock.h"
#include "base/process.h"

enum {
    BUFFER_BYTES = 1 << 16
};

static int read_bytes(void *data, uint8_t *bytes, int size_bytes)
{
    sb_container *c = data;
    while (!sb_stream_wait(&c->stream, 50 * SB_MILLISECOND))
        if (c->closing || !sb_check_interrupt(&c->read_error))
            return AVERROR_EXIT;
    size_t count = (size_t)size_bytes;
    if (!sb_stream_read(&c->stream, bytes, &count, &c->read_error))
        return AVERROR(EIO);
    return count ? (int)count : AVERROR_EOF;
}

static int64_t seek_bytes(void *data, int64_t offset_bytes, int whence)
{
    sb_container *c = data;
    sb_error ignored; // a damaged file may ask for any offset
    if (whence == AVSEEK_SIZE)
        return c->stream.size_bytes;
    return whence == SEEK_SET && sb_stream_seek(&c->stream, offset_bytes, &ignored)
               ? offset_bytes
               : AVERROR(EINVAL);
}

// A MOV file can refer to others. This is how a demuxer would reach them.
static int refuse_to_open(AVFormatContext *format, AVIOContext **io, const char *url, int flags,
                          AVDictionary **options)
{
    (void)format, (void)io, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

static bool open_io(sb_container *c, sb_error *error)
{
    unsigned char *buffer = av.av_malloc(BUFFER_BYTES);
    if (buffer)
        c->io = av.avio_alloc_context(buffer, BUFFER_BYTES, 0, c, read_bytes, NULL,
                                      sb_container_can_seek(c) ? seek_bytes : NULL);
    if (!c->io)
        av.av_free(buffer);
    c->format = av.avformat_alloc_context();
    return sb_av_allocated(c->io, error) && sb_av_allocated(c->format, error);
}

// Only these two demuxers ever see the file: others, such as those of playlists, open more.
static const AVInputFormat *choose_demuxer(sb_container *c, sb_error *error)
{
    const AVInputFormat *found = NULL;
    if (av.av_probe_input_buffer2(c->io, &found, "", NULL, 0, 0) < 0)
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "%s",
                     c->io->bytes_read ? "not an MP4, MOV, MKV or WebM video" : "it is empty");
    else if (found == av.av_find_input_format("mov") ||
             found == av.av_find_input_format("matroska"))
        return found;
    else
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "not an MP4, MOV, MKV or WebM video, but %s",
                     found->long_name ? found->long_name : found->name);
    return NULL;
}

static bool read_header(sb_container *c, sb_error *error)
{
    const AVInputFormat *demuxer = choose_demuxer(c, error);
    if (!demuxer)
        return false;
    c->format->pb = c->io;
    c->format->io_open = refuse_to_open;
    sb_av_listen(c->format);
    const int result = av.avformat_open_input(&c->format, "", demuxer, NULL);
    c->has_unknown_projection = strstr(sb_av_complaint(), "Unknown projection") ||
                                strstr(sb_av_complaint(), "Unknown spherical");
    if (result >= 0)
        return true;
    if (strstr(sb_av_complaint(), "moov atom"))
        return sb_fail(error, SB_ERROR_BAD_DATA,
                       "it is cut short before its index, without which no frame can be found");
    return sb_av_fail(error, result, "its header is damaged");
}

bool sb_track_is_video(const AVStream *track)
{
    return track->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           !(track->disposition & AV_DISPOSITION_ATTACHED_PIC);
}

static int64_t area(const AVStream *track)
{
    return track ? (int64_t)track->codecpar->width * track->codecpar->height : -1;
}

// The largest: cameras add small tracks for previews.
static bool choose_track(sb_container *c, sb_error *error)
{
    for (unsigned i = 0; i < c->format->nb_streams; i++) {
        AVStream *track = c->format->streams[i];
        track->discard = AVDISCARD_ALL;
        if (sb_track_is_video(track) && area(track) > area(c->track))
            c->track = track;
    }
    if (!c->track)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it has no video track");
    c->track->discard = AVDISCARD_DEFAULT;
    return true;
}

// An MP4 is a row of boxes, each a size and a name. A size of 1 means that 64 bits follow.
static bool ends_within_index(sb_stream *stream)
{
    sb_error ignored;
    for (uint64_t at = 0, size_bytes = 8; size_bytes >= 8; at += size_bytes) {
        uint8_t head[16] = {0};
        size_t count = sizeof head;
        if (!sb_stream_seek(stream, (int64_t)at, &ignored) ||
            !sb_stream_read(stream, head, &count, &ignored))
            return false;
        size_bytes = AV_RB32(head) == 1 ? AV_RB64(head + 8) : AV_RB32(head);
        if (size_bytes > (uint64_t)stream->size_bytes - at)
            return memcmp(head + 4, "moov", 4) == 0;
    }
    return false;
}

void sb_container_explain(sb_container *container, sb_error *error)
{
    if (container->read_error.status != SB_OK)
        *error = container->read_error;
    else if (sb_container_can_seek(container) && ends_within_index(&container->stream))
        sb_error_set(error, SB_ERROR_BAD_DATA, "it is cut short within its index");
}

bool sb_container_open(sb_container *container, const char *path, sb_error *error)
{
    sb_container *c = container;
    if (!sb_stream_open(&c->stream, path, error))
        return false;
    if (sb_av_load(error) && open_io(c, error) && read_header(c, error) && choose_track(c, error))
        return true;
    sb_container_explain(c, error);
    sb_error_prefix(error, "%s", path);
    return false;
}

void sb_container_close(sb_container *container)
{
    if (container->format)
        av.avformat_close_input(&container->format);
    if (container->io) {
        av.av_free(container->io->buffer);
        av.avio_context_free(&container->io);
    }
    sb_stream_close(&container->stream);
}
