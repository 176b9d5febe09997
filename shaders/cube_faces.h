// The faces are Vulkan's: +X, -X, +Y, -Y, +Z, -Z, with row 0 on top. For GLSL and CUDA.
#ifndef SB_CUBE_FACES_H
#define SB_CUBE_FACES_H

// s and t run from -1 to 1 across a face and down it.
SB_FUNCTION vec3 face_direction(int face, float s, float t)
{
    float side = (face & 1) == 0 ? 1.0f : -1.0f;
    if (face < 2)
        return vec3(side, -t, -side * s);
    if (face < 4)
        return vec3(s, side, side * t);
    return vec3(side * s, -t, side);
}

#endif
