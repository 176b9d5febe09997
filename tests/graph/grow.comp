#version 450
layout(binding = 0, r32f) readonly uniform image3D before;
layout(binding = 1, r32f) writeonly uniform image3D after;

void main()
{
    const ivec3 at = ivec3(gl_GlobalInvocationID);
    imageStore(after, at, imageLoad(before, at) + float(at.z + 1));
}
