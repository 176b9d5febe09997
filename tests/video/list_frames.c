// Lists what video/ gives for a clip from clips.py, a line for each frame or fault:
//
//     list_frames CLIP DECODERS EVERY [SEEK_SECONDS...]
//
// With times to seek to, it lists two frames from each.
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "video/video.h"

// Eight stripes across the middle of the picture, the lowest bit first.
static unsigned read_number(const sb_planes *p)
{
    const uint8_t *row = p->first_sample[0] + (size_t)p->height / 2 * p->luma_row_bytes;
    unsigned number = 0;
    for (size_t bit = 0; bit < 8; bit++) {
        const size_t x = (2 * bit + 1) * p->width / 16;
        const unsigned sample = p->color.bits > 8 ? row[2 * x] + 256U * row[2 * x + 1] : row[x];
        number |= sample >> (p->color.bits - 1) << bit;
    }
    return number;
}

static void list(sb_video *video, int64_t most_frames)
{
    sb_video_result result;
    sb_video_frame f;
    sb_error error;
    while (most_frames && (result = sb_video_next(video, SB_SECOND, &f, &error)) != SB_VIDEO_END) {
        if (result == SB_VIDEO_FRAME) {
            printf("%lld %u %.6f %.6f %u\n", (long long)f.index, read_number(&f.planes),
                   (double)f.begin_ns / SB_SECOND, (double)f.end_ns / SB_SECOND, f.planes.width);
            sb_video_frame_release(&f);
            most_frames--;
        } else if (result != SB_VIDEO_NOT_YET) {
            fprintf(stderr, "%s\n", error.message);
        }
    }
}

static bool is_multiple(void *every, int64_t index)
{
    return index % *(const long *)every == 0;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    long every = strtol(argv[3], NULL, 10);
    const sb_decoding_desc desc = {NULL, (uint32_t)strtol(argv[2], NULL, 10), is_multiple, &every};
    sb_error error;
    sb_video *video = sb_video_open(argv[1], &(sb_input_options){0}, &error);
    bool ok = video && sb_video_start(video, &desc, &error);
    if (ok && argc == 4)
        list(video, INT64_MAX);
    for (int i = 4; ok && i < argc; i++) {
        ok = sb_video_seek(video, (int64_t)(strtod(argv[i], NULL) * 1e9), &error);
        if (ok)
            list(video, 2);
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    sb_video_close(video);
    return !ok;
}
