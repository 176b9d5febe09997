// The split-sum table (Karis, 2013): a GGX surface under a white sky reflects F0 * red + green.
// Fresnel is Schlick's, and masking is Smith's, correlated by height.

#include "shaders/light_math.h"

#define SB_BRDF_SAMPLES 1024

// Samples the normals that the viewer can see, as a spherical cap (Dupuy and Benyoub, 2023). Each
// then weighs at most 1, so grazing angles converge as fast as the rest. The samples form a
// Fibonacci lattice, folded onto the half of the cap with y > 0.
SB_FUNCTION void integrate_brdf(sb_bound bound, sb_light_parameters p, int i, int j)
{
    float n_v = (float(i) + 0.5f) / float(p.sizes[0]);
    float roughness = (float(j) + 0.5f) / float(p.sizes[0]);
    float alpha = roughness * roughness, alpha2 = alpha * alpha;
    vec3 v = vec3(sqrt(1.0f - n_v * n_v), 0.0f, n_v);
    float v_length = sqrt(fma(alpha2, v.x * v.x, n_v * n_v));
    vec3 stretched = vec3(alpha * v.x, 0.0f, n_v) * (1.0f / v_length);

    float total = 0.0f, bias = 0.0f;
    for (int k = 0; k < SB_BRDF_SAMPLES; k++) {
        float z = 1.0f - (float(k) + 0.5f) * (1.0f / float(SB_BRDF_SAMPLES)) * (1.0f + stretched.z);
        float turns = float(k) * 0.618034f;
        float ring = sqrt(max(1.0f - z * z, 0.0f));
        float x = ring * cos(6.2831853f * (turns - floor(turns) - 0.5f));
        vec3 h = vec3(alpha * (x + stretched.x), alpha * sqrt(max(ring * ring - x * x, 0.0f)),
                      z + stretched.z);
        h = h * inversesqrt(dot(h, h));
        float v_h = dot(v, h), n_l = max(2.0f * v_h * h.z - n_v, 0.0f);
        float l_length = sqrt(fma(1.0f - alpha2, n_l * n_l, alpha2));
        float unshadowed = n_l * (n_v + v_length) / fma(n_l, v_length, n_v * l_length);
        float away = max(1.0f - v_h, 0.0f), away2 = away * away;
        total += unshadowed;
        bias += unshadowed * away2 * away2 * away;
    }
    float share = 1.0f / float(SB_BRDF_SAMPLES);
    store_texel(bound, 0, 0, i, j,
                vec4(min((total - bias) * share, 1.0f), bias * share, 0.0f, 1.0f));
}
