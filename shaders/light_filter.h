// GGX over the tree: near light finely, far light coarsely. docs/lighting.md derives it.
//
// One group filters a tile of 4 by 4 texels. It walks the tree in blocks of 4 by 4 cells, and a
// thread lights half of the tile by one cell of each block. So the walk never diverges, the loads
// are contiguous, and each load serves eight texels.

#include "shaders/light_math.h"

#define SB_FILTER_TEXELS 8 // of a thread

// By texel and cell. The 17th keeps the texels in different banks.
SB_SHARED vec4 partial_sums[16][17];

// A round patch of the sphere. Distances are chords.
struct sb_cap {
    vec3 centre;
    float radius;
};

// Covers a square of a face.
SB_FUNCTION sb_cap cap_around(int face, float s, float t, float half_side)
{
    float nearness = inversesqrt(fma(s, s, fma(t, t, 1.0f)));
    sb_cap cap = {face_direction(face, s, t) * nearness, 1.5f * half_side * nearness};
    return cap;
}

// 16 cells in a row of the tree, which are a square on a face. Blocks nest as cells do.
struct sb_block {
    int depth, index;
};

SB_FUNCTION sb_cap block_cap(sb_block block)
{
    int face_bits = 2 * block.depth + 2, within = block.index & ((1 << face_bits) - 1);
    float half_side = 1.0f / float(2 << block.depth);
    float s = fma(float(2 * even_bits(within) + 1), half_side, -1.0f);
    float t = fma(float(2 * even_bits(within >> 1) + 1), half_side, -1.0f);
    return cap_around(block.index >> face_bits, s, t, half_side);
}

SB_FUNCTION bool is_past_the_end(sb_block block)
{
    return block.index >= 24 << (2 * block.depth);
}

// The next sibling, or after the last of them an ancestor's.
SB_FUNCTION sb_block skip_block(sb_block block)
{
    int up = min(findLSB(block.index + 1) >> 1, block.depth);
    sb_block next = {block.depth - up, (block.index + 1) >> (2 * up)};
    return next;
}

// The first block, from this one on, that is above the tile's horizon and fine enough for it.
SB_FUNCTION sb_block find_block(sb_block block, sb_cap tile, float sharpness, float finest,
                                int deepest)
{
    while (!is_past_the_end(block)) {
        sb_cap cap = block_cap(block);
        vec3 apart = cap.centre - tile.centre;
        float gap = max(sqrt(dot(apart, apart)) - cap.radius - tile.radius, 0.0f);
        // Cells may grow as the root of the weight falls, but stay small beside their distance.
        float allowed = finest + gap * min(0.5f * sharpness * finest * gap, 0.5f);
        float cell_side = cap.radius * (1.0f / 3.0f);
        sb_block child = {block.depth + 1, 4 * block.index};
        if (gap > 1.4142136f)
            block = skip_block(block);
        else if (cell_side > allowed && block.depth < deepest)
            block = child;
        else
            break;
    }
    return block;
}

// With c = n.l, GGX's weight is c r^2, where r = 1 / (1 + sharpness (1 - c)). It is convex, so
// light that is spread over a cell weighs more than it would at its mean: by the second term.
SB_FUNCTION float cell_weight(vec3 normal, vec4 place, float sharpness, float spread)
{
    float c = clamp(fma(normal.x, place.x, fma(normal.y, place.y, normal.z * place.z)), 0.0f, 1.0f);
    float r = 1.0f / fma(-sharpness, c, sharpness + 1.0f), r2 = r * r;
    return c * r2 * fma(spread, r - r2, 1.0f);
}

SB_FUNCTION void filter_tile(sb_bound bound, sb_light_parameters p, int target, int size,
                             float alpha, float finest, int face, int left, int top, int thread)
{
    int right = min(left + SB_FILTER_TILE, size) - 1, bottom = min(top + SB_FILTER_TILE, size) - 1;
    float unit = 1.0f / float(size);
    sb_cap tile = cap_around(face, float(left + right + 1 - size) * unit,
                             float(top + bottom + 1 - size) * unit,
                             float(max(right - left, bottom - top)) * unit);
    int cell = thread & 15, first_texel = (thread >> 4) * SB_FILTER_TEXELS;
    vec3 normals[SB_FILTER_TEXELS];
    vec4 sums[SB_FILTER_TEXELS];
    SB_UNROLL
    for (int k = 0; k < SB_FILTER_TEXELS; k++) {
        int i = left + (k & 3), j = top + ((first_texel + k) >> 2);
        normals[k] =
            cap_around(face, float(2 * i + 1 - size) * unit, float(2 * j + 1 - size) * unit, 0.0f)
                .centre;
        sums[k] = vec4(0.0f);
    }

    float sharpness = 0.5f / (alpha * alpha) - 0.5f;
    sb_block root = {0, 0};
    sb_block block = find_block(root, tile, sharpness, finest, p.depth);
    while (!is_past_the_end(block)) {
        int index = SB_TREE_START(block.depth) + 16 * block.index + cell;
        vec4 light = load_cell(bound, index, 0), place = load_cell(bound, index, 1);
        block = find_block(skip_block(block), tile, sharpness, finest, p.depth); // while they load
        vec3 mean = vec3(place.x, place.y, place.z);
        float spread = 3.0f * sharpness * max(1.0f - dot(mean, mean), 0.0f);
        SB_UNROLL
        for (int k = 0; k < SB_FILTER_TEXELS; k++)
            sums[k] = fma(light, vec4(cell_weight(normals[k], place, sharpness, spread)), sums[k]);
    }

    SB_UNROLL
    for (int k = 0; k < SB_FILTER_TEXELS; k++)
        partial_sums[first_texel + k][cell] = sums[k];
    barrier();
    int i = left + (thread & 3), j = top + (thread >> 2);
    if (i > right || j > bottom)
        return;
    vec4 sum = vec4(0.0f);
    for (int k = 0; k < 16; k++)
        sum = sum + partial_sums[thread][k];
    store_texel(bound, target, face, i, j, mean_texel(p, sum));
}

// The tiles of a face are numbered through all of the pass's levels, which so run side by side.
SB_FUNCTION void filter_levels(sb_bound bound, sb_light_parameters p, int face, int tile,
                               int thread)
{
    int target = 0, size = p.sizes[0], across = (size + SB_FILTER_TILE - 1) / SB_FILTER_TILE;
    float alpha = p.alphas[0], finest = p.finest[0];
    SB_UNROLL
    for (int level = 1; level < SB_FILTER_LEVELS; level++) {
        if (tile >= across * across) {
            tile -= across * across;
            target = level;
            size = p.sizes[level];
            alpha = p.alphas[level];
            finest = p.finest[level];
            across = (size + SB_FILTER_TILE - 1) / SB_FILTER_TILE;
        }
    }
    if (tile < across * across)
        filter_tile(bound, p, target, size, alpha, finest, face, tile % across * SB_FILTER_TILE,
                    tile / across * SB_FILTER_TILE, thread);
}
