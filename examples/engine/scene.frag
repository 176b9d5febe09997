#version 450

layout(location = 0) in vec3 position;
layout(location = 1) flat in vec3 paint;
layout(location = 0) out vec4 color;

void main()
{
    const vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
    const vec3 sun = vec3(1, 0.85, 0.65) * max(dot(normal, normalize(vec3(-0.8, 0.6, -0.15))), 0);
    const vec3 sky = vec3(0.25, 0.3, 0.42) * min(0.5 + 0.25 * position.y, 1);
    color = vec4(paint * (sun + sky), 1);
}
