// Reads uncompressed cubes from KTX2 and DDS.
#include <half.h>
#include <math.h>
#include <string.h>

#include "base/process.h"
#include "image/decoding.h"
#include "image/pixel.h"
#include "image/texture.h"
#include "image/texture_headers.h"

typedef enum packing {
    IN_ORDER,
    BLUE_FIRST,
    R11_G11_B10, // small floats with no sign
    RGB9_E5,     // three fractions and one exponent
} packing;

typedef struct texel_kind {
    uint32_t vk_format, dxgi_format; // 0 where there is none
    sb_pixel_format format;          // that it is read into
    uint32_t bytes;
    bool has_alpha;
    packing packing;
} texel_kind;

static const texel_kind kinds[] = {
    {43, 29, SB_PIXEL_RGBA8, 4, true}, // R8G8B8A8_SRGB
    {37, 28, SB_PIXEL_RGBA8, 4, true}, // R8G8B8A8_UNORM
    {50, 91, SB_PIXEL_RGBA8, 4, true, BLUE_FIRST},
    {44, 87, SB_PIXEL_RGBA8, 4, true, BLUE_FIRST},
    {0, 93, SB_PIXEL_RGBA8, 4, false, BLUE_FIRST},
    {0, 88, SB_PIXEL_RGBA8, 4, false, BLUE_FIRST},
    {29, 0, SB_PIXEL_RGBA8, 3},
    {23, 0, SB_PIXEL_RGBA8, 3},
    {91, 11, SB_PIXEL_RGBA16, 8, true},
    {97, 10, SB_PIXEL_RGBA16F, 8, true},
    {90, 0, SB_PIXEL_RGBA16F, 6},
    {109, 2, SB_PIXEL_RGBA32F, 16, true},
    {106, 6, SB_PIXEL_RGBA32F, 12},
    {122, 26, SB_PIXEL_RGBA16F, 4, false, R11_G11_B10},
    {123, 67, SB_PIXEL_RGBA16F, 4, false, RGB9_E5},
};

// What a header says.
typedef struct contents {
    texel_kind kind;
    uint32_t size, level_count;
    sb_alpha alpha;
    bool linear_codes; // whole numbers that hold linear light
    struct {
        uint64_t offset, face_stride;
    } levels[SB_MAX_LEVEL_COUNT];
} contents;

static const texel_kind *find_kind(uint32_t number, bool dxgi)
{
    for (size_t i = 0; number && i < SB_COUNT(kinds); i++)
        if ((dxgi ? kinds[i].dxgi_format : kinds[i].vk_format) == number)
            return &kinds[i];
    return NULL;
}

static bool copy_from(sb_blob file, uint64_t offset, void *target, size_t bytes, sb_error *error)
{
    if (offset > file.size || bytes > file.size - offset)
        return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
    memcpy(target, (const char *)file.data + offset, bytes);
    return true;
}

static uint64_t face_bytes(const contents *c, uint32_t level)
{
    const uint64_t size = c->size >> level;
    return size * size * c->kind.bytes;
}

static bool set_size(contents *c, uint32_t width, uint32_t height, uint32_t level_count,
                     sb_error *error)
{
    if (width != height || width == 0)
        return sb_fail(error, SB_ERROR_BAD_DATA, "its faces are %ux%u", width, height);
    if (width > SB_MAX_FACE_SIZE)
        return sb_fail(error, SB_ERROR_LIMIT, "its faces of %u are past the limit of %d", width,
                       SB_MAX_FACE_SIZE);
    if (level_count > SB_MAX_LEVEL_COUNT || (level_count > 1 && width >> (level_count - 1) == 0))
        return sb_fail(error, SB_ERROR_BAD_DATA, "faces of %u cannot have %u levels", width,
                       level_count);
    c->size = width;
    c->level_count = SB_MAX(level_count, 1);
    return true;
}

static bool refuse(const char *what, sb_error *error)
{
    return sb_fail(error, SB_ERROR_UNSUPPORTED, "it is %s, and only one uncompressed cube is read",
                   what);
}

static bool parse_ktx2(sb_blob file, contents *c, sb_error *error)
{
    const size_t index_offset = offsetof(sb_ktx2_header, levels);
    sb_ktx2_header header;
    if (!copy_from(file, 0, &header, index_offset, error))
        return false;
    if (header.face_count != SB_FACE_COUNT || header.layer_count > 1)
        return refuse(header.layer_count > 1 ? "an array" : "a texture with no faces", error);
    if (header.supercompression)
        return refuse("supercompressed", error);
    const texel_kind *kind = find_kind(header.vk_format, false);
    if (!kind && (header.vk_format == 0 || (header.vk_format >= 131 && header.vk_format <= 184)))
        return refuse("compressed in blocks", error);
    if (!kind)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "its VkFormat, %u, is not one that is read",
                       header.vk_format);
    c->kind = *kind;
    sb_ktx2_descriptor descriptor;
    if (!set_size(c, header.width, header.height, header.level_count, error) ||
        !copy_from(file, index_offset, header.levels, c->level_count * sizeof header.levels[0],
                   error) ||
        !copy_from(file, header.descriptor_offset, &descriptor,
                   offsetof(sb_ktx2_descriptor, samples), error))
        return false;
    c->alpha =
        descriptor.flags & SB_KTX2_PREMULTIPLIED ? SB_ALPHA_PREMULTIPLIED : SB_ALPHA_STRAIGHT;
    c->linear_codes =
        kind->format <= SB_PIXEL_RGBA16 && descriptor.transfer == SB_KTX2_TRANSFER_LINEAR;
    for (uint32_t level = 0; level < c->level_count; level++) {
        c->levels[level].offset = header.levels[level].offset;
        c->levels[level].face_stride = face_bytes(c, level);
        if (header.levels[level].bytes != SB_FACE_COUNT * face_bytes(c, level))
            return sb_fail(error, SB_ERROR_BAD_DATA, "level %u has the wrong length", level);
    }
    return true;
}

// A header from before D3D10 names its format by bit masks, or by a D3DFORMAT.
static bool find_old_dds_kind(const sb_dds_header *header, texel_kind *kind, sb_error *error)
{
    enum {
        DDPF_ALPHAPIXELS = 0x1,
        DDPF_RGB = 0x40
    };
    const uint32_t bits = header->bit_masks[0], red = header->bit_masks[1];
    if (header->format_flags & DDPF_RGB && (bits == 24 || bits == 32) &&
        header->bit_masks[2] == 0xFF00 && (red == 0xFF || red == 0xFF0000)) {
        *kind = (texel_kind){.format = SB_PIXEL_RGBA8,
                             .bytes = bits / 8,
                             .has_alpha = bits == 32 && header->format_flags & DDPF_ALPHAPIXELS,
                             .packing = red == 0xFF ? IN_ORDER : BLUE_FIRST};
        return true;
    }
    uint32_t code = 0;
    if (header->format_flags & SB_DDPF_FOURCC)
        memcpy(&code, header->four_cc, sizeof code);
    const texel_kind *found = find_kind(code == 36    ? 11
                                        : code == 113 ? 10
                                        : code == 116 ? 2
                                                      : 0,
                                        true);
    if (!found && code > UINT8_MAX) // letters, such as DXT1
        return refuse("compressed in blocks", error);
    if (!found)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "its pixel format is not one that is read");
    *kind = *found;
    return true;
}

static bool parse_dx10(sb_blob file, sb_dds_header *header, texel_kind *kind, sb_error *error)
{
    if (!copy_from(file, 0, header, sizeof *header, error))
        return false;
    const uint32_t number = header->dxgi_format;
    const texel_kind *found = find_kind(number, true);
    if (header->array_size > 1)
        return refuse("an array", error);
    if ((number >= 70 && number <= 84) || (number >= 94 && number <= 99))
        return refuse("compressed in blocks", error);
    if (!found)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "its DXGI_FORMAT, %u, is not one that is read",
                       number);
    *kind = *found;
    kind->has_alpha &= (header->alpha_mode & 7) != SB_DDS_ALPHA_OPAQUE;
    return true;
}

// Whole numbers are sRGB values here, whatever the format is called, as they are in most files.
static bool parse_dds(sb_blob file, contents *c, sb_error *error)
{
    const size_t old_bytes = offsetof(sb_dds_header, dxgi_format);
    sb_dds_header header = {0};
    if (!copy_from(file, 0, &header, old_bytes, error))
        return false;
    const bool dx10 =
        header.format_flags & SB_DDPF_FOURCC && memcmp(header.four_cc, "DX10", 4) == 0;
    if (!(dx10 ? parse_dx10(file, &header, &c->kind, error)
               : find_old_dds_kind(&header, &c->kind, error)))
        return false;
    if (!(header.resource_flags & SB_DDS_RESOURCE_MISC_TEXTURECUBE) &&
        (header.cube_caps & SB_DDS_CUBEMAP_ALLFACES) != SB_DDS_CUBEMAP_ALLFACES)
        return refuse("a texture without six faces", error);
    if (!set_size(c, header.width, header.height, header.level_count, error))
        return false;

    const uint32_t mode = header.alpha_mode & 7;
    c->alpha = mode == SB_DDS_ALPHA_STRAIGHT ||
                       (mode != SB_DDS_ALPHA_PREMULTIPLIED && c->kind.format <= SB_PIXEL_RGBA16)
                   ? SB_ALPHA_STRAIGHT
                   : SB_ALPHA_PREMULTIPLIED;
    uint64_t chain_bytes = 0;
    for (uint32_t level = 0; level < c->level_count; level++) {
        c->levels[level].offset = (dx10 ? sizeof header : old_bytes) + chain_bytes;
        chain_bytes += face_bytes(c, level);
    }
    for (uint32_t level = 0; level < c->level_count; level++)
        c->levels[level].face_stride = chain_bytes;
    return true;
}

static bool begins_with(sb_blob file, const char *magic)
{
    return file.size >= strlen(magic) && memcmp(file.data, magic, strlen(magic)) == 0;
}

bool sb_texture_is_recognised(sb_blob file)
{
    return begins_with(file, SB_KTX2_IDENTIFIER) || begins_with(file, "DDS |");
}

static bool parse(sb_blob file, contents *c, sb_host_cube *cube, sb_error *error)
{
    *c = (contents){0};
    if (!(begins_with(file, "DDS ") ? parse_dds(file, c, error) : parse_ktx2(file, c, error)))
        return false;
    for (uint32_t level = 0; level < c->level_count; level++) {
        const uint64_t offset = c->levels[level].offset;
        const uint64_t bytes =
            (SB_FACE_COUNT - 1) * c->levels[level].face_stride + face_bytes(c, level);
        if (offset > file.size || bytes > file.size - offset)
            return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
    }
    // Linear codes become sRGB values, which need more bits to tell them all apart.
    *cube = (sb_host_cube){
        .face = {c->size, c->size, c->linear_codes ? SB_PIXEL_RGBA16 : c->kind.format,
                 c->kind.has_alpha ? c->alpha : SB_ALPHA_OPAQUE, c->kind.format > SB_PIXEL_RGBA16},
        .level_count = c->level_count,
    };
    return true;
}

bool sb_texture_inspect(sb_blob file, sb_host_cube *cube, sb_error *error)
{
    contents c;
    return parse(file, &c, cube, error);
}

// Every value of either packing is a half too.
static void unpack_small_floats(packing how, const char *source, char *target)
{
    uint32_t bits;
    memcpy(&bits, source, sizeof bits);
    uint16_t halves[3] = {(uint16_t)((bits & 0x7FF) << 4), (uint16_t)((bits >> 11 & 0x7FF) << 4),
                          (uint16_t)(bits >> 22 << 5)};
    for (int c = 0; how == RGB9_E5 && c < 3; c++)
        halves[c] =
            imath_float_to_half(ldexpf((float)(bits >> 9 * c & 0x1FF), (int)(bits >> 27) - 24));
    memcpy(target, halves, sizeof halves);
}

static void unpack(const texel_kind *kind, const char *source, size_t count, char *target)
{
    static const uint32_t ones[] = {[SB_PIXEL_RGBA8] = UINT8_MAX,
                                    [SB_PIXEL_RGBA16] = UINT16_MAX,
                                    [SB_PIXEL_RGBA16F] = 0x3C00,
                                    [SB_PIXEL_RGBA32F] = 0x3F800000};
    const size_t bytes = sb_pixel_bytes(kind->format), channel_bytes = bytes / 4;
    if (kind->has_alpha && kind->packing == IN_ORDER) {
        memcpy(target, source, count * bytes);
        return;
    }
    for (size_t i = 0; i < count; i++, source += kind->bytes, target += bytes) {
        if (kind->packing == R11_G11_B10 || kind->packing == RGB9_E5)
            unpack_small_floats(kind->packing, source, target);
        else
            memcpy(target, source, kind->bytes);
        if (kind->packing == BLUE_FIRST) {
            target[0] = source[2];
            target[2] = source[0];
        }
        if (!kind->has_alpha)
            memcpy(target + 3 * channel_bytes, &ones[kind->format], channel_bytes);
    }
}

static void read_face(const contents *c, const char *source, const sb_image *face)
{
    const size_t count = (size_t)face->width * face->height;
    if (!c->linear_codes) {
        unpack(&c->kind, source, count, face->pixels);
        return;
    }
    const sb_image light = {.format = c->kind.format, .alpha = face->alpha, .linear = true};
    for (size_t i = 0; i < count; i++) {
        uint16_t codes[4];
        float loaded[1][4];
        unpack(&c->kind, source + i * c->kind.bytes, 1, (char *)codes);
        sb_pixels_load(&light, codes, 1, loaded);
        sb_pixels_store(face, loaded, 1, (char *)face->pixels + i * sizeof codes);
    }
}

bool sb_texture_decode(sb_blob file, const sb_host_cube *cube, sb_error *error)
{
    contents c;
    sb_host_cube found;
    if (!parse(file, &c, &found, error))
        return false;
    if (found.face.width != cube->face.width || found.face.format != cube->face.format ||
        found.level_count != cube->level_count)
        return sb_fail(error, SB_ERROR_BAD_DATA, "the file changed while it was being read");
    for (uint32_t level = 0; level < c.level_count; level++) {
        for (uint32_t index = 0; index < SB_FACE_COUNT; index++) {
            const sb_image face = sb_host_cube_face(cube, level, index);
            const uint64_t offset = c.levels[level].offset + index * c.levels[level].face_stride;
            read_face(&c, (const char *)file.data + offset, &face);
            if (!sb_check_interrupt(error))
                return false;
        }
    }
    return true;
}
