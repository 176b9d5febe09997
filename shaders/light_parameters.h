// What the host tells the lighting kernels. C, GLSL and CUDA all include this.
#ifndef SB_LIGHT_PARAMETERS_H
#define SB_LIGHT_PARAMETERS_H

// The tree of cells. At depth d a face is 8 << d cells across. Each depth lists its six faces, and
// each face its cells in Morton's order, so the children of cell i are 4i to 4i + 3.
#define SB_TREE_ROOT_GRID 8
#define SB_TREE_START(depth) (128 * ((1 << (2 * (depth))) - 1))
#define SB_TREE_DEPTHS_A_PASS 4 // a group of 64 threads halves its 8 by 8 cells three times

#define SB_FILTER_TILE 4 // texels across, which one group filters
#define SB_FILTER_THREADS 32
#define SB_FILTER_LEVELS 4         // in one pass
#define SB_FILTER_TILES_A_ROW 1024 // of the dispatch, which Vulkan may limit to 65,535 groups

#define SB_HARMONIC_COUNT 9

struct sb_light_parameters {
    int source_size;  // of the face that is read; 0 to read the tree's next depth instead
    int source_flags; // SB_FLAG_DECODE and SB_FLAG_WEIGH_ALPHA
    int depth;        // the deepest to write or read
    int target_flags; // SB_FLAG_ENCODE and SB_FLAG_HALVES
    int texel_bytes;  // of the target
    float largest;    // that a texel may hold
    int sizes[SB_FILTER_LEVELS];    // of the targets' faces; 0 for none
    float alphas[SB_FILTER_LEVELS]; // GGX's, which is roughness squared
    float finest[SB_FILTER_LEVELS]; // the side of the cells under the lobe, in radians
};

#endif
