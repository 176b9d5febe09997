// The six layers as they are stored, side by side.
#version 450

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0) uniform sampler2DArray faces;
layout(binding = 1) writeonly uniform image2D scene;
layout(push_constant) uniform constants {
    ivec2 corners[6];
    int face_size;
};

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(scene))))
        return;

    // The background is the top face's mean colour, dimmed: dark at any exposure.
    vec3 place = vec3(0.5, 0.5, 2.0);
    float mip = 16.0;
    vec4 gain = vec4(vec3(0.2), 0.0);
    for (int layer = 0; layer < 6; layer++) {
        ivec2 within = at - corners[layer];
        if (all(lessThan(uvec2(within), uvec2(face_size)))) {
            place = vec3((vec2(within) + 0.5) / float(face_size), layer);
            mip = log2(float(textureSize(faces, 0).x) / float(face_size));
            gain = vec4(1.0);
        }
    }
    imageStore(scene, at, gain * textureLod(faces, place, mip));
}
