// The headers of KTX2 and DDS, as they lie in a file. Private to image/.
#pragma once

#include <assert.h>

#include "image/host_cube.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "both formats are little-endian");

#define SB_KTX2_IDENTIFIER "\xABKTX 20\xBB\r\n\x1A\n"

// KTX 2.0, "File Structure".
typedef struct sb_ktx2_header {
    uint8_t identifier[12];
    uint32_t vk_format, type_bytes, width, height, depth;
    uint32_t layer_count, face_count, level_count, supercompression;
    uint32_t descriptor_offset, descriptor_bytes, pairs_offset, pairs_bytes;
    uint64_t global_offset, global_bytes;
    struct sb_ktx2_level {
        uint64_t offset, bytes, uncompressed_bytes;
    } levels[SB_MAX_LEVEL_COUNT]; // the file has level_count of them
} sb_ktx2_header;

// Khronos Data Format Specification 1.3, "Basic Data Format Descriptor Block".
typedef struct sb_ktx2_descriptor {
    uint32_t total_bytes, vendor_and_type;
    uint16_t version, block_bytes;
    uint8_t model, primaries, transfer, flags;
    uint8_t block_dimensions[4], plane_bytes[8];
    struct sb_ktx2_sample {
        uint16_t bit_offset;
        uint8_t last_bit, channel, position[4];
        uint32_t lower, upper;
    } samples[4];
} sb_ktx2_descriptor;

enum {
    SB_KTX2_TRANSFER_LINEAR = 1,
    SB_KTX2_TRANSFER_SRGB = 2,
    SB_KTX2_PREMULTIPLIED = 1, // a flag
};

// The magic number, DDS_HEADER and DDS_HEADER_DXT10.
typedef struct sb_dds_header {
    char magic[4];
    uint32_t bytes, flags, height, width, row_bytes, depth, level_count, reserved[11];
    uint32_t format_bytes, format_flags;
    char four_cc[4];
    uint32_t bit_masks[5], caps, cube_caps, unused[3];
    uint32_t dxgi_format, dimension, resource_flags, array_size, alpha_mode;
} sb_dds_header;

enum {
    SB_DDPF_FOURCC = 0x4,
    SB_DDS_CUBEMAP_ALLFACES = 0xFE00,
    SB_DDS_RESOURCE_MISC_TEXTURECUBE = 0x4,
    SB_DDS_ALPHA_STRAIGHT = 1,
    SB_DDS_ALPHA_PREMULTIPLIED = 2,
    SB_DDS_ALPHA_OPAQUE = 3,
};
