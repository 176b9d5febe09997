// The general shape: any filter, from a panorama or a cube to a face, a view or a panorama, one
// texel a thread. Include it after cube_math.h. A view is face 4, +Z, of another width and height.

#include "shaders/cube_source.h"

// For |x| <= 3/4: Taylor's series, to within 2e-7. Each API's own sine rounds differently.
SB_FUNCTION float sin_turns(float x)
{
    float folded = x > 0.25f ? 0.5f - x : x < -0.25f ? -0.5f - x : x;
    float x2 = folded * folded;
    float sum = fma(-15.0946426f, x2, 42.0586939f);
    sum = fma(sum, x2, -76.7058598f);
    sum = fma(sum, x2, 81.6052493f);
    sum = fma(sum, x2, -41.3417022f);
    return fma(sum, x2, 6.28318531f) * folded;
}

SB_FUNCTION float cos_turns(float x)
{
    return sin_turns(0.25f - abs(x));
}

// Where a point of the result looks in the source. Not of unit length.
SB_FUNCTION vec3 source_direction(sb_cube_parameters p, int face, float s, float t)
{
    if (!has_flag(p, SB_FLAG_TO_SPHERE))
        return rotate(p, face_direction(face, s, t));
    float level = cos_turns(t);
    return rotate(p, vec3(level * sin_turns(s), -sin_turns(t), level * cos_turns(s)));
}

// The solid angle around a point of the result, up to a constant factor.
SB_FUNCTION float solid_angle_at(sb_cube_parameters p, float s, float t)
{
    if (has_flag(p, SB_FLAG_TO_SPHERE))
        return cos_turns(t);
    float nearness = inversesqrt(fma(s, s, fma(t, t, 1.0f)));
    return nearness * nearness * nearness;
}

// Or nearest, as the sampler says. The texture unit's weights have 8 fractional bits, and know
// nothing of alpha or of a cube's edges. Where that matters, the host asks for the blend by hand.
SB_FUNCTION vec4 bilinear(sb_images images, sb_cube_parameters p, vec3 place)
{
    if (!has_flag(p, SB_FLAG_BY_HAND))
        return has_flag(p, SB_FLAG_FROM_CUBE) ? cube_texel(images, p, place)
                                              : fetch(images, vec2(place.x, place.y));
    float x = fma(place.x, float(p.panorama_width), -0.5f), left = floor(x);
    float y = fma(place.y, float(p.panorama_height), -0.5f), top = floor(y);
    float across = x - left, down = y - top;
    vec4 upper = pixel_at(images, p, left, top, place.z) * (1.0f - across) +
                 pixel_at(images, p, left + 1.0f, top, place.z) * across;
    vec4 lower = pixel_at(images, p, left, top + 1.0f, place.z) * (1.0f - across) +
                 pixel_at(images, p, left + 1.0f, top + 1.0f, place.z) * across;
    return upper * (1.0f - down) + lower * down;
}

SB_FUNCTION float catmull_rom(float distance)
{
    float d = abs(distance);
    return d < 1.0f ? fma(fma(1.5f, d, -2.5f), d * d, 1.0f)
                    : fma(fma(fma(-0.5f, d, 2.5f), d, -4.0f), d, 2.0f);
}

SB_FUNCTION vec4 lesser(vec4 a, vec4 b)
{
    return vec4(min(a.x, b.x), min(a.y, b.y), min(a.z, b.z), min(a.w, b.w));
}

SB_FUNCTION vec4 greater(vec4 a, vec4 b)
{
    return vec4(max(a.x, b.x), max(a.y, b.y), max(a.z, b.z), max(a.w, b.w));
}

struct sb_cubic {
    vec4 color;
    bool is_near_sun;
};

// The negative lobes would dig a black ring around a sun, and cutting them off would add light. So
// in HDR this fades to bilinear as the contrast among the sixteen pixels goes from 4 to 8, and
// never gives less than the least of them.
SB_FUNCTION sb_cubic bicubic(sb_images images, sb_cube_parameters p, vec3 place)
{
    float x = fma(place.x, float(p.panorama_width), -0.5f);
    float y = fma(place.y, float(p.panorama_height), -0.5f);
    vec4 cubic = vec4(0.0f), blend = vec4(0.0f), least = vec4(3e38f), most = vec4(0.0f);
    for (int k = 0; k < 16; k++) {
        float tap_x = floor(x) + float((k & 3) - 1), tap_y = floor(y) + float((k >> 2) - 1);
        vec4 pixel = pixel_at(images, p, tap_x, tap_y, place.z);
        cubic = cubic + pixel * (catmull_rom(x - tap_x) * catmull_rom(y - tap_y));
        blend =
            blend + pixel * (max(1.0f - abs(x - tap_x), 0.0f) * max(1.0f - abs(y - tap_y), 0.0f));
        least = lesser(least, pixel);
        most = greater(most, pixel);
    }
    sb_cubic result = {greater(cubic, vec4(0.0f)), false};
    if (!has_flag(p, SB_FLAG_HDR))
        return result;
    float contrast = (most.x + most.y + most.z) / max(least.x + least.y + least.z, 1e-30f);
    float sharpness = min(max(fma(contrast, -0.25f, 2.0f), 0.0f), 1.0f);
    result.color = greater(cubic * sharpness + blend * (1.0f - sharpness), least);
    result.is_near_sun = contrast > 64.0f;
    return result;
}

// A texel's sharp edges beat against detail one pixel wide, which shows as moire. In sRGB pictures
// two taps a pixel apart cancel that detail, and keep its light.
SB_FUNCTION vec4 area_tap(sb_images images, sb_cube_parameters p, vec3 place)
{
    if (!has_flag(p, SB_FLAG_PAIRS))
        return bilinear(images, p, place);
    float half_pixel = 0.5f / float(p.panorama_width);
    vec4 sum = vec4(0.0f);
    for (int side = -1; side <= 1; side += 2)
        sum = sum +
              bilinear(images, p, vec3(fma(float(side), half_pixel, place.x), place.y, place.z));
    return sum * 0.5f;
}

// How many taps go along one side of a texel. Its centre looks along `d`, and `ahead` lies 1/steps
// of that side further on. A panorama's pixels narrow towards the poles, and need more there.
SB_FUNCTION float count_taps(sb_cube_parameters p, vec3 d, vec3 ahead, float steps)
{
    vec3 e = vec3((ahead.x - d.x) * steps, (ahead.y - d.y) * steps, (ahead.z - d.z) * steps);
    vec3 turn = vec3(d.y * e.z - d.z * e.y, d.z * e.x - d.x * e.z, d.x * e.y - d.y * e.x);
    float level_squared = fma(d.x, d.x, fma(d.z, d.z, 1e-12f));
    float angle = sqrt(fma(turn.x, turn.x, fma(turn.y, turn.y, turn.z * turn.z))) /
                  fma(d.y, d.y, level_squared);
    // The square is for a texel that holds the pole, where the slope at its centre says nothing.
    float longitude = fma(angle, angle, abs(turn.y)) / level_squared;
    float count = max(angle * p.taps_a_radian, longitude * p.taps_a_radian_of_longitude);
    // Round ratios give whole counts, which rounding must not tip either way.
    return min(max(ceil(count - 0.03f), 1.0f), p.most_taps);
}

// The mean over the texel's patch of sky.
SB_FUNCTION vec4 area(sb_images images, sb_cube_parameters p, int face, float s, float t)
{
    const float nudge = 1.0f / 512.0f;
    float width = 2.0f * p.inverse_size, height = 2.0f * p.inverse_height;
    vec3 centre = source_direction(p, face, s, t);
    float columns = count_taps(p, centre, source_direction(p, face, s + nudge, t), width / nudge);
    float rows = count_taps(p, centre, source_direction(p, face, s, t + nudge), height / nudge);
    float across = width / columns, down = height / rows;
    vec4 sum = vec4(0.0f);
    precise float weight = 0.0f;
    for (float row = 0.5f; row < rows; row += 1.0f) {
        for (float column = 0.5f; column < columns; column += 1.0f) {
            float tap_s = fma(column - 0.5f * columns, across, s);
            float tap_t = fma(row - 0.5f * rows, down, t);
            float solid_angle = solid_angle_at(p, tap_s, tap_t);
            vec3 place = place_in_source(p, source_direction(p, face, tap_s, tap_t));
            sum = sum + area_tap(images, p, place) * solid_angle;
            weight += solid_angle;
        }
    }
    return mean_of(sum, weight);
}

SB_FUNCTION void fill_general(sb_images images, sb_cube_parameters p, int face, int i, int j)
{
    float s = face_coordinate(p, i), t = float(2 * j + 1 - p.height) * p.inverse_height;
    vec3 place = place_in_source(p, source_direction(p, face, s, t));
    vec4 color = vec4(0.0f);
    bool by_area = p.taps == SB_TAPS_AREA;
    if (p.taps == SB_TAPS_BICUBIC) {
        sb_cubic cubic = bicubic(images, p, place);
        color = cubic.color;
        by_area = cubic.is_near_sun; // one tap a texel would give it too much light, or too little
    } else if (!by_area) {
        color = bilinear(images, p, place);
    }
    if (by_area)
        color = area(images, p, face, s, t);
    // Bicubic overshoots, which must not reach infinity in a half float, nor pass 1 in alpha.
    store(images, face, i, j,
          lesser(close_texel(color, p.flags), vec4(p.largest, p.largest, p.largest, 1.0f)));
}
