// One triangle that covers the screen. `screen` runs from -1 to 1, with y up.
#version 450

layout(location = 0) out vec2 screen;

void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = vec4(corner, 0.0, 1.0);
    screen = vec2(corner.x, -corner.y);
}
