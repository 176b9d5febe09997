// The general shape: any filter, one texel a thread. Include it after cube_math.h.

#include "shaders/color.h"

// Needs the nearest sampler.
SB_FUNCTION vec4 pixel_at(sb_images images, sb_cube_parameters p, float x, float y)
{
    vec2 uv = vec2((x + 0.5f) / float(p.panorama_width), (y + 0.5f) / float(p.panorama_height));
    return open_texel(fetch(images, uv), p.flags);
}

// The texture unit's weights have 8 fractional bits, and know nothing of alpha. Where either
// matters, the host asks for the blend by hand.
SB_FUNCTION vec4 bilinear(sb_images images, sb_cube_parameters p, vec2 uv)
{
    if ((p.flags & SB_FLAG_BY_HAND) == 0)
        return fetch(images, uv);
    float x = fma(uv.x, float(p.panorama_width), -0.5f), left = floor(x);
    float y = fma(uv.y, float(p.panorama_height), -0.5f), top = floor(y);
    float across = x - left, down = y - top;
    vec4 upper = pixel_at(images, p, left, top) * (1.0f - across) +
                 pixel_at(images, p, left + 1.0f, top) * across;
    vec4 lower = pixel_at(images, p, left, top + 1.0f) * (1.0f - across) +
                 pixel_at(images, p, left + 1.0f, top + 1.0f) * across;
    return upper * (1.0f - down) + lower * down;
}

SB_FUNCTION float catmull_rom(float distance)
{
    float d = abs(distance);
    return d < 1.0f ? fma(fma(1.5f, d, -2.5f), d * d, 1.0f)
                    : fma(fma(fma(-0.5f, d, 2.5f), d, -4.0f), d, 2.0f);
}

SB_FUNCTION vec4 bicubic(sb_images images, sb_cube_parameters p, vec2 uv)
{
    float x = fma(uv.x, float(p.panorama_width), -0.5f);
    float y = fma(uv.y, float(p.panorama_height), -0.5f);
    vec4 sum = vec4(0.0f);
    for (int row = -1; row <= 2; row++) {
        for (int column = -1; column <= 2; column++) {
            float tap_x = floor(x) + float(column), tap_y = floor(y) + float(row);
            sum = sum + pixel_at(images, p, tap_x, tap_y) *
                            (catmull_rom(x - tap_x) * catmull_rom(y - tap_y));
        }
    }
    // The negative lobes must not make negative light.
    return vec4(max(sum.x, 0.0f), max(sum.y, 0.0f), max(sum.z, 0.0f), max(sum.w, 0.0f));
}

// A running sum of colours, and of their solid angles.
struct sb_integral {
    vec4 sum;
    float weight;
};

// A texel's sharp edges beat against detail one pixel wide, which shows as moire. In sRGB pictures
// two taps a pixel apart cancel that detail, and keep its light.
SB_FUNCTION vec4 area_tap(sb_images images, sb_cube_parameters p, vec2 uv)
{
    if ((p.flags & SB_FLAG_ENCODE) == 0)
        return bilinear(images, p, uv);
    float half_pixel = 0.5f / float(p.panorama_width);
    return (bilinear(images, p, vec2(uv.x - half_pixel, uv.y)) +
            bilinear(images, p, vec2(uv.x + half_pixel, uv.y))) *
           0.5f;
}

// Adds a square of the face, `side` across. Pixels narrow towards the poles, until one tap a square
// would skip some and alias; there a square takes up to 8 by 8. They are a third of a pixel apart,
// or twice that in sRGB pictures, which have no sun to miss.
SB_FUNCTION sb_integral add_square(sb_integral total, sb_images images, sb_cube_parameters p,
                                   int face, float s, float t, float side)
{
    vec3 centre = rotate(p, face_direction(face, s, t));
    float longitude = side * inversesqrt(fma(centre.x, centre.x, fma(centre.z, centre.z, 1e-12f)));
    float pixels = longitude * 0.15915494f * float(p.panorama_width);
    float density = (p.flags & SB_FLAG_ENCODE) == 0 ? 3.0f : 1.5f;
    float count = min(ceil(density * pixels), 8.0f), spacing = side / count;
    for (float row = 0.5f; row < count; row += 1.0f) {
        for (float column = 0.5f; column < count; column += 1.0f) {
            float tap_s = fma(column - 0.5f * count, spacing, s);
            float tap_t = fma(row - 0.5f * count, spacing, t);
            float nearness = inversesqrt(fma(tap_s, tap_s, fma(tap_t, tap_t, 1.0f)));
            float solid_angle = nearness * nearness * nearness / (count * count);
            vec2 uv = panorama_uv(rotate(p, face_direction(face, tap_s, tap_t)));
            total.sum = total.sum + area_tap(images, p, uv) * solid_angle;
            total.weight += solid_angle;
        }
    }
    return total;
}

// The mean over the texel's patch of sky. The host keeps area_taps small enough for lavapipe, which
// silently stops a shader's loops after 65,535 iterations in all.
SB_FUNCTION vec4 area(sb_images images, sb_cube_parameters p, int face, float s, float t)
{
    float side = 2.0f * p.inverse_size / float(p.area_taps);
    float middle = 0.5f * float(p.area_taps - 1);
    sb_integral total = {vec4(0.0f), 0.0f};
    for (int row = 0; row < p.area_taps; row++)
        for (int column = 0; column < p.area_taps; column++)
            total = add_square(total, images, p, face, fma(float(column) - middle, side, s),
                               fma(float(row) - middle, side, t), side);
    return total.sum * (1.0f / total.weight);
}

SB_FUNCTION void fill_general(sb_images images, sb_cube_parameters p, int face, int i, int j)
{
    float s = face_coordinate(p, i), t = face_coordinate(p, j);
    vec2 uv = panorama_uv(rotate(p, face_direction(face, s, t)));
    vec4 color = p.taps == SB_TAPS_AREA      ? area(images, p, face, s, t)
                 : p.taps == SB_TAPS_BICUBIC ? bicubic(images, p, uv)
                                             : bilinear(images, p, uv);
    color = close_texel(color, p.flags);
    // Bicubic overshoots, which must not reach infinity in a half float, nor pass 1 in alpha.
    store(images, face, i, j,
          vec4(min(color.x, p.largest), min(color.y, p.largest), min(color.z, p.largest),
               min(color.w, 1.0f)));
}
