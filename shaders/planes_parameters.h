// What the host tells the kernels that read a video's planes. C, GLSL and CUDA all include this.
#ifndef SB_PLANES_PARAMETERS_H
#define SB_PLANES_PARAMETERS_H

// How the planes lie, as in sb_planes.
#define SB_PLANES_WIDE 1 // two bytes a sample
#define SB_PLANES_INTERLEAVED 2
#define SB_PLANES_HALVED_ACROSS 4
#define SB_PLANES_HALVED_DOWN 8
#define SB_PLANES_SITING_ACROSS_SHIFT 4 // one bit
#define SB_PLANES_SITING_DOWN_SHIFT 5   // two bits

// What they hold.
#define SB_PLANES_RGB 0x80
#define SB_PLANES_FULL_RANGE 0x100
#define SB_PLANES_PARTIAL 0x200 // less than the whole sphere

// How to make linear light of them. With none of these, the result is R'G'B'.
#define SB_PLANES_SRGB 0x400
#define SB_PLANES_PQ 0x800
#define SB_PLANES_HLG 0x1000
#define SB_PLANES_BT2020 0x2000 // and then change the primaries to sRGB's

// How a kernel stores the result: as RGBA8 with neither.
#define SB_PLANES_TO_HALVES 0x4000
#define SB_PLANES_TO_SHORTS 0x8000

// With a pointer, this fills the 128 bytes that a pass may push.
struct sb_planes_parameters {
    float rotation[9]; // these two as in sb_cube_parameters
    float yaw_turns;
    int result_width, result_height;

    int width, height;
    int flags;
    int luma_offset, cb_offset, cr_offset; // in bytes
    int luma_row_bytes, chroma_row_bytes;
    float left, top, u_scale, v_scale; // from the sphere to the picture

    float chroma_zero;              // as a sample; a narrow range's black is an eighth of it
    float luma_scale, chroma_scale; // from samples to a range of 1
    float red_share, blue_share;
};

#endif
