// What the host tells the kernels that make cubes, panoramas and views. C, GLSL and CUDA all
// include this.
#ifndef SB_CUBE_PARAMETERS_H
#define SB_CUBE_PARAMETERS_H

#define SB_SHAPE_UPRIGHT 0 // bilinear by the texture unit, under yaw alone
#define SB_SHAPE_TILTED 1  // the same under any rotation
#define SB_SHAPE_GENERAL 2 // any filter, a texel a thread

#define SB_COLUMN_TEXELS 4 // that a thread takes in cube_column.h

#define SB_TAPS_BILINEAR 0 // or nearest, as the sampler says
#define SB_TAPS_BICUBIC 1
#define SB_TAPS_AREA 2

#define SB_FLAG_BY_HAND 1     // the sampler is nearest, and the kernel blends
#define SB_FLAG_WEIGH_ALPHA 2 // alpha is straight: colours count as much as they show
#define SB_FLAG_DECODE 4      // turn each tap from sRGB into linear light
#define SB_FLAG_ENCODE 8      // turn the result back
#define SB_FLAG_SHRUNK 16     // the source holds linear, weighed light already: see shrink.comp
#define SB_FLAG_FROM_CUBE 32  // the source holds six faces, as px nx py above ny pz nz
#define SB_FLAG_TO_SPHERE 64  // the result is a panorama, not a face or a view
#define SB_FLAG_HDR 128       // the source may hold a sun
#define SB_FLAG_HALVES 256    // the result is stored as half floats
#define SB_FLAG_PAIRS 512     // each of the area filter's taps is two, a pixel apart

struct sb_cube_parameters {
    float rotation[9]; // by rows; takes a direction in the result to one in the source
    float yaw_turns;   // the same, for the upright shape
    int size;          // the width of a face, a view or a panorama
    // Half a texel's width: on the plane at distance 1 or, for a panorama, in turns.
    float inverse_size;

    // The rest is for the general shape.
    int height;
    float inverse_height;                // half a texel's height, likewise
    int panorama_width, panorama_height; // of the source, or of one of its faces
    float rim;                           // see sb_sampling_desc
    int taps;                            // SB_TAPS_
    int flags;
    float taps_a_radian, taps_a_radian_of_longitude, most_taps; // the area filter's, each way
    float largest;                                              // that a texel may hold
    int texel_bytes;
};

#endif
