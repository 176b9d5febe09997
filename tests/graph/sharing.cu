// The kernels of test_sharing.c.

extern "C" __global__ void scramble(unsigned *values, unsigned count)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] = values[i] * 3 + i;
}

struct level {
    unsigned size, texel_bytes, is_cube, first_word;
};

// Numbers the 32-bit words of a mip in the order in which a copy to a buffer packs them.
extern "C" __global__ void number_words(cudaSurfaceObject_t mip, level l)
{
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y, layer = blockIdx.z;
    if (x >= l.size || y >= l.size)
        return;
    const unsigned word = l.first_word + ((layer * l.size + y) * l.size + x) * l.texel_bytes / 4;
    const auto write = [&](auto texel) {
        if (l.is_cube)
            surf2DLayeredwrite(texel, mip, x * l.texel_bytes, y, layer);
        else
            surf2Dwrite(texel, mip, x * l.texel_bytes, y);
    };
    if (l.texel_bytes == 4)
        write(word);
    else
        write(make_uint2(word, word + 1));
}
