// The kernels around cuFFT's transforms. Each function launches one into `stream`.
#pragma once

#include <cuda_runtime_api.h>
#include <cufft.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BLOOM_CHANNELS = 3
};

typedef struct bloom_image {
    int width, height;
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
} bloom_image;

// All of red, then of green, then of blue.
typedef struct bloom_planes {
    int width, height;
    float *values;
} bloom_planes;

// In one plane's spectrum. That of real values is symmetric, so cuFFT keeps half.
static inline int bloom_frequency_count(bloom_planes planes)
{
    return (planes.width / 2 + 1) * planes.height;
}

// Copies the image to the planes' top left corner, and zeroes the rest.
cudaError_t bloom_split(cudaStream_t stream, bloom_image image, bloom_planes planes);

// Multiplies `spectrum` by `glare`, and scales it so that the convolution keeps the total of light.
cudaError_t bloom_multiply(cudaStream_t stream, cufftComplex *spectrum, const cufftComplex *glare,
                           bloom_planes planes);

// Fills the image from the planes, starting `offset` pixels across and down.
cudaError_t bloom_merge(cudaStream_t stream, bloom_planes planes, int offset, bloom_image image);

#ifdef __cplusplus
}
#endif
