#include "cuda/texel.cuh"

struct settings {
    int width, height;
    float amount;
};

extern "C" __global__ void sharpen(cudaTextureObject_t scene, cudaSurfaceObject_t sharp, settings s)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= s.width || y >= s.height)
        return;
    const auto at = [&](int dx, int dy) -> vec4 {
        return tex2D<float4>(scene, (x + dx + 0.5f) / s.width, (y + dy + 0.5f) / s.height);
    };
    const vec4 around = at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1);
    const vec4 c = at(0, 0) * (1 + s.amount) + around * (-s.amount / 4);
    const auto limit = [](float light) { return fminf(fmaxf(light, 0), 65504); };
    surf2Dwrite(rgba16f::pack(vec4(limit(c.x), limit(c.y), limit(c.z), 1)), sharp, 8 * x, y);
}
