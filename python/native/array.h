// What the host tells the kernels that work on Python's arrays. C, C++ and CUDA all include this.
#pragma once

#include <stdint.h>

#include "shaders/cube_parameters.h"

typedef enum sb_element {
    SB_ELEMENT_BYTE,
    SB_ELEMENT_HALF,
    SB_ELEMENT_FLOAT,
    SB_ELEMENT_COUNT,
} sb_element;

enum {
    SB_ON_HOST = -1
};

// A batch of pictures or of cubes, in someone else's memory. Strides may be zero or negative.
typedef struct sb_array {
    char *data;
    int device; // CUDA's ordinal, or SB_ON_HOST
    sb_element element;
    int count, height, width, channels;
    int64_t item_bytes, face_bytes, channel_bytes;
    int32_t row_bytes, column_bytes;
} sb_array;

typedef enum sb_array_kernel {
    SB_KERNEL_PACK,    // a picture to packed RGBA8
    SB_KERNEL_UPRIGHT, // a panorama to a cube, under yaw alone
    SB_KERNEL_TILTED,  // the same under any rotation
    SB_KERNEL_VIEW,    // a panorama to a flat view
    SB_KERNEL_UNWRAP,  // a cube to a panorama
    SB_KERNEL_COUNT,
} sb_array_kernel;

typedef struct sb_array_job {
    sb_array_kernel kernel;
    sb_array source, result;
    struct sb_cube_parameters sampling; // not for SB_KERNEL_PACK
} sb_array_job;

#ifdef __cplusplus
extern "C" {
#endif

// Computes one row of one of the result's items, on the CPU.
void sb_array_job_run_row(const sb_array_job *job, int item, int row);

#ifdef __cplusplus
}
#endif
