// The shared mathematics, on strided arrays in place of textures. kernels.cu compiles this for the
// GPU and kernels_host.cpp for the CPU. Each defines half_to_float and float_to_half first.

// Every field but the pointers is a constant in each kernel, so the branches on them fold away.
struct sb_images {
    const sb_array_job *job;
    const char *source; // at this thread's item and first channel
    char *result;
    sb_element element;
    int lanes; // the most channels that this thread computes
    bool from_cube;
};

SB_FUNCTION float load_element(sb_element element, const char *at)
{
    return element == SB_ELEMENT_BYTE   ? float(*reinterpret_cast<const uint8_t *>(at))
           : element == SB_ELEMENT_HALF ? half_to_float(*reinterpret_cast<const uint16_t *>(at))
                                        : *reinterpret_cast<const float *>(at);
}

// A blend of bytes lies within their range.
SB_FUNCTION void store_element(sb_element element, char *at, float value)
{
    if (element == SB_ELEMENT_BYTE)
        *reinterpret_cast<uint8_t *>(at) = uint8_t(value + 0.5f);
    else if (element == SB_ELEMENT_HALF)
        *reinterpret_cast<uint16_t *>(at) = float_to_half(value);
    else
        *reinterpret_cast<float *>(at) = value;
}

SB_FUNCTION int64_t offset_of(const sb_array &array, int face, int x, int y)
{
    return face * array.face_bytes + int64_t(y) * array.row_bytes + int64_t(x) * array.column_bytes;
}

SB_FUNCTION bool has_lane(sb_images images, int lane)
{
    return lane == 0 || (lane < images.lanes && lane < images.job->source.channels);
}

SB_FUNCTION vec4 load(sb_images images, int face, int x, int y)
{
    const sb_array &source = images.job->source;
    const char *at = images.source + offset_of(source, face, x, y);
    const auto lane = [&](int n) {
        return has_lane(images, n) ? load_element(images.element, at + n * source.channel_bytes)
                                   : 0.0f;
    };
    return vec4(lane(0), lane(1), lane(2), lane(3));
}

SB_FUNCTION void store(sb_images images, int face, int i, int j, vec4 color)
{
    const sb_array &result = images.job->result;
    char *at = images.result + offset_of(result, face, i, j);
    const auto lane = [&](int n, float value) {
        if (has_lane(images, n))
            store_element(images.element, at + n * result.channel_bytes, value);
    };
    lane(0, color.x), lane(1, color.y), lane(2, color.z), lane(3, color.w);
}

SB_FUNCTION vec4 blend(vec4 a, vec4 b, float share)
{
    return fma(b + a * -1.0f, vec4(share), a);
}

// Does a texture unit's work, with weights of full precision. A panorama is blended, and wraps in
// u. A cube gives its nearest texel, as if its faces lay in two rows of three.
SB_FUNCTION vec4 fetch(sb_images images, vec2 uv)
{
    const int width = images.job->source.width, height = images.job->source.height;
    if (images.from_cube) {
        const int x = int(uv.x * float(3 * width)), y = int(uv.y * float(2 * height));
        const int column = (x >= width) + (x >= 2 * width), row = y >= height;
        return load(images, 3 * row + column, x - column * width, y - row * height);
    }
    const float x = fma(uv.x - floor(uv.x), float(width), -0.5f), x0 = floor(x);
    const float y = min(max(fma(uv.y, float(height), -0.5f), 0.0f), float(height - 1));
    const int left = x0 < 0.0f ? width - 1 : int(x0), right = left + 1 < width ? left + 1 : 0;
    const int top = int(y), bottom = top + 1 < height ? top + 1 : top;
    return blend(blend(load(images, 0, left, top), load(images, 0, right, top), x - x0),
                 blend(load(images, 0, left, bottom), load(images, 0, right, bottom), x - x0),
                 y - floor(y));
}

#include "shaders/cube_math.h"

#include "shaders/cube_filters.h"
#include "shaders/cube_six.h"

// Floats run from 0 to 1, and NaN is black.
SB_FUNCTION void pack(sb_images images, int i, int j)
{
    const auto code = [&](float value) {
        return images.element == SB_ELEMENT_BYTE
                   ? uint32_t(value)
                   : uint32_t(fma(value > 0.0f ? min(value, 1.0f) : 0.0f, 255.0f, 0.5f));
    };
    const vec4 c = load(images, 0, i, j);
    const uint32_t rgb =
        has_lane(images, 1) ? code(c.x) | code(c.y) << 8 | code(c.z) << 16 : code(c.x) * 0x010101u;
    char *at = images.result + offset_of(images.job->result, 0, i, j);
    *reinterpret_cast<uint32_t *>(at) = rgb | 0xFF000000u;
}

// Unlike fill_general, this keeps any range of values, and takes no channel for alpha.
SB_FUNCTION void fill_picture(sb_images images, sb_cube_parameters p, int i, int j)
{
    p.flags = images.from_cube ? SB_FLAG_FROM_CUBE | SB_FLAG_BY_HAND | SB_FLAG_TO_SPHERE : 0;
    const float s = face_coordinate(p, i), t = float(2 * j + 1 - p.height) * p.inverse_height;
    store(images, 0, i, j, bilinear(images, p, place_in_source(p, source_direction(p, 4, s, t))));
}

// Computes pixel (i, j) of the result, or that texel of all six faces.
template <sb_array_kernel kernel, sb_element element, int lanes>
SB_FUNCTION void compute(const sb_array_job &job, int item, int first_channel, int i, int j)
{
    const auto start = [&](const sb_array &array) {
        return array.data + item * array.item_bytes + first_channel * array.channel_bytes;
    };
    const sb_images images = {&job,  start(job.source),         start(job.result), element,
                              lanes, kernel == SB_KERNEL_UNWRAP};
    if constexpr (kernel == SB_KERNEL_PACK)
        pack(images, i, j);
    else if constexpr (kernel == SB_KERNEL_UPRIGHT)
        fill_upright(images, job.sampling, i, j);
    else if constexpr (kernel == SB_KERNEL_TILTED)
        fill_tilted(images, job.sampling, i, j);
    else
        fill_picture(images, job.sampling, i, j);
}
