#include "image/colour.h"

#include <cglm/mat3.h>
#include <cglm/vec4.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/process.h"
#include "base/thread.h"
#include "image/icc.h"
#include "image/pixel.h"

enum {
    CHUNK_PIXELS = 256,
    PIXELS_PER_THREAD = 1 << 18
};

static const sb_primaries srgb = {{0.64F, 0.33F}, {0.3F, 0.6F}, {0.15F, 0.06F}, {0.3127F, 0.329F}};

// Both HDR curves are scaled so that the white of paper (ITU-R BT.2408) is 1.
static double light_of_value(const sb_colour_space *space, double value)
{
    switch (space->curve) {
    case SB_CURVE_GAMMA:
        return pow(value, space->gamma);
    case SB_CURVE_PQ: {
        const double root = pow(value, 1 / 78.84375);
        const double ratio = fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root);
        return pow(ratio, 1 / 0.1593017578125) * 10000 / 203;
    }
    case SB_CURVE_HLG:
        return (value <= 0.5 ? value * value / 3
                             : (exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12) /
               0.26496256;
    default:
        return sb_srgb_decode((float)value);
    }
}

// cglm's matrices are arrays of columns. False if the primaries do not enclose their white.
static bool rgb_to_xyz(const sb_primaries *p, mat3 matrix, vec3 white)
{
    const float *const corners[] = {p->red, p->green, p->blue};
    for (int c = 0; c < 3; c++)
        glm_vec3_copy((vec3){corners[c][0], corners[c][1], 1 - corners[c][0] - corners[c][1]},
                      matrix[c]);
    if (!(fabsf(glm_mat3_det(matrix)) > 1e-4F && p->white[1] > 0))
        return false;
    glm_vec3_divs((vec3){p->white[0], p->white[1], 1 - p->white[0] - p->white[1]}, p->white[1],
                  white);
    mat3 inverse;
    vec3 amounts;
    glm_mat3_inv(matrix, inverse);
    glm_mat3_mulv(inverse, white, amounts);
    for (int c = 0; c < 3; c++)
        glm_vec3_scale(matrix[c], amounts[c], matrix[c]);
    return amounts[0] > 0 && amounts[1] > 0 && amounts[2] > 0;
}

// Bradford's adaptation, which ICC profiles use too: one white becomes the other.
static void adapt(vec3 from_white, vec3 to_white, mat3 to_xyz)
{
    mat3 to_cones = {
        {0.8951F, -0.7502F, 0.0389F}, {0.2664F, 1.7135F, -0.0685F}, {-0.1614F, 0.0367F, 1.0296F}};
    mat3 from_cones;
    vec3 from, to;
    glm_mat3_inv(to_cones, from_cones);
    glm_mat3_mulv(to_cones, from_white, from);
    glm_mat3_mulv(to_cones, to_white, to);
    for (int c = 0; c < 3; c++)
        glm_vec3_scale(from_cones[c], to[c] / from[c], from_cones[c]);
    glm_mat3_mul(to_cones, to_xyz, to_xyz);
    glm_mat3_mul(from_cones, to_xyz, to_xyz);
}

static void find_matrix(const sb_primaries *primaries, mat3 to_srgb, sb_image_notes *notes)
{
    mat3 to_xyz, from_xyz;
    vec3 white, srgb_white;
    if (primaries->white[1] == 0)
        return;
    if (!rgb_to_xyz(primaries, to_xyz, white)) {
        sb_image_notes_add(notes, "ignored colour primaries that make no sense");
        return;
    }
    rgb_to_xyz(&srgb, from_xyz, srgb_white);
    glm_mat3_inv(from_xyz, from_xyz);
    // XYZ is a measurement, and has no white of its own.
    if (primaries->red[0] != 1 || primaries->green[1] != 1)
        adapt(white, srgb_white, to_xyz);
    glm_mat3_mul(from_xyz, to_xyz, to_srgb);
}

// Each code becomes light through a table, and the light is mixed by a matrix. Only the rare
// profile that is not of this form has Little CMS look at every pixel.
struct sb_colour_transform {
    mat3 matrix;
    sb_icc *irregular;
    bool hdr;
    uint32_t code_count; // 0 for floats
    float curves[][3];
};

// Profiles of sRGB differ in their rounding, by less than one code of 255.
static bool changes_nothing(const sb_colour_transform *transform)
{
    bool same = !transform->irregular;
    for (int i = 0; i < 9; i++)
        same &= fabsf(transform->matrix[i / 3][i % 3] - (i % 4 ? 0.0F : 1.0F)) < 0.003F;
    const uint32_t step = transform->code_count / UINT8_MAX;
    for (uint32_t code = 0; step > 0 && code <= UINT8_MAX; code++) {
        const float below = sb_srgb_decode(((float)code - 1) / UINT8_MAX);
        const float above = sb_srgb_decode(((float)code + 1) / UINT8_MAX);
        const float *light = transform->curves[(size_t)code * step];
        for (int c = 0; c < 3; c++)
            same &= light[c] > below && light[c] < above;
    }
    return same;
}

// False, with a warning, if the profile is of no use.
static bool follow_profile(sb_colour_transform *transform, sb_blob profile, sb_image_notes *notes)
{
    sb_error why;
    sb_icc *icc = sb_icc_open(profile, &why);
    if (!icc) {
        sb_image_notes_add(notes, "ignored its colour profile: %s", why.message);
        return false;
    }
    if (transform->code_count > 0 && !sb_icc_is_regular(icc)) {
        transform->irregular = icc;
        return true;
    }
    sb_icc_matrix(icc, transform->matrix);
    sb_icc_curves(icc, transform->code_count, transform->curves);
    sb_icc_close(icc);
    return true;
}

bool sb_colour_transform_create(const sb_colour_space *space, const sb_image *picture,
                                sb_image_notes *notes, sb_colour_transform **transform,
                                sb_error *error)
{
    *transform = NULL;
    if (space->icc.size == 0 && space->primaries.white[1] == 0 && space->curve == SB_CURVE_SRGB)
        return true;
    const uint32_t count = picture->linear ? 0 : picture->format == SB_PIXEL_RGBA8 ? 256 : 65536;
    sb_colour_transform *made =
        sb_allocate(1, sizeof *made + count * sizeof made->curves[0], error);
    if (!made)
        return false;
    made->code_count = count;
    made->hdr = sb_colour_space_is_hdr(space);
    glm_mat3_identity(made->matrix);
    if (space->icc.size == 0 || !follow_profile(made, space->icc, notes)) {
        find_matrix(&space->primaries, made->matrix, notes);
        for (uint32_t code = 0; code < count; code++)
            glm_vec3_fill(made->curves[code], (float)light_of_value(space, code / (count - 1.0)));
    }
    if (changes_nothing(made))
        free(made);
    else
        *transform = made;
    return true;
}

void sb_colour_transform_destroy(sb_colour_transform *transform)
{
    if (transform)
        sb_icc_close(transform->irregular);
    free(transform);
}

typedef struct conversion {
    const sb_colour_transform *transform;
    sb_image from, to;
    bool by_shares;
    vec4 shares[3][256]; // what each byte of each channel adds to the result, in 65535ths
} conversion;

// Phones write 8 bits, and tens of megapixels, so this case does without the general one's steps.
static void convert_bytes(conversion *work, uint8_t *pixel, size_t count)
{
    const uint8_t *byte_of_light = sb_srgb_byte_table();
    for (const uint8_t *end = pixel + 4 * count; pixel < end; pixel += 4) {
        vec4 light;
        glm_vec4_add(work->shares[0][pixel[0]], work->shares[1][pixel[1]], light);
        glm_vec4_add(work->shares[2][pixel[2]], light, light);
        glm_vec4_maxv(light, GLM_VEC4_ZERO, light);
        glm_vec4_minv(light, (vec4){UINT16_MAX, UINT16_MAX, UINT16_MAX}, light);
        for (int c = 0; c < 3; c++)
            pixel[c] = byte_of_light[(int)light[c]];
    }
}

static void fill_shares(conversion *work)
{
    const sb_colour_transform *transform = work->transform;
    for (int from = 0; from < 3; from++) {
        for (int code = 0; code < 256; code++) {
            for (int to = 0; to < 3; to++) {
                const float share = transform->matrix[from][to] * transform->curves[code][from];
                const float rounding = from == 0 ? 0.5F : 0;
                work->shares[from][code][to] =
                    fminf(fmaxf(share, -1e6F), 1e6F) * UINT16_MAX + rounding;
            }
        }
    }
}

static void load_codes(const sb_colour_transform *transform, const void *pixels, size_t count,
                       float (*light)[4])
{
    const float unit = 1 / (float)(transform->code_count - 1);
    const bool bytes = transform->code_count == 256;
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < 4; c++) {
            const uint32_t code = bytes ? ((const uint8_t *)pixels)[4 * i + c]
                                        : ((const uint16_t *)pixels)[4 * i + c];
            light[i][c] =
                c == 3 || transform->irregular ? (float)code * unit : transform->curves[code][c];
        }
    }
    if (transform->irregular)
        sb_icc_to_light(transform->irregular, light, count);
}

static void convert_chunk(const conversion *work, void *pixels, size_t count)
{
    float light[CHUNK_PIXELS][4];
    const sb_colour_transform *transform = work->transform;
    if (work->from.linear)
        sb_pixels_load(&work->from, pixels, count, light);
    else
        load_codes(transform, pixels, count, light);
    const vec3 *m = transform->matrix;
    for (size_t i = 0; i < count; i++) {
        const float weight = work->from.alpha == SB_ALPHA_STRAIGHT ? light[i][3] : 1;
        const float r = light[i][0], g = light[i][1], b = light[i][2];
        for (int c = 0; c < 3; c++) {
            const float mixed = weight * (m[0][c] * r + m[1][c] * g + m[2][c] * b);
            light[i][c] = mixed > 0 ? SB_MIN(mixed, FLT_MAX) : 0;
        }
    }
    sb_pixels_store(&work->to, light, count, pixels);
}

static void convert_row(void *data, size_t y)
{
    conversion *work = data;
    const size_t width = sb_interrupted() ? 0 : work->from.width;
    char *row = sb_image_row(&work->from, (uint32_t)y);
    if (work->by_shares) {
        convert_bytes(work, (uint8_t *)row, width);
        return;
    }
    for (size_t x = 0; x < width; x += CHUNK_PIXELS)
        convert_chunk(work, row + x * sb_pixel_bytes(work->from.format),
                      SB_MIN(CHUNK_PIXELS, width - x));
}

bool sb_colour_transform_apply(const sb_colour_transform *transform, sb_image *picture,
                               sb_error *error)
{
    const sb_image from = *picture;
    if (transform->hdr) {
        picture->format = SB_PIXEL_RGBA16F;
        picture->linear = true;
        picture->alpha = from.alpha == SB_ALPHA_OPAQUE ? SB_ALPHA_OPAQUE : SB_ALPHA_PREMULTIPLIED;
    }
    conversion work = {transform, from, *picture,
                       .by_shares = transform->code_count == 256 && !transform->irregular};
    if (work.by_shares)
        fill_shares(&work);
    const uint32_t threads_of_use = 1 + from.width * from.height / PIXELS_PER_THREAD;
    sb_parallel_for(from.height, SB_MIN(sb_core_count(), threads_of_use), convert_row, &work);
    return sb_check_interrupt(error);
}
