// The colour spaces that files name, by a number or a word.
#include <string.h>

#include "image/colour.h"

const sb_primaries sb_xyz_primaries = {{1, 0}, {0, 1}, {0, 0}, {1 / 3.0F, 1 / 3.0F}};

const sb_colour_space sb_adobe_rgb = {
    .primaries = {{0.64F, 0.33F}, {0.21F, 0.71F}, {0.15F, 0.06F}, {0.3127F, 0.329F}},
    .curve = SB_CURVE_GAMMA,
    .gamma = 563 / 256.0,
};

static const sb_primaries by_code[] = {
    [4] = {{0.67F, 0.33F}, {0.21F, 0.71F}, {0.14F, 0.08F}, {0.31F, 0.316F}},        // NTSC
    [5] = {{0.64F, 0.33F}, {0.29F, 0.6F}, {0.15F, 0.06F}, {0.3127F, 0.329F}},       // PAL
    [6] = {{0.63F, 0.34F}, {0.31F, 0.595F}, {0.155F, 0.07F}, {0.3127F, 0.329F}},    // BT.601
    [9] = {{0.708F, 0.292F}, {0.17F, 0.797F}, {0.131F, 0.046F}, {0.3127F, 0.329F}}, // BT.2020
    [11] = {{0.68F, 0.32F}, {0.265F, 0.69F}, {0.15F, 0.06F}, {0.314F, 0.351F}},     // DCI-P3
    [12] = {{0.68F, 0.32F}, {0.265F, 0.69F}, {0.15F, 0.06F}, {0.3127F, 0.329F}},    // Display P3
};

sb_colour_space sb_colour_space_from_codes(unsigned primaries, unsigned transfer,
                                           sb_image_notes *notes)
{
    sb_colour_space space = {0};
    if (primaries < SB_COUNT(by_code))
        space.primaries = by_code[primaries];
    if (primaries > 2 && space.primaries.white[1] == 0)
        sb_image_notes_add(notes, "took the unknown colour primaries %u for sRGB's", primaries);

    // The curves of standard video are shown as sRGB's.
    const uint32_t like_srgb = 1 << 0 | 1 << 1 | 1 << 2 | 1 << 6 | 1 << 13 | 1 << 14 | 1 << 15;
    space.gamma = transfer == 4 ? 2.2 : transfer == 5 ? 2.8 : transfer == 8 ? 1 : 0;
    if (space.gamma > 0)
        space.curve = SB_CURVE_GAMMA;
    else if (transfer == 16 || transfer == 18)
        space.curve = transfer == 16 ? SB_CURVE_PQ : SB_CURVE_HLG;
    else if (transfer > 15 || !(like_srgb >> transfer & 1))
        sb_image_notes_add(notes, "took the unknown transfer curve %u for sRGB's", transfer);
    return space;
}

sb_colour_space sb_colour_space_from_name(const char *name, sb_image_notes *notes)
{
    static const sb_primaries as_they_are;
    static const sb_primaries ap0 = {
        {0.7347F, 0.2653F}, {0, 1}, {0.0001F, -0.077F}, {0.32168F, 0.33767F}};
    static const sb_primaries ap1 = {
        {0.713F, 0.293F}, {0.165F, 0.83F}, {0.128F, 0.044F}, {0.32168F, 0.33767F}};
    static const struct {
        const char *start;
        const sb_primaries *primaries;
    } by_name[] = {
        {"lin_rec709_", &as_they_are},
        {"data", &as_they_are},
        {"unknown", &as_they_are},
        {"lin_ap0_", &ap0},
        {"lin_ap1_", &ap1},
        {"lin_rec2020_", &by_code[9]},
        {"lin_p3d65_", &by_code[12]},
        {"lin_adobergb_", &sb_adobe_rgb.primaries},
        {"lin_ciexyzd65_", &sb_xyz_primaries},
    };
    for (size_t i = 0; i < SB_COUNT(by_name); i++)
        if (strncmp(name, by_name[i].start, strlen(by_name[i].start)) == 0)
            return (sb_colour_space){.primaries = *by_name[i].primaries};
    if (*name)
        sb_image_notes_add(notes, "took the colour space %.60s for linear sRGB", name);
    return (sb_colour_space){0};
}
