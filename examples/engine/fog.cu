// Fades each pixel into haze, by its distance.
extern "C" __global__ void fog(cudaSurfaceObject_t color, cudaTextureObject_t depth, int width,
                               int height)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    const float distance = 1 / tex2D<float>(depth, (x + 0.5f) / width, (y + 0.5f) / height);
    const float clear = expf(-distance * distance / 4000);
    const auto fade = [&](float near, float haze) { return rintf(haze + (near - haze) * clear); };
    const uchar4 c = surf2Dread<uchar4>(color, 4 * x, y);
    surf2Dwrite(make_uchar4(fade(c.x, 235), fade(c.y, 220), fade(c.z, 205), 255), color, 4 * x, y);
}

extern "C" bool launch_fog(cudaStream_t stream, cudaSurfaceObject_t color,
                           cudaTextureObject_t depth, int width, int height)
{
    const dim3 blocks((width + 15) / 16, (height + 15) / 16), threads(16, 16);
    fog<<<blocks, threads, 0, stream>>>(color, depth, width, height);
    return cudaGetLastError() == cudaSuccess;
}
