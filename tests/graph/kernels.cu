// The kernels of test_kernels.c.

struct tint {
    float4 color;
    float scale;
};

// One handle comes first, so `t` lies 8 bytes after it ends.
extern "C" __global__ void store_tint(float *out, tint t)
{
    const float color[] = {t.color.x, t.color.y, t.color.z, t.color.w};
    out[threadIdx.x] = color[threadIdx.x % 4] * t.scale;
}

extern "C" __global__ void reverse_through_shared(float *out, unsigned word_count)
{
    extern __shared__ float words[];
    words[word_count - 1 - threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = words[word_count - blockDim.x + threadIdx.x];
}

extern "C" __global__ void number_volume(cudaSurfaceObject_t volume)
{
    const unsigned i = threadIdx.x;
    surf3Dwrite(float(i), volume, 4 * (i % 2), i / 2 % 2, i / 4);
}

extern "C" __global__ void number_rows(char *image, unsigned row_bytes)
{
    reinterpret_cast<float *>(image + threadIdx.x / 4 * row_bytes)[threadIdx.x % 4] = threadIdx.x;
}
