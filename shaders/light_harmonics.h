// The sky's first nine real spherical harmonics, from the tree's deepest cells.

#include "shaders/light_math.h"

// Orthonormal, without the Condon-Shortley phase, in the order of Ramamoorthi and Hanrahan (2001).
SB_FUNCTION float harmonic(int index, vec4 d)
{
    if (index < 4)
        return index == 0 ? 0.28209479f : 0.48860251f * (index == 1 ? d.y : index == 2 ? d.z : d.x);
    if (index == 6)
        return 0.31539157f * (2.0f * d.z * d.z - d.x * d.x - d.y * d.y);
    if (index == 8)
        return 0.54627422f * (d.x * d.x - d.y * d.y);
    return 1.09254843f * (index == 4 ? d.x * d.y : index == 5 ? d.y * d.z : d.x * d.z);
}

// One coefficient of E / pi. The sum goes in two stages, which keeps its rounding small.
SB_FUNCTION void project_harmonic(sb_bound bound, sb_light_parameters p, int index)
{
    vec4 sum = vec4(0.0f);
    for (int first = SB_TREE_START(p.depth); first < SB_TREE_START(p.depth + 1); first += 128) {
        vec4 run = vec4(0.0f);
        for (int cell = first; cell < first + 128; cell++) {
            vec4 light = load_cell(bound, cell, 0);
            float y = harmonic(index, load_cell(bound, cell, 1));
            run = run + vec4(light.x * y, light.y * y, light.z * y, light.w);
        }
        sum = sum + run;
    }
    float cosine_lobe = index == 0 ? 1.0f : index < 4 ? 2.0f / 3.0f : 0.25f;
    vec4 coefficient = sum * (12.566371f * cosine_lobe / sum.w);
    store_texel(bound, 0, 0, index, 0, vec4(coefficient.x, coefficient.y, coefficient.z, 1.0f));
}
