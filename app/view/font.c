#include "app/view/font.h"

#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>

#include <skybridge/base.h>

extern const sb_blob sb_font_file;

enum {
    ATLAS_SIZE = 640, // at a scale of 1
    GLYPH_COUNT = 95 + 224 + 240 + 24 + 4,
};

static const struct range {
    uint32_t first, count;
} ranges[] = {{' ', 95}, {0xA0, 224}, {0x370, 240}, {0x2010, 24}, {0x2190, 4}};

static const double em_sizes[SB_TEXT_SIZE_COUNT] = {13, 11.5, 18};

struct sb_font {
    double scale;
    stbtt_packedchar glyphs[SB_TEXT_SIZE_COUNT][GLYPH_COUNT];
};

static bool pack(sb_font *font, unsigned char *coverage, int side, sb_error *error)
{
    stbtt_pack_context packer;
    if (!stbtt_PackBegin(&packer, coverage, side, side, 0, 1, NULL))
        return sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory for the font");
    bool ok = true;
    for (int size = 0; size < SB_TEXT_SIZE_COUNT; size++) {
        stbtt_packedchar *glyphs = font->glyphs[size];
        const float em_pixels = (float)(em_sizes[size] * font->scale);
        for (const struct range *r = ranges; r < ranges + SB_COUNT(ranges); glyphs += r++->count)
            ok &= stbtt_PackFontRange(&packer, sb_font_file.data, 0, STBTT_POINT_SIZE(em_pixels),
                                      (int)r->first, (int)r->count, glyphs) != 0;
    }
    stbtt_PackEnd(&packer);
    return ok || sb_fail(error, SB_ERROR_LIMIT, "the font does not fit its atlas");
}

// In place, from the end. The HUD is blended in sRGB values, which would thin light text on a dark
// ground; the curve gives that weight back.
static void widen_to_rgba(sb_image *atlas)
{
    uint32_t texels[256];
    for (int i = 0; i < 256; i++)
        texels[i] = 0x01010101U * (uint32_t)lround(255 * pow(i / 255.0, 0.7));
    for (size_t i = (size_t)atlas->width * atlas->height; i-- > 0;)
        ((uint32_t *)atlas->pixels)[i] = texels[((unsigned char *)atlas->pixels)[i]];
}

sb_font *sb_font_create(double scale, sb_image *atlas, sb_error *error)
{
    const uint32_t side = (uint32_t)(ATLAS_SIZE * fmax(scale, 1));
    *atlas = (sb_image){side, side, SB_PIXEL_RGBA8};
    atlas->pixels = sb_allocate(1, sb_image_bytes(atlas), error);
    sb_font *font = atlas->pixels ? sb_allocate(1, sizeof *font, error) : NULL;
    if (!font)
        return NULL;
    font->scale = scale;
    if (!pack(font, atlas->pixels, (int)side, error)) {
        sb_font_destroy(font);
        return NULL;
    }
    widen_to_rgba(atlas);
    return font;
}

void sb_font_destroy(sb_font *font)
{
    free(font);
}

double sb_font_scale(const sb_font *font)
{
    return font->scale;
}

int32_t sb_font_advance(const sb_font *font, sb_text_size size)
{
    return (int32_t)lroundf(font->glyphs[size][0].xadvance);
}

static uint32_t index_of(uint32_t character)
{
    uint32_t before = 0;
    for (const struct range *r = ranges; r < ranges + SB_COUNT(ranges); before += r++->count)
        if (character - r->first < r->count)
            return before + character - r->first;
    return '?' - ' ';
}

sb_glyph sb_font_glyph(const sb_font *font, sb_text_size size, uint32_t character)
{
    const stbtt_packedchar *g = &font->glyphs[size][index_of(character)];
    return (sb_glyph){g->x0,           g->y0, g->x1 - g->x0, g->y1 - g->y0, (int32_t)g->xoff,
                      (int32_t)g->yoff};
}
