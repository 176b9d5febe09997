#include "image/texture.h"

#include <stdlib.h>

#include "base/process.h"
#include "image/pixel.h"
#include "image/texture_headers.h"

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

static sb_ktx2_descriptor describe_pixels(const sb_image *stored)
{
    enum {
        MODEL_RGBSDA = 1,
        PRIMARIES_BT709 = 1,
    };
    enum {
        CHANNEL_ALPHA = 15,
        IS_LINEAR = 0x10,
        IS_SIGNED_FLOAT = 0xC0
    };
    const uint32_t float_one = 0x3F800000;
    const uint32_t float_minus_one = 0xBF800000;

    const size_t channel_bits = 2 * sb_pixel_bytes(stored->format);
    sb_ktx2_descriptor descriptor = {
        .total_bytes = sizeof descriptor,
        .version = 2,
        .block_bytes = sizeof descriptor - sizeof descriptor.total_bytes,
        .model = MODEL_RGBSDA,
        .primaries = PRIMARIES_BT709,
        .transfer = stored->linear ? SB_KTX2_TRANSFER_LINEAR : SB_KTX2_TRANSFER_SRGB,
        .flags = stored->alpha == SB_ALPHA_PREMULTIPLIED ? SB_KTX2_PREMULTIPLIED : 0,
        .plane_bytes = {(uint8_t)sb_pixel_bytes(stored->format)},
    };
    for (uint8_t c = 0; c < 4; c++) {
        const uint8_t qualifiers = stored->linear ? IS_SIGNED_FLOAT : c == 3 ? IS_LINEAR : 0;
        descriptor.samples[c] = (struct sb_ktx2_sample){
            .bit_offset = (uint16_t)(c * channel_bits),
            .last_bit = (uint8_t)(channel_bits - 1),
            .channel = qualifiers | (c == 3 ? CHANNEL_ALPHA : c),
            .lower = stored->linear ? float_minus_one : 0,
            .upper = stored->linear ? float_one : UINT8_MAX,
        };
    }
    return descriptor;
}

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
        (uint32_t)(offsetof(sb_ktx2_header, levels) + level_count * sizeof(struct sb_ktx2_level));
    const sb_ktx2_descriptor descriptor = describe_pixels(stored);
    sb_ktx2_header header = {
        .identifier = SB_KTX2_IDENTIFIER,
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
        header.levels[level] = (struct sb_ktx2_level){offset, bytes, bytes};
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

bool sb_dds_encode(const sb_texture *texture, sb_error *error)
{
    enum {
        DDSD_REQUIRED = 0x1007,
        DDSD_PITCH = 0x8,
        DDSD_MIPMAPCOUNT = 0x20000,
        DDSCAPS_COMPLEX = 0x8,
        DDSCAPS_TEXTURE = 0x1000,
        DDSCAPS_MIPMAP = 0x400000,
        DDS_DIMENSION_TEXTURE2D = 3,
    };
    static const uint32_t dxgi_formats[] = {
        [SB_PIXEL_RGBA8] = 29,   // DXGI_FORMAT_R8G8B8A8_UNORM_SRGB
        [SB_PIXEL_RGBA16F] = 10, // DXGI_FORMAT_R16G16B16A16_FLOAT
        [SB_PIXEL_RGBA32F] = 2,  // DXGI_FORMAT_R32G32B32A32_FLOAT
    };
    static const uint32_t alpha_modes[] = {[SB_ALPHA_STRAIGHT] = SB_DDS_ALPHA_STRAIGHT,
                                           [SB_ALPHA_PREMULTIPLIED] = SB_DDS_ALPHA_PREMULTIPLIED,
                                           [SB_ALPHA_OPAQUE] = SB_DDS_ALPHA_OPAQUE};

    const sb_image *stored = &texture->stored;
    const uint32_t level_count = texture->cube->level_count;
    const bool cube = !texture->cube->is_flat;
    const sb_dds_header header = {
        .magic = {'D', 'D', 'S', ' '},
        .bytes = offsetof(sb_dds_header, dxgi_format) - offsetof(sb_dds_header, bytes),
        .flags = DDSD_REQUIRED | DDSD_PITCH | DDSD_MIPMAPCOUNT,
        .height = stored->height,
        .width = stored->width,
        .row_bytes = stored->width * (uint32_t)sb_pixel_bytes(stored->format),
        .level_count = level_count,
        .format_bytes = offsetof(sb_dds_header, caps) - offsetof(sb_dds_header, format_bytes),
        .format_flags = SB_DDPF_FOURCC,
        .four_cc = {'D', 'X', '1', '0'},
        .caps =
            DDSCAPS_TEXTURE | (cube ? DDSCAPS_COMPLEX : 0) | (level_count > 1 ? DDSCAPS_MIPMAP : 0),
        .cube_caps = cube ? SB_DDS_CUBEMAP_ALLFACES : 0,
        .dxgi_format = dxgi_formats[stored->format],
        .dimension = DDS_DIMENSION_TEXTURE2D,
        .resource_flags = cube ? SB_DDS_RESOURCE_MISC_TEXTURECUBE : 0,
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
