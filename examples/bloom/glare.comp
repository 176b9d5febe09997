// How a lens shows a point of light: most of it in place, and the rest in a halo and in the spikes
// that the iris's blades diffract. The shapes are chosen by eye.
#version 450

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba32f) writeonly uniform image2D glare;

const float pi = 3.14159265;
const int blade_count = 7;

// `at` is in radii, and `pixel` is a pixel's width in the same.
float halo(vec2 at)
{
    return 30.0 * pow(1.0 + dot(at, at) / 0.0004, -1.4);
}

float spikes(vec2 at, float pixel)
{
    float light = 0.0;
    for (int blade = 0; blade < blade_count; blade++) {
        float angle = 0.2 + pi * blade / blade_count;
        float along = abs(dot(at, vec2(cos(angle), sin(angle))));
        float across = dot(at, vec2(-sin(angle), cos(angle))) / pixel;
        float strength = 1.0 + 0.6 * sin(2.4 * blade); // no iris is quite regular
        light += strength * exp(-across * across) / pow(1.0 + along / 0.12, 2.2);
    }
    return 0.1 * light / pixel;
}

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(glare);
    if (any(greaterThanEqual(texel, size)))
        return;
    ivec2 from_middle = texel - size / 2;
    float pixel = 2.0 / size.x;
    vec2 at = from_middle * pixel;

    // Diffraction spreads red the furthest.
    const vec3 wavelengths = vec3(610, 550, 465) / 550.0;
    vec3 light;
    for (int c = 0; c < 3; c++)
        light[c] = halo(at / wavelengths[c]) + spikes(at / wavelengths[c], pixel);
    light *= pixel * pixel * (1.0 - smoothstep(0.5, 1.0, length(at)));
    imageStore(glare, texel, vec4(from_middle == ivec2(0) ? light + 1.0 : light, 1.0));
}
