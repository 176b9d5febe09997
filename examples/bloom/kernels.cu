#include <cuda_fp16.h>

#include "examples/bloom/kernels.h"

static __device__ float &at(bloom_planes planes, int channel, int x, int y)
{
    return planes.values[(size_t(channel) * planes.height + y) * planes.width + x];
}

static __global__ void split(bloom_image image, bloom_planes planes)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= planes.width || y >= planes.height)
        return;
    float4 light = {};
    if (x < image.width && y < image.height)
        light = tex2D<float4>(image.texture, (x + 0.5f) / image.width, (y + 0.5f) / image.height);
    at(planes, 0, x, y) = light.x;
    at(planes, 1, x, y) = light.y;
    at(planes, 2, x, y) = light.z;
}

static __global__ void multiply(cufftComplex *spectrum, const cufftComplex *glare, int count,
                                float area)
{
    const int frequency = blockIdx.x * blockDim.x + threadIdx.x, channel = blockIdx.y;
    if (frequency >= count)
        return;
    // Frequency 0 is the glare's sum, and cuFFT's two transforms together multiply by the area.
    const float scale = 1 / (glare[channel * count].x * area);
    const int i = channel * count + frequency;
    spectrum[i] = cuCmulf(spectrum[i], {glare[i].x * scale, glare[i].y * scale});
}

static __global__ void merge(bloom_planes planes, int offset, bloom_image image)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= image.width || y >= image.height)
        return;
    // The transforms' rounding can leave the dark a little below zero.
    const auto to_half = [](float light) {
        return __half_as_ushort(__float2half(fminf(fmaxf(light, 0), 65504)));
    };
    const auto channel = [&](int c) { return to_half(at(planes, c, x + offset, y + offset)); };
    const ushort4 texel = {channel(0), channel(1), channel(2), to_half(1)};
    surf2Dwrite(texel, image.surface, x * sizeof texel, y);
}

static const dim3 tile(32, 8);

static dim3 tiles_for(int width, int height)
{
    return dim3((width + tile.x - 1) / tile.x, (height + tile.y - 1) / tile.y);
}

cudaError_t bloom_split(cudaStream_t stream, bloom_image image, bloom_planes planes)
{
    split<<<tiles_for(planes.width, planes.height), tile, 0, stream>>>(image, planes);
    return cudaGetLastError();
}

cudaError_t bloom_multiply(cudaStream_t stream, cufftComplex *spectrum, const cufftComplex *glare,
                           bloom_planes planes)
{
    const int count = bloom_frequency_count(planes), threads = 256;
    const dim3 blocks((count + threads - 1) / threads, BLOOM_CHANNELS);
    const float area = float(planes.width) * planes.height;
    multiply<<<blocks, threads, 0, stream>>>(spectrum, glare, count, area);
    return cudaGetLastError();
}

cudaError_t bloom_merge(cudaStream_t stream, bloom_planes planes, int offset, bloom_image image)
{
    merge<<<tiles_for(image.width, image.height), tile, 0, stream>>>(planes, offset, image);
    return cudaGetLastError();
}
