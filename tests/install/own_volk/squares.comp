#version 450
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Squares { uint squares[]; };

void main()
{
    squares[gl_LocalInvocationIndex] = gl_LocalInvocationIndex * gl_LocalInvocationIndex;
}
