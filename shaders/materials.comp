// Two rows of balls, gold above plastic, each seen along the camera's axis. A column's roughness
// is that of one level of the specular cube.
#version 450

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0) uniform samplerCube specular;
layout(binding = 1) uniform sampler2D brdf;
layout(binding = 2, rgba16f) uniform image2D scene;
layout(push_constant) uniform constants {
    vec4 right, up, forward;
    int columns, pitch_pixels;
};

const vec3 gold = vec3(1.0, 0.77, 0.34); // reflectance, head on
const vec3 plastic = vec3(0.04), pigment = vec3(0.6, 0.03, 0.02);
const float radius_in_pitches = 0.45;

// Bilinear taps of a level 8 across would make teeth along a sun's terminator. So each of a pixel's
// four rays leans by under half a texel, towards its own corner of a tetrahedron.
vec3 light_from(vec3 direction, int level, int ray)
{
    vec3 corner = vec3(ray & 1, ray >> 1, (ray ^ ray >> 1) & 1) - 0.5;
    float lean = level == 0 ? 0.0 : 1.4 / float(textureSize(specular, level).x);
    return textureLod(specular, normalize(direction) + lean * corner, float(level)).rgb;
}

// `point` is in radii from the ball's centre. One that misses is taken to graze.
vec3 shade(vec2 point, int column, bool metal, int ray)
{
    float n_v = sqrt(max(1.0 - dot(point, point), 0.0));
    vec3 n = normalize(point.x * normalize(right.xyz) - point.y * normalize(up.xyz) -
                       n_v * forward.xyz);
    float roughness = float(column) / float(columns - 1);
    vec2 table = textureLod(brdf, vec2(n_v, roughness), 0.0).rg;
    vec3 f0 = metal ? gold : plastic;
    // The table counts one bounce. The second factor puts back the light that takes more.
    vec3 reflected = (f0 * table.r + table.g) * (1.0 + f0 * (1.0 / (table.r + table.g) - 1.0));

    // A rough lobe leans from the mirror direction towards the normal.
    vec3 lobe = mix(reflect(forward.xyz, n), n, roughness * roughness * roughness * roughness);
    vec3 light = reflected * light_from(lobe, column, ray);
    if (!metal) // the roughest level is the irradiance
        light += (1.0 - reflected) * pigment * light_from(n, columns - 1, ray);
    return light;
}

void main()
{
    ivec2 within = ivec2(gl_GlobalInvocationID.xy), ball = within / pitch_pixels;
    ivec2 at = (imageSize(scene) - ivec2(columns, 2) * pitch_pixels) / 2 + within;
    vec2 point = vec2(within - ball * pitch_pixels) + 0.5 - 0.5 * float(pitch_pixels);
    float radius = radius_in_pitches * float(pitch_pixels);
    float coverage = min(radius + 0.5 - length(point), 1.0);
    if (coverage <= 0.0 || ball.x >= columns || ball.y >= 2)
        return;

    vec3 light = vec3(0.0);
    for (int i = 0; i < 4; i++)
        light += 0.25 * shade((point + 0.5 * vec2(i & 1, i >> 1) - 0.25) / radius, ball.x,
                              ball.y == 0, i);
    imageStore(scene, at, vec4(mix(imageLoad(scene, at).rgb, light, coverage), 1.0));
}
