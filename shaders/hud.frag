#version 450

layout(binding = 1) uniform sampler2D atlas;

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec3 outline;
layout(location = 2) flat in vec4 color;
layout(location = 0) out vec4 blended;

void main()
{
    float radius = outline.z, coverage = 1.0;
    if (radius < 0.0)
        coverage = texelFetch(atlas, ivec2(place), 0).r;
    else if (radius > 0.0)
        coverage = min(radius + 0.5 - length(max(abs(place) - outline.xy + radius, 0.0)), 1.0);
    blended = color * max(coverage, 0.0);
}
