// Reading a source, which is a panorama or six faces, in any direction. cube_filters.h includes it.
//
// A place in the source is vec3(u, v, face): from 0 to 1 across the panorama, or across that face.

#include "shaders/color.h"

SB_FUNCTION bool has_flag(sb_cube_parameters p, int flag)
{
    return (p.flags & flag) != 0;
}

// The reverse of face_direction.
SB_FUNCTION vec3 place_in_cube(vec3 d)
{
    float major = max(abs(d.x), max(abs(d.y), abs(d.z)));
    vec3 at = abs(d.x) == major   ? (d.x > 0.0f ? vec3(-d.z, -d.y, 0.0f) : vec3(d.z, -d.y, 1.0f))
              : abs(d.y) == major ? (d.y > 0.0f ? vec3(d.x, d.z, 2.0f) : vec3(d.x, -d.z, 3.0f))
                                  : (d.z > 0.0f ? vec3(d.x, -d.y, 4.0f) : vec3(-d.x, -d.y, 5.0f));
    float scale = 0.5f / major;
    return vec3(fma(at.x, scale, 0.5f), fma(at.y, scale, 0.5f), at.z);
}

SB_FUNCTION vec3 place_in_source(sb_cube_parameters p, vec3 d)
{
    if (has_flag(p, SB_FLAG_FROM_CUBE)) {
        vec3 place = place_in_cube(d);
        float within = fma(p.rim, -2.0f, 1.0f);
        return vec3(fma(place.x, within, p.rim), fma(place.y, within, p.rim), place.z);
    }
    vec2 uv = panorama_uv(d);
    return vec3(uv.x, uv.y, 0.0f);
}

// The stored value of the cube's texel that holds a place. Needs the nearest sampler.
SB_FUNCTION vec4 cube_texel(sb_images images, sb_cube_parameters p, vec3 place)
{
    float size = float(p.panorama_width), row = place.z < 3.0f ? 0.0f : 1.0f;
    float x = min(max(floor(place.x * size), 0.0f), size - 1.0f) + (place.z - 3.0f * row) * size;
    float y = min(max(floor(place.y * size), 0.0f), size - 1.0f) + row * size;
    return fetch(images, vec2((x + 0.5f) / (3.0f * size), (y + 0.5f) / (2.0f * size)));
}

// Folds a place that is past one edge of its face down onto the next face.
SB_FUNCTION vec3 fold_over_edge(vec3 place)
{
    float s = fma(place.x, 2.0f, -1.0f), t = fma(place.y, 2.0f, -1.0f);
    float excess = max(abs(s), abs(t)) - 1.0f;
    if (excess <= 0.0f)
        return place;
    int face = int(place.z);
    vec3 edge = face_direction(face, min(max(s, -1.0f), 1.0f), min(max(t, -1.0f), 1.0f));
    vec3 normal = face_direction(face, 0.0f, 0.0f);
    return place_in_cube(vec3(fma(-excess, normal.x, edge.x), fma(-excess, normal.y, edge.y),
                              fma(-excess, normal.z, edge.z)));
}

SB_FUNCTION vec4 open_source_texel(sb_cube_parameters p, vec4 stored)
{
    return has_flag(p, SB_FLAG_SHRUNK) ? stored : open_texel(stored, p.flags);
}

// Pixel (x, y), fit for averaging. It may lie past the edges. Needs the nearest sampler.
SB_FUNCTION vec4 pixel_at(sb_images images, sb_cube_parameters p, float x, float y, float face)
{
    float width = float(p.panorama_width);
    float u = (x + 0.5f) / width, v = (y + 0.5f) / float(p.panorama_height);
    if (!has_flag(p, SB_FLAG_FROM_CUBE))
        return open_source_texel(p, fetch(images, vec2(u, v)));

    // Only three faces meet at a corner. Their mean stands for the fourth, as in Vulkan's
    // "Cube Map Edge Handling".
    float rim = 0.5f / width;
    float inner_u = min(max(u, rim), 1.0f - rim), inner_v = min(max(v, rim), 1.0f - rim);
    int count = min(abs(u - 0.5f), abs(v - 0.5f)) > 0.5f ? 3 : 1;
    vec4 sum = vec4(0.0f);
    for (int k = 0; k < count; k++) {
        vec3 place = vec3(k == 0 ? u : inner_u, count == 1 || k == 1 ? v : inner_v, face);
        sum = sum + open_source_texel(p, cube_texel(images, p, fold_over_edge(place)));
    }
    return count == 1 ? sum : sum * (1.0f / 3.0f);
}
