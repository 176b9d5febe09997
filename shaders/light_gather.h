// Sums a cube's texels, for the tree's leaves and for the mirror level.

#include "shaders/light_math.h"

// The light in square (i, j) of a face cut `grid` ways. In units of 1 / (grid * source_size) of a
// face the edges of squares and texels are all whole numbers, so any two sizes will do. The
// cell's `place` is still a sum.
SB_FUNCTION sb_cell gather(sb_bound bound, sb_light_parameters p, int grid, int face, int i, int j)
{
    int size = p.source_size;
    float unit = 1.0f / float(grid * size);
    precise vec4 light = vec4(0.0f);
    vec4 moment = vec4(0.0f);
    for (int y = j * size / grid; y * grid < (j + 1) * size; y++) {
        int top = max(j * size, y * grid), bottom = min((j + 1) * size, (y + 1) * grid);
        float t = float(top + bottom - grid * size) * unit;
        for (int x = i * size / grid; x * grid < (i + 1) * size; x++) {
            int left = max(i * size, x * grid), right = min((i + 1) * size, (x + 1) * grid);
            float s = float(left + right - grid * size) * unit;
            float nearness = inversesqrt(fma(s, s, fma(t, t, 1.0f)));
            float area = float(right - left) * unit * float(bottom - top) * unit;
            float share = area * nearness * nearness * nearness * 0.31830989f;
            vec4 texel = open_texel(fetch_texel(bound, face, x, y), p.source_flags);
            vec4 part = vec4(texel.x, texel.y, texel.z, 1.0f) * share;
            // The last term gives black a place too.
            float weight = 0.25f * (part.x + part.y + part.z) + 1e-18f * share;
            vec3 d = face_direction(face, s, t) * nearness;
            light = light + part;
            moment = moment + vec4(d.x, d.y, d.z, 1.0f) * weight;
        }
    }
    sb_cell cell = {light, moment};
    return cell;
}
