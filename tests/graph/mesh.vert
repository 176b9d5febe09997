#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in float shade;
layout(location = 0) out float passed_shade;

void main()
{
    gl_Position = vec4(position, 1);
    gl_PointSize = 1;
    passed_shade = shade;
}
