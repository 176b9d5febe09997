#version 450
layout(location = 0) in float shade;
layout(location = 0) out float first;
layout(location = 1) out float second;

void main()
{
    first = shade;
    second = -shade;
}
