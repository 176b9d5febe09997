// From a video's planes to a colour: the mathematics that planes.glsl and planes.cu both compile.
// The planes are plain memory, as decoders leave them, so the blending is by hand.
//
// The file that includes this defines SB_FUNCTION, sb_images and store as for cube_math.h, and
//     int word_at(sb_images, int index)                 four bytes of the planes
//     sb_planes_parameters parameters_of(sb_images)

#include "shaders/color.h"

// The four samples around a point, as offsets in bytes, and its place among them.
struct sb_corners {
    int left, right, top, bottom;
    float across, down;
};

// A whole sphere wraps round from its last column to its first.
SB_FUNCTION sb_corners find_corners(float x, float y, int width, int height, int step_bytes,
                                    int row_bytes, int flags)
{
    int column = int(floor(x)), row = int(floor(y));
    bool wraps = (flags & SB_PLANES_PARTIAL) == 0;
    int left = column >= 0 ? min(column, width - 1) : wraps ? width - 1 : 0;
    int right = column + 1 < width ? max(column + 1, 0) : wraps ? 0 : width - 1;
    sb_corners corners = {left * step_bytes,
                          right * step_bytes,
                          min(max(row, 0), height - 1) * row_bytes,
                          min(max(row + 1, 0), height - 1) * row_bytes,
                          x - floor(x),
                          y - floor(y)};
    return corners;
}

SB_FUNCTION float sample_at(sb_images images, int offset, int flags)
{
    int mask = (flags & SB_PLANES_WIDE) != 0 ? 0xFFFF : 0xFF;
    return float((word_at(images, offset >> 2) >> (8 * (offset & 3))) & mask);
}

SB_FUNCTION float blend_samples(sb_images images, int first, sb_corners c, int flags)
{
    float top_left = sample_at(images, first + c.top + c.left, flags);
    float top_right = sample_at(images, first + c.top + c.right, flags);
    float bottom_left = sample_at(images, first + c.bottom + c.left, flags);
    float bottom_right = sample_at(images, first + c.bottom + c.right, flags);
    float upper = fma(top_right - top_left, c.across, top_left);
    float lower = fma(bottom_right - bottom_left, c.across, bottom_left);
    return fma(lower - upper, c.down, upper);
}

// Y, Cb and Cr, in samples. Pixel centres are at whole x and y.
SB_FUNCTION vec3 read_planes(sb_images images, sb_planes_parameters p, float x, float y)
{
    int sample_bytes = (p.flags & SB_PLANES_WIDE) != 0 ? 2 : 1;
    sb_corners luma =
        find_corners(x, y, p.width, p.height, sample_bytes, p.luma_row_bytes, p.flags);

    int width = p.width, height = p.height;
    if ((p.flags & SB_PLANES_HALVED_ACROSS) != 0) {
        x = fma(x, 0.5f, -0.25f * float((p.flags >> SB_PLANES_SITING_ACROSS_SHIFT) & 1));
        width = (width + 1) >> 1;
    }
    if ((p.flags & SB_PLANES_HALVED_DOWN) != 0) {
        y = fma(y, 0.5f, -0.25f * float((p.flags >> SB_PLANES_SITING_DOWN_SHIFT) & 3));
        height = (height + 1) >> 1;
    }
    int step_bytes = (p.flags & SB_PLANES_INTERLEAVED) != 0 ? 2 * sample_bytes : sample_bytes;
    sb_corners chroma = find_corners(x, y, width, height, step_bytes, p.chroma_row_bytes, p.flags);
    return vec3(blend_samples(images, p.luma_offset, luma, p.flags),
                blend_samples(images, p.cb_offset, chroma, p.flags),
                blend_samples(images, p.cr_offset, chroma, p.flags));
}

SB_FUNCTION vec3 apply_matrix(sb_planes_parameters p, vec3 samples)
{
    if ((p.flags & SB_PLANES_RGB) != 0)
        return samples * p.luma_scale;
    float black = (p.flags & SB_PLANES_FULL_RANGE) != 0 ? 0.0f : 0.125f * p.chroma_zero;
    float luma = (samples.x - black) * p.luma_scale;
    float blue = (samples.y - p.chroma_zero) * p.chroma_scale * fma(-2.0f, p.blue_share, 2.0f);
    float red = (samples.z - p.chroma_zero) * p.chroma_scale * fma(-2.0f, p.red_share, 2.0f);
    float green = fma(p.red_share, red, p.blue_share * blue) / (p.red_share + p.blue_share - 1.0f);
    return vec3(luma + red, luma + green, luma + blue);
}

// BT.2100's two curves. Light of 1 is BT.2408's diffuse white, of 203 nits.
SB_FUNCTION float pq_to_light(float signal)
{
    float power = pow(max(signal, 1e-9f), 1.0f / 78.84375f);
    float ratio = max(power - 0.8359375f, 1e-9f) / fma(-18.6875f, power, 18.8515625f);
    return pow(ratio, 1.0f / 0.1593017578125f) * (10000.0f / 203.0f);
}

SB_FUNCTION float hlg_to_scene(float signal)
{
    return signal <= 0.5f ? signal * signal * (1.0f / 3.0f)
                          : (exp((signal - 0.55991073f) * (1.0f / 0.17883277f)) + 0.28466892f) *
                                (1.0f / 12.0f);
}

// As on the reference display, of 1,000 nits.
SB_FUNCTION vec3 hlg_to_light(vec3 c)
{
    vec3 scene = vec3(hlg_to_scene(c.x), hlg_to_scene(c.y), hlg_to_scene(c.z));
    float luminance = dot(scene, vec3(0.2627f, 0.6780f, 0.0593f));
    return scene * (pow(max(luminance, 1e-9f), 0.2f) * (1000.0f / 203.0f));
}

SB_FUNCTION vec3 apply_transfer(vec3 c, int flags)
{
    if ((flags & SB_PLANES_SRGB) != 0)
        c = vec3(srgb_to_linear(c.x), srgb_to_linear(c.y), srgb_to_linear(c.z));
    else if ((flags & SB_PLANES_PQ) != 0)
        c = vec3(pq_to_light(c.x), pq_to_light(c.y), pq_to_light(c.z));
    else if ((flags & SB_PLANES_HLG) != 0)
        c = hlg_to_light(c);
    if ((flags & SB_PLANES_BT2020) == 0)
        return c;
    return vec3(max(dot(c, vec3(1.660491f, -0.587641f, -0.072850f)), 0.0f),
                max(dot(c, vec3(-0.124550f, 1.132900f, -0.008349f)), 0.0f),
                max(dot(c, vec3(-0.018151f, -0.100579f, 1.118730f)), 0.0f));
}

// As cube_math.h wants it. What the picture does not cover is black.
SB_FUNCTION vec4 fetch(sb_images images, vec2 uv)
{
    sb_planes_parameters p = parameters_of(images);
    float u = (uv.x - floor(uv.x) - p.left) * p.u_scale, v = (uv.y - p.top) * p.v_scale;
    if ((p.flags & SB_PLANES_PARTIAL) != 0 && (min(u, v) < 0.0f || max(u, v) > 1.0f))
        return vec4(0.0f, 0.0f, 0.0f, 1.0f);
    vec3 c = apply_matrix(
        p, read_planes(images, p, fma(u, float(p.width), -0.5f), fma(v, float(p.height), -0.5f)));
    c = apply_transfer(vec3(clamp(c.x, 0.0f, 1.0f), clamp(c.y, 0.0f, 1.0f), clamp(c.z, 0.0f, 1.0f)),
                       p.flags);
    return vec4(c.x, c.y, c.z, 1.0f);
}

#include "shaders/cube_math.h"

#include "shaders/cube_six.h"

// One texel of each face of a cube or, with the general shape, one pixel of a panorama.
SB_FUNCTION void fill_from_planes(sb_images images, int shape, int i, int j)
{
    sb_planes_parameters p = parameters_of(images);
    if (i >= p.result_width || j >= p.result_height)
        return;
    sb_cube_parameters cube;
    for (int entry = 0; entry < 9; entry++)
        cube.rotation[entry] = p.rotation[entry];
    cube.yaw_turns = p.yaw_turns;
    cube.size = p.result_width;
    cube.inverse_size = 1.0f / float(p.result_width);
    if (shape == SB_SHAPE_UPRIGHT)
        fill_upright(images, cube, i, j);
    else if (shape == SB_SHAPE_TILTED)
        fill_tilted(images, cube, i, j);
    else
        store(images, 0, i, j,
              fetch(images, vec2((float(i) + 0.5f) * cube.inverse_size,
                                 (float(j) + 0.5f) / float(p.result_height))));
}
