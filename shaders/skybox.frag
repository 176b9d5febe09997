#version 450

layout(binding = 0) uniform samplerCube cube;
layout(push_constant) uniform constants { vec4 right, up, forward; };

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 color;

void main()
{
    color = texture(cube, forward.xyz + screen.x * right.xyz + screen.y * up.xyz);
}
