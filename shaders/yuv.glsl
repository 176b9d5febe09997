// Packs a picture, or a cube's faces on a grid, as planar 4:2:0 with no padding. A thread makes one
// 32-bit word, so any size will do. The file that includes this declares binding 0, and defines
// vec3 load(ivec2 texel, int face).

#define SB_FUNCTION
#include "shaders/color.h"
#include "shaders/yuv_parameters.h"

layout(local_size_x = 256) in;
layout(constant_id = 0) const int samples_a_word = 4;
layout(constant_id = 1) const bool is_linear = false;

layout(binding = 1) writeonly buffer planes { uint words[]; };
layout(push_constant) uniform constants { sb_yuv_parameters p; };

vec3 color_at(ivec2 pixel)
{
    ivec2 cell_size = ivec2(p.cell_width, p.cell_height);
    pixel = min(pixel, ivec2(p.width, p.height) - 1);
    ivec2 cell = pixel / cell_size, texel = pixel - cell * cell_size;
    int face = p.cells[cell.y * p.columns + cell.x];
    if (face == SB_YUV_GAP)
        return vec3(0.0);
    if (face >= SB_YUV_UPSIDE_DOWN)
        texel = cell_size - 1 - texel;
    vec3 c = clamp(load(texel, face % SB_YUV_UPSIDE_DOWN), 0.0, 1.0);
    return is_linear ? vec3(linear_to_srgb(c.r), linear_to_srgb(c.g), linear_to_srgb(c.b)) : c;
}

float luma(vec3 c)
{
    return dot(c, vec3(p.red_share, 1.0 - p.red_share - p.blue_share, p.blue_share));
}

// A chroma sample lies in the middle of its four pixels.
float sample_at(int index)
{
    if (index < p.width * p.height)
        return p.black + p.luma_range * luma(color_at(ivec2(index % p.width, index / p.width)));
    index -= p.width * p.height;
    ivec2 size = (ivec2(p.width, p.height) + 1) / 2;
    bool is_red = index >= size.x * size.y;
    index -= is_red ? size.x * size.y : 0;
    ivec2 corner = 2 * ivec2(index % size.x, index / size.x);
    vec3 c = 0.25 * (color_at(corner) + color_at(corner + ivec2(1, 0)) +
                     color_at(corner + ivec2(0, 1)) + color_at(corner + 1));
    float difference =
        is_red ? (c.r - luma(c)) / (1.0 - p.red_share) : (c.b - luma(c)) / (1.0 - p.blue_share);
    return p.chroma_zero + 0.5 * p.chroma_range * difference;
}

void main()
{
    int index = int(gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 256 + gl_GlobalInvocationID.x);
    int count = p.width * p.height + 2 * ((p.width + 1) / 2) * ((p.height + 1) / 2);
    if (index * samples_a_word >= count)
        return;
    uint word = 0;
    for (int i = 0; i < samples_a_word; i++) {
        float value = clamp(sample_at(index * samples_a_word + i) + 0.5, 0.0, p.largest);
        word |= uint(value) << (32 / samples_a_word * i);
    }
    words[index] = word;
}
