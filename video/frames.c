// From one of FFmpeg's frames to sb_planes.
#include "video/metadata.h"

static bool describe_matrix(const AVFrame *frame, sb_video_color *color, sb_error *error)
{
    static const float shares[][2] = {
        [AVCOL_SPC_BT709] = {0.2126F, 0.0722F},   [AVCOL_SPC_FCC] = {0.30F, 0.11F},
        [AVCOL_SPC_BT470BG] = {0.299F, 0.114F},   [AVCOL_SPC_SMPTE170M] = {0.299F, 0.114F},
        [AVCOL_SPC_SMPTE240M] = {0.212F, 0.087F}, [AVCOL_SPC_BT2020_NCL] = {0.2627F, 0.0593F},
    };
    enum AVColorSpace matrix = frame->colorspace;
    if (matrix <= AVCOL_SPC_RESERVED && matrix != AVCOL_SPC_BT709) // untagged: as players guess
        matrix = color->bt2020_primaries                       ? AVCOL_SPC_BT2020_NCL
                 : frame->width >= 1280 || frame->height > 576 ? AVCOL_SPC_BT709
                                                               : AVCOL_SPC_SMPTE170M;
    if (matrix >= SB_COUNT(shares) || shares[matrix][0] == 0) {
        const char *name = av.av_color_space_name(matrix);
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "its colour matrix, %s, is not supported",
                       name ? name : "which has no name");
    }
    color->red_share = shares[matrix][0];
    color->blue_share = shares[matrix][1];
    return true;
}

static sb_video_color describe_signal(const AVFrame *frame, const AVPixFmtDescriptor *layout)
{
    const sb_video_transfer transfer = frame->color_trc == AVCOL_TRC_SMPTE2084 ? SB_TRANSFER_PQ
                                       : frame->color_trc == AVCOL_TRC_ARIB_STD_B67
                                           ? SB_TRANSFER_HLG
                                           : SB_TRANSFER_SDR;
    return (sb_video_color){
        .full_range = frame->color_range == AVCOL_RANGE_JPEG || layout->flags & AV_PIX_FMT_FLAG_RGB,
        .bits = (uint32_t)layout->comp[0].depth,
        .transfer = transfer,
        .bt2020_primaries = frame->color_primaries == AVCOL_PRI_BT2020 ||
                            (transfer && frame->color_primaries == AVCOL_PRI_UNSPECIFIED),
    };
}

static bool is_readable(const AVFrame *frame, const AVPixFmtDescriptor *layout)
{
    const AVComponentDescriptor *c = layout->comp;
    const uint64_t unreadable = AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_FLOAT |
                                AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_BAYER;
    return !(layout->flags & unreadable) && c[0].step == (c[0].depth > 8 ? 2 : 1) &&
           layout->log2_chroma_w <= 1 && layout->log2_chroma_h <= 1 && frame->linesize[0] > 0 &&
           (layout->nb_components < 3 ||
            frame->linesize[c[1].plane] == frame->linesize[c[2].plane]);
}

// The second eye begins on a chroma sample, and so may lose a row or a column.
static void crop_to_eye(sb_planes *p, struct sb_eye_crop crop)
{
    uint32_t left = 0, top = 0;
    if (crop.side_by_side && p->width >= 4) {
        left = crop.second ? (p->width / 2 + p->halved_across) & ~(uint32_t)p->halved_across : 0;
        p->width = crop.second ? p->width - left : p->width / 2;
    }
    if (crop.over_under && p->height >= 4) {
        top = crop.second ? (p->height / 2 + p->halved_down) & ~(uint32_t)p->halved_down : 0;
        p->height = crop.second ? p->height - top : p->height / 2;
    }
    const size_t sample_bytes = sb_planes_sample_bytes(p);
    p->first_sample[0] += (size_t)top * p->luma_row_bytes + left * sample_bytes;
    for (int i = 1; i < 3; i++)
        p->first_sample[i] += (size_t)(top >> p->halved_down) * p->chroma_row_bytes +
                              (left >> p->halved_across << p->interleaved) * sample_bytes;
}

bool sb_metadata_describe_planes(const sb_metadata *metadata, const AVFrame *frame,
                                 sb_planes *planes, sb_error *error)
{
    const bool on_device = frame->format == AV_PIX_FMT_CUDA;
    const AVPixFmtDescriptor *layout = av.av_pix_fmt_desc_get(
        on_device ? ((AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format : frame->format);
    if (!is_readable(frame, layout))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "its pixel format, %s, is not supported",
                       layout->name);
    const bool grey = layout->nb_components < 3;
    const AVComponentDescriptor *chroma = &layout->comp[grey ? 0 : 1];
    // Untagged, it lies where H.264 and HEVC put it: on the left, midway down.
    const int place = SB_MAX((int)frame->chroma_location, AVCHROMA_LOC_LEFT) - AVCHROMA_LOC_LEFT;
    *planes = (sb_planes){
        .width = (uint32_t)frame->width,
        .height = (uint32_t)frame->height,
        .color = describe_signal(frame, layout),
        .on_device = on_device,
        .luma_row_bytes = (uint32_t)frame->linesize[layout->comp[0].plane],
        .chroma_row_bytes = (uint32_t)frame->linesize[chroma->plane],
        .high_bits = layout->comp[0].shift > 0,
        .interleaved = chroma->step > layout->comp[0].step,
        .grey = grey,
        .halved_across = layout->log2_chroma_w,
        .halved_down = layout->log2_chroma_h,
        .siting_across = (uint32_t)place % 2,
        .siting_down = place < 2   ? 1
                       : place < 4 ? 0
                                   : 2,
    };
    for (int i = 0; i < 3; i++) {
        const AVComponentDescriptor *component = &layout->comp[grey ? 0 : i];
        planes->first_sample[i] = frame->data[component->plane] + component->offset;
    }
    crop_to_eye(planes, metadata->eye);
    return layout->flags & AV_PIX_FMT_FLAG_RGB || describe_matrix(frame, &planes->color, error);
}
