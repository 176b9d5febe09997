// The kernels for arrays in host memory. Their twin is kernels.cu.
#include <cmath>
#include <cstring>

#include "python/native/array.h"

// As much of CUDA as the kernels need. Within the namespace, these hide the C library's functions.
#define __device__
#define __forceinline__ inline __attribute__((always_inline))
namespace
{

struct float4 {
    float x, y, z, w;
};

// clang-format off
using std::abs, std::floor, std::ceil, std::sqrt, std::pow;
inline float min(float a, float b) { return a < b ? a : b; }
inline float max(float a, float b) { return a > b ? a : b; }
// A true one would be a call, on processors that this must also run on.
inline float fma(float a, float b, float c) { return a * b + c; }
inline float fmaf(float a, float b, float c) { return fma(a, b, c); }
inline float rsqrtf(float x) { return 1 / sqrt(x); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline void __syncthreads() {}
// clang-format on

template <typename To, typename From> To same_bits(From from)
{
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

// The two formats' exponents have biases 112 apart, and their fractions differ by 13 bits.
inline float half_to_float(uint16_t bits)
{
    const uint32_t magnitude = bits & 0x7FFFu, shifted = magnitude << 13;
    const float value = magnitude >= 0x7C00 ? same_bits<float>(shifted | 0x7F800000u)
                        : magnitude < 0x400 ? float(magnitude) * 0x1p-24f
                                            : same_bits<float>(shifted + (112u << 23));
    return bits & 0x8000 ? -value : value;
}

// Rounds to even.
inline uint16_t float_to_half(float value)
{
    const uint32_t bits = same_bits<uint32_t>(abs(value)), sign = std::signbit(value) ? 0x8000 : 0;
    if (!(abs(value) < 65520.0f))
        return uint16_t(sign | (std::isnan(value) ? 0x7E00 : 0x7C00));
    if (abs(value) < 0x1p-14f)
        return uint16_t(sign | uint32_t(std::lrint(abs(value) * 0x1p24f)));
    return uint16_t(sign | (bits - (112u << 23) + 0xFFF + (bits >> 13 & 1)) >> 13);
}

#include "cuda/glsl.cuh"

#include "python/native/kernels.cuh"

template <sb_array_kernel kernel, sb_element element>
void run_row(const sb_array_job *shared, int item, int row)
{
    const sb_array_job job = *shared; // which no store can alias
    for (int i = 0; i < job.result.width; i++)
        compute<kernel, element, kernel == SB_KERNEL_PACK ? 3 : 4>(job, item, 0, i, row);
}

using row_function = void (*)(const sb_array_job *, int, int);

template <sb_array_kernel kernel>
constexpr row_function by_element[SB_ELEMENT_COUNT] = {run_row<kernel, SB_ELEMENT_BYTE>,
                                                       run_row<kernel, SB_ELEMENT_HALF>,
                                                       run_row<kernel, SB_ELEMENT_FLOAT>};

} // namespace

void sb_array_job_run_row(const sb_array_job *job, int item, int row)
{
    static const row_function *const functions[SB_KERNEL_COUNT] = {
        by_element<SB_KERNEL_PACK>, by_element<SB_KERNEL_UPRIGHT>, by_element<SB_KERNEL_TILTED>,
        by_element<SB_KERNEL_VIEW>, by_element<SB_KERNEL_UNWRAP>};
    functions[job->kernel][job->source.element](job, item, row);
}
