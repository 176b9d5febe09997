#version 450

layout(location = 0) flat in vec3 light;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(light, 0.0); // blending is premultiplied, so with no alpha it adds
}
