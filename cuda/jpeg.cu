// What nvJPEG leaves undone: checking a scan before it is believed, and laying out a result.
#include "cuda/jpeg_parameters.h"

// A row of blocks for each file.
extern "C" __global__ void guess_scans(sb_scan_list list)
{
    const sb_scan *scan = list.scans[blockIdx.y];
    const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < scan->chunk_count)
        scan_guess(scan, index);
}

// One block for each file.
extern "C" __global__ void settle_scans(sb_scan_list list)
{
    __shared__ unsigned long long sum;
    const sb_scan *scan = list.scans[blockIdx.y];
    if (threadIdx.x == 0)
        sum = 0;
    bool moved = true;
    for (int round = 0; moved && round < SB_SCAN_MAX_ROUNDS; round++) {
        moved = false;
        for (uint32_t index = threadIdx.x; index < scan->chunk_count; index += blockDim.x)
            moved |= scan_correct(scan, index);
        moved = __syncthreads_or(moved);
    }
    for (uint32_t index = threadIdx.x; index < scan->chunk_count; index += blockDim.x)
        atomicAdd(&sum, scan_tally(scan, index));
    __syncthreads();
    if (threadIdx.x == 0)
        *scan->is_whole = !moved && sum == scan->block_count;
}

template <bool is_cube>
static __device__ uchar4 pixel_at(cudaSurfaceObject_t image, const sb_pack_parameters &p,
                                  uint32_t x, uint32_t y)
{
    if (!is_cube)
        return surf2Dread<uchar4>(image, 4 * x, y);
    const uint32_t cell = p.cells[y / p.cell_height * p.columns + x / p.cell_width];
    if (cell == SB_JPEG_GAP)
        return make_uchar4(0, 0, 0, 0);
    x %= p.cell_width;
    y %= p.cell_height;
    if (cell >= SB_JPEG_UPSIDE_DOWN) {
        x = p.cell_width - 1 - x;
        y = p.cell_height - 1 - y;
    }
    return surf2DLayeredread<uchar4>(image, 4 * x, y, cell % SB_JPEG_UPSIDE_DOWN);
}

// JFIF's matrix. A thread makes one sample of each chroma, which is the mean of four pixels.
template <bool is_cube>
static __device__ void pack(cudaSurfaceObject_t image, const sb_pack_parameters &p)
{
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    const uint32_t j = blockIdx.y * blockDim.y + threadIdx.y;
    if (2 * i >= p.width || 2 * j >= p.height)
        return;
    float blue = 0, red = 0;
    for (int corner = 0; corner < 4; corner++) {
        const uint32_t x = min(2 * i + corner % 2, p.width - 1);
        const uint32_t y = min(2 * j + corner / 2, p.height - 1);
        const uchar4 c = pixel_at<is_cube>(image, p, x, y);
        const float luma = 0.299f * c.x + 0.587f * c.y + 0.114f * c.z;
        p.luma[(size_t)y * p.luma_row_bytes + x] = __float2uint_rn(luma);
        blue += c.z - luma;
        red += c.x - luma;
    }
    const size_t at = (size_t)j * p.chroma_row_bytes + i;
    p.cb[at] = min(__float2uint_rn(128 + blue * (0.25f / 1.772f)), 255U);
    p.cr[at] = min(__float2uint_rn(128 + red * (0.25f / 1.402f)), 255U);
}

extern "C" __global__ void pack_cube(cudaSurfaceObject_t cube,
                                     const __grid_constant__ sb_pack_parameters p)
{
    pack<true>(cube, p);
}

extern "C" __global__ void pack_picture(cudaSurfaceObject_t picture, sb_pack_parameters p)
{
    pack<false>(picture, p);
}
