// What the host tells the cube kernels. C, GLSL and CUDA all include this.
#ifndef SB_CUBE_PARAMETERS_H
#define SB_CUBE_PARAMETERS_H

#define SB_SHAPE_UPRIGHT 0 // bilinear by the texture unit, under yaw alone
#define SB_SHAPE_TILTED 1  // the same under any rotation
#define SB_SHAPE_GENERAL 2 // any filter, a texel a thread

#define SB_TAPS_BILINEAR 0 // or nearest, as the sampler says
#define SB_TAPS_BICUBIC 1
#define SB_TAPS_AREA 2

#define SB_FLAG_BY_HAND 1     // the sampler is nearest, and the kernel blends
#define SB_FLAG_WEIGH_ALPHA 2 // alpha is straight: colours count as much as they show
#define SB_FLAG_DECODE 4      // turn each tap from sRGB into linear light
#define SB_FLAG_ENCODE 8      // turn the result back

struct sb_cube_parameters {
    float rotation[9]; // by rows; takes a direction in the cube to one in the panorama
    float yaw_turns;   // the same, for the upright shape
    int size;          // of a face
    float inverse_size;
    int panorama_width, panorama_height;
    int taps; // SB_TAPS_
    int flags;
    int area_taps; // each way
    float largest; // that a texel may hold
};

#endif
