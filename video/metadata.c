#include "video/metadata.h"

#include <libavutil/stereo3d.h>
#include <math.h>

#include "base/clock.h"
#include "base/path.h"
#include "image/geometry.h"

static const void *side_data(const AVStream *track, enum AVPacketSideDataType kind)
{
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
    const AVPacketSideData *items = track->codecpar->coded_side_data;
    const int count = track->codecpar->nb_coded_side_data;
#else
    const AVPacketSideData *items = track->side_data;
    const int count = track->nb_side_data;
#endif
    for (int i = 0; i < count; i++)
        if (items[i].type == kind)
            return items[i].data;
    return NULL;
}

// Cameras keep their lenses' pictures side by side in a file of their own kind, or in two tracks.
static bool is_unstitched(const sb_container *c, const char *path)
{
    const AVCodecParameters *chosen = c->track->codecpar;
    for (unsigned i = 0; i < c->format->nb_streams; i++) {
        const AVStream *other = c->format->streams[i];
        if (other != c->track && sb_track_is_video(other) && chosen->width != 2 * chosen->height &&
            other->codecpar->width == chosen->width && other->codecpar->height == chosen->height)
            return true;
    }
    return sb_path_has_extension(path, ".insv") || sb_path_has_extension(path, ".360") ||
           sb_path_has_extension(path, ".osv");
}

static bool read_sphere(const AVSphericalMapping *sphere, sb_video_info *info, sb_error *error)
{
    if (sphere->projection != AV_SPHERICAL_EQUIRECTANGULAR &&
        sphere->projection != AV_SPHERICAL_EQUIRECTANGULAR_TILE)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "its projection is %s, and only equirectangular video is read",
                       av.av_spherical_projection_name(sphere->projection));
    info->notes.tilt.heading_degrees = ldexp(sphere->yaw, -16);
    info->notes.tilt.pitch_degrees = ldexp(sphere->pitch, -16);
    info->notes.tilt.roll_degrees = ldexp(sphere->roll, -16);
    const double left = ldexp(sphere->bound_left, -32), top = ldexp(sphere->bound_top, -32);
    info->coverage =
        (sb_coverage){(float)left, (float)top, (float)(1 - left - ldexp(sphere->bound_right, -32)),
                      (float)(1 - top - ldexp(sphere->bound_bottom, -32))};
    return (info->coverage.width > 0 && info->coverage.height > 0) ||
           sb_fail(error, SB_ERROR_BAD_DATA, "its spherical bounds leave nothing of the sphere");
}

// A panorama that is turned upside down on the screen is rolled by half a turn on the sphere.
static void read_display_matrix(const int32_t *matrix, sb_video_info *info)
{
    if (matrix[0] < 0 && matrix[4] < 0)
        info->notes.tilt.roll_degrees += 180;
    else if (matrix[0] <= 0 || matrix[4] <= 0)
        sb_image_notes_add(&info->notes, "ignored its tag to be mirrored or turned on its side");
}

// Tags say how the eyes lie. Without them, --eye takes the video as it would a picture.
static void choose_eye(sb_metadata *m, const AVStereo3D *stereo, const sb_input_options *options)
{
    const enum AVStereo3DType type = stereo ? stereo->type : AV_STEREO3D_2D;
    const bool right = options->eye == SB_EYE_RIGHT;
    if (type == AV_STEREO3D_SIDEBYSIDE || type == AV_STEREO3D_TOPBOTTOM) {
        m->eye = (struct sb_eye_crop){type == AV_STEREO3D_SIDEBYSIDE, type == AV_STEREO3D_TOPBOTTOM,
                                      right != (bool)(stereo->flags & AV_STEREO3D_FLAG_INVERT)};
        return;
    }
    if (type != AV_STEREO3D_2D)
        sb_image_notes_add(&m->info.notes, "its eyes are not side by side or one over the other, "
                                           "so both are taken as one picture");
    const sb_region half =
        sb_geometry_choose_eye(&(sb_geometry_clues){m->info.width, m->info.height}, options);
    m->eye = (struct sb_eye_crop){half.width < m->info.width, half.height < m->info.height, right};
}

// As a picture with no tags would be placed: by --span, or else with a warning if it is not 2:1.
static bool place_without_tags(sb_metadata *m, const sb_input_options *options, sb_error *error)
{
    const sb_geometry_clues clues = {SB_MAX(m->info.width >> m->eye.side_by_side, 1),
                                     SB_MAX(m->info.height >> m->eye.over_under, 1),
                                     .is_video = true};
    sb_geometry geometry = {.used = {0, 0, clues.width, clues.height}};
    const sb_tilt tilt = m->info.notes.tilt;
    sb_input_options of_one_eye = *options; // or the warning may advise --eye
    if (m->eye.side_by_side || m->eye.over_under)
        of_one_eye.eye = SB_EYE_LEFT;
    if (!sb_geometry_place(&geometry, &clues, &of_one_eye, &m->info.notes, error))
        return false;
    m->info.notes.tilt = tilt;
    const sb_placement *p = &geometry.placement;
    const float across = (float)p->full_width, down = (float)p->full_height;
    m->info.coverage = (sb_coverage){(float)p->left / across, (float)p->top / down,
                                     (float)clues.width / across, (float)clues.height / down};
    return true;
}

static void read_times(const sb_packets *packets, sb_video_info *info)
{
    const sb_container *c = packets->container;
    AVRational rate = c->track->avg_frame_rate;
    if (rate.num <= 0 || rate.den <= 0)
        rate = av.av_d2q((double)SB_SECOND / (double)packets->frame_ns, 60000);
    info->rate_numerator = (uint32_t)rate.num;
    info->rate_denominator = (uint32_t)rate.den;
    const double seconds = c->track->duration > 0
                               ? (double)c->track->duration * av_q2d(c->track->time_base)
                               : (double)c->format->duration / AV_TIME_BASE;
    info->duration_ns = llround(SB_CLAMP(seconds, 0, 1e9) * 1e9);
    info->frame_count = (info->duration_ns + packets->frame_ns / 2) / packets->frame_ns;
}

bool sb_metadata_read(sb_metadata *metadata, const sb_packets *packets, const char *path,
                      const sb_input_options *options, sb_error *error)
{
    const sb_container *c = packets->container;
    const AVSphericalMapping *sphere = side_data(c->track, AV_PKT_DATA_SPHERICAL);
    *metadata = (sb_metadata){
        .info = {.codec = av.avcodec_get_name(c->track->codecpar->codec_id),
                 .width = (uint32_t)c->track->codecpar->width,
                 .height = (uint32_t)c->track->codecpar->height,
                 .can_seek = sb_container_can_seek(c)},
        .is_tagged = sphere || options->from == SB_FROM_PANORAMA,
    };
    read_times(packets, &metadata->info);
    if (options->from > SB_FROM_PANORAMA || options->layer)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s does not apply to video",
                       options->layer ? "--layer" : "this --from");
    if (sphere && !read_sphere(sphere, &metadata->info, error))
        return false;
    if (!metadata->is_tagged && c->has_unknown_projection)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "its projection is a mesh, and only equirectangular video is read");
    if (!metadata->is_tagged && is_unstitched(c, path))
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "it holds a camera's two fisheye lenses, unstitched; export it as "
                       "equirectangular video with the camera's software");
    const int32_t *matrix = side_data(c->track, AV_PKT_DATA_DISPLAYMATRIX);
    if (matrix)
        read_display_matrix(matrix, &metadata->info);
    choose_eye(metadata, side_data(c->track, AV_PKT_DATA_STEREO3D), options);
    return (sphere && options->span.width_degrees == 0) ||
           place_without_tags(metadata, options, error);
}
