#include "image/texture.h"

#include <assert.h>
#include <stdlib.h>

#include "base/process.h"
#include "image/pixel.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "both formats are little-endian");

static uint32_t face_count(const sb_texture *texture)
{
    return texture->cube->is_flat ? 1 : SB_FACE_COUNT;
}

static bool write_face(const sb_texture *texture, uint32_t level, uint32_t index, sb_error *error)
{
    const sb_image face = sb_host_cube_face(texture->cube, level, index);
    const size_t pixel_bytes = sb_pixel_bytes(texture->stored.format);
    void *row = sb_allocate(face.width, pixel_bytes, error);
    if (!row)
        return false;
    for (uint32_t y = 0; y < face.height; y++) {
        sb_pixels_expose(&face, sb_image_row(&face, y), face.width, texture->gain, &texture->stored,
                         row);
        fwrite(row, pixel_bytes, face.width, texture->stream);
    }
    free(row);
    return sb_check_interrupt(error);
}

// Khronos Data Format Specification 1.3, "Basic Data Format Descriptor Block".
typedef struct ktx2_descriptor {
    uint32_t total_bytes, vendor_and_type;
    uint16_t version, block_bytes;
    uint8_t model, primaries, transfer, flags;
    uint8_t block_dimensions[4], plane_bytes[8];
    struct ktx2_sample {
        uint16_t bit_offset;
        uint8_t last_bit, channel, position[4];
        uint32_t lower, upper;
    } samples[4];
} ktx2_descriptor;

static ktx2_descriptor describe_pixels(const sb_image *stored)
{
    enum {
        MODEL_RGBSDA = 1,
        PRIMARIES_BT709 = 1,
        TRANSFER_LINEAR = 1,
        TRANSFER_SRGB = 2
    };
    enum {
        CHANNEL_ALPHA = 15,
        IS_LINEAR = 0x10,
        IS_SIGNED_FLOAT = 0xC0
    };
    const uint32_t float_one = 0x3F800000;
    const uint32_t float_minus_one = 0xBF800000;

    const size_t channel_bits = 2 * sb_pixel_bytes(stored->format);
    ktx2_descriptor descriptor = {
        .total_bytes = sizeof descriptor,
        .version = 2,
        .block_bytes = sizeof descriptor - sizeof descriptor.total_bytes,
        .model = MODEL_RGBSDA,
        .primaries = PRIMARIES_BT709,
        .transfer = stored->linear ? TRANSFER_LINEAR : TRANSFER_SRGB,
        .flags = stored->alpha == SB_ALPHA_PREMULTIPLIED,
        .plane_bytes = {(uint8_t)sb_pixel_bytes(stored->format)},
    };
    for (uint8_t c = 0; c < 4; c++) {
        const uint8_t qualifiers = stored->linear ? IS_SIGNED_FLOAT : c == 3 ? IS_LINEAR : 0;
        descriptor.samples[c] = (struct ktx2_sample){
            .bit_offset = (uint16_t)(c * channel_bits),
            .last_bit = (uint8_t)(channel_bits - 1),
            .channel = qualifiers | (c == 3 ? CHANNEL_ALPHA : c),
            .lower = stored->linear ? float_minus_one : 0,
            .upper = stored->linear ? float_one : UINT8_MAX,
        };
    }
    return descriptor;
}

// KTX 2.0, "File Structure".
typedef struct ktx2_header {
    uint8_t identifier[12];
    uint32_t vk_format, type_bytes, width, height, depth;
    uint32_t layer_count, face_count, level_count, supercompression;
    uint32_t descriptor_offset, descriptor_bytes, pairs_offset, pairs_bytes;
    uint64_t global_offset, global_bytes;
    struct ktx2_level {
        uint64_t offset, bytes, uncompressed_bytes;
    } levels[SB_MAX_LEVEL_COUNT]; // the file has level_count of them
} ktx2_header;

bool sb_ktx2_encode(const sb_texture *texture, sb_error *error)
{
    static const uint32_t vk_formats[] = {
        [SB_PIXEL_RGBA8] = 43,    // VK_FORMAT_R8G8B8A8_SRGB
        [SB_PIXEL_RGBA16F] = 97,  // VK_FORMAT_R16G16B16A16_SFLOAT
        [SB_PIXEL_RGBA32F] = 109, // VK_FORMAT_R32G32B32A32_SFLOAT
    };
    static const struct {
        uint32_t bytes;
        char key_and_value[20];
    } writer = {20, "KTXwriter\0Skybridge"};
    static const char padding[16];

    const sb_image *stored = &texture->stored;
    const uint32_t pixel_bytes = (uint32_t)sb_pixel_bytes(stored->format);
    const uint32_t level_count = texture->cube->level_count;
    const uint32_t header_bytes =
        (uint32_t)(offsetof(ktx2_header, levels) + level_count * sizeof(struct ktx2_level));
    const ktx2_descriptor descriptor = describe_pixels(stored);
    ktx2_header header = {
        .identifier = {0xAB, 'K', 'T', 'X', ' ', '2', '0', 0xBB, '\r', '\n', 0x1A, '\n'},
        .vk_format = vk_formats[stored->format],
        .type_bytes = pixel_bytes / 4,
        .width = stored->width,
        .height = stored->height,
        .face_count = face_count(texture),
        .level_count = level_count,
        .descriptor_offset = header_bytes,
        .descriptor_bytes = sizeof descriptor,
        .pairs_offset = header_bytes + (uint32_t)sizeof descriptor,
        .pairs_bytes = sizeof writer,
    };

    // Levels go from the smallest to the largest, each aligned to the size of a pixel.
    const uint32_t end = header.pairs_offset + header.pairs_bytes;
    const uint32_t padding_bytes = (pixel_bytes - end % pixel_bytes) % pixel_bytes;
    uint64_t offset = end + padding_bytes;
    for (uint32_t level = level_count; level-- > 0;) {
        const uint64_t size = sb_host_cube_face(texture->cube, level, 0).width;
        const uint64_t bytes = size * size * face_count(texture) * pixel_bytes;
        header.levels[level] = (struct ktx2_level){offset, bytes, bytes};
        offset += bytes;
    }
    fwrite(&header, header_bytes, 1, texture->stream);
    fwrite(&descriptor, sizeof descriptor, 1, texture->stream);
    fwrite(&writer, sizeof writer, 1, texture->stream);
    fwrite(padding, 1, padding_bytes, texture->stream);
    for (uint32_t level = level_count; level-- > 0;)
        for (uint32_t face = 0; face < face_count(texture); face++)
            if (!write_face(texture, level, face, error))
                return false;
    return true;
}

// The magic number, DDS_HEADER and DDS_HEADER_DXT10.
typedef struct dds_header {
    char magic[4];
    uint32_t bytes, flags, height, width, row_bytes, depth, level_count, reserved[11];
    uint32_t format_bytes, format_flags;
    char four_cc[4];
    uint32_t bit_masks[5], caps, cube_caps, unused[3];
    uint32_t dxgi_format, dimension, resource_flags, array_size, alpha_mode;
} dds_header;

bool sb_dds_encode(const sb_texture *texture, sb_error *error)
{
    enum {
        DDSD_REQUIRED = 0x1007,
        DDSD_PITCH = 0x8,
        DDSD_MIPMAPCOUNT = 0x20000,
        DDPF_FOURCC = 0x4,
        DDSCAPS_COMPLEX = 0x8,
        DDSCAPS_TEXTURE = 0x1000,
        DDSCAPS_MIPMAP = 0x400000,
        DDS_CUBEMAP_ALLFACES = 0xFE00,
        DDS_DIMENSION_TEXTURE2D = 3,
        DDS_RESOURCE_MISC_TEXTURECUBE = 0x4,
    };
    static const uint32_t dxgi_formats[] = {
        [SB_PIXEL_RGBA8] = 29,   // DXGI_FORMAT_R8G8B8A8_UNORM_SRGB
        [SB_PIXEL_RGBA16F] = 10, // DXGI_FORMAT_R16G16B16A16_FLOAT
        [SB_PIXEL_RGBA32F] = 2,  // DXGI_FORMAT_R32G32B32A32_FLOAT
    };
    static const uint32_t alpha_modes[] = {
        [SB_ALPHA_STRAIGHT] = 1, [SB_ALPHA_PREMULTIPLIED] = 2, [SB_ALPHA_OPAQUE] = 3};

    const sb_image *stored = &texture->stored;
    const uint32_t level_count = texture->cube->level_count;
    const bool cube = !texture->cube->is_flat;
    const dds_header header = {
        .magic = {'D', 'D', 'S', ' '},
        .bytes = offsetof(dds_header, dxgi_format) - offsetof(dds_header, bytes),
        .flags = DDSD_REQUIRED | DDSD_PITCH | DDSD_MIPMAPCOUNT,
        .height = stored->height,
        .width = stored->width,
        .row_bytes = stored->width * (uint32_t)sb_pixel_bytes(stored->format),
        .level_count = level_count,
        .format_bytes = offsetof(dds_header, caps) - offsetof(dds_header, format_bytes),
        .format_flags = DDPF_FOURCC,
        .four_cc = {'D', 'X', '1', '0'},
        .caps =
            DDSCAPS_TEXTURE | (cube ? DDSCAPS_COMPLEX : 0) | (level_count > 1 ? DDSCAPS_MIPMAP : 0),
        .cube_caps = cube ? DDS_CUBEMAP_ALLFACES : 0,
        .dxgi_format = dxgi_formats[stored->format],
        .dimension = DDS_DIMENSION_TEXTURE2D,
        .resource_flags = cube ? DDS_RESOURCE_MISC_TEXTURECUBE : 0,
        .array_size = 1,
        .alpha_mode = alpha_modes[stored->alpha],
    };
    fwrite(&header, sizeof header, 1, texture->stream);
    for (uint32_t face = 0; face < face_count(texture); face++)
        for (uint32_t level = 0; level < level_count; level++)
            if (!write_face(texture, level, face, error))
                return false;
    return true;
}
