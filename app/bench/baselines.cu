// What the tuned kernels are measured against.

// Costs nothing, so whatever it adds to a frame is the hand-off.
extern "C" __global__ void empty(cudaSurfaceObject_t)
{
}

// The conversion as it is usually first written: RGB bytes in linear memory, a thread for each
// pixel of a 4x3 cross, the library's atan2f, and a bilinear blend by hand.
extern "C" __global__ void textbook(const unsigned char *panorama, unsigned char *cross, int width,
                                    int height, int size)
{
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int cell_x = column / size, cell_y = row / size;
    if (cell_x > 3 || cell_y > 2 || (cell_y != 1 && cell_x != 1))
        return;

    const float s = 2 * (column % size + 0.5f) / size - 1, t = 2 * (row % size + 0.5f) / size - 1;
    const float3 d = cell_y == 0   ? make_float3(s, 1, t)
                     : cell_y == 2 ? make_float3(s, -1, -t)
                     : cell_x == 0 ? make_float3(-1, -t, s)
                     : cell_x == 1 ? make_float3(s, -t, 1)
                     : cell_x == 2 ? make_float3(1, -t, -s)
                                   : make_float3(-s, -t, -1);
    const float pi = 3.14159265f;
    const float x = (0.5f + atan2f(d.x, d.z) / (2 * pi)) * width - 0.5f;
    const float y = (0.5f - atan2f(d.y, sqrtf(d.x * d.x + d.z * d.z)) / pi) * height - 0.5f;

    const int left = (int)floorf(x), top = (int)floorf(y);
    const float across = x - left, down = y - top;
    const size_t x0 = (left + width) % width, x1 = (left + 1) % width;
    const size_t y0 = max(top, 0), y1 = min(top + 1, height - 1);
    for (int c = 0; c < 3; c++) {
        const float upper = panorama[3 * (y0 * width + x0) + c] * (1 - across) +
                            panorama[3 * (y0 * width + x1) + c] * across;
        const float lower = panorama[3 * (y1 * width + x0) + c] * (1 - across) +
                            panorama[3 * (y1 * width + x1) + c] * across;
        cross[3 * ((size_t)row * 4 * size + column) + c] =
            (unsigned char)(upper * (1 - down) + lower * down + 0.5f);
    }
}
