#include "image/geometry.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/gpano.h"

// A pair is twice as tall as one eye, or twice as wide. One that has been squeezed into the shape
// of a single eye is nearly always over and under.
sb_region sb_geometry_choose_eye(const sb_geometry_clues *clues, const sb_input_options *options)
{
    const uint32_t width = clues->width, height = clues->height;
    if (options->eye == SB_EYE_NONE || clues->one_eye)
        return (sb_region){0, 0, width, height};
    const struct sb_field span = options->span;
    static const double shapes[] = {[SB_FROM_CROSS] = 4.0 / 3,
                                    [SB_FROM_VERTICAL_CROSS] = 0.75,
                                    [SB_FROM_STRIP] = 6,
                                    [SB_FROM_3X2] = 1.5};
    const double eye_shape = options->from >= SB_FROM_CROSS ? shapes[options->from]
                             : span.width_degrees > 0 ? span.width_degrees / span.height_degrees
                                                      : 2;
    const bool second = options->eye == SB_EYE_RIGHT;
    if (width > sqrt(2) * eye_shape * height)
        return (sb_region){second ? width - width / 2 : 0, 0, width / 2, height};
    return (sb_region){0, second ? height - height / 2 : 0, width, height / 2};
}

// To within the pixel that rounding a side may cost.
static bool has_shape(const sb_placement *canvas, long long across, long long down)
{
    return llabs(canvas->full_width * down - canvas->full_height * across) < SB_MAX(across, down);
}

static void warn_of_shape(const sb_placement *canvas, const sb_input_options *options,
                          bool is_video, sb_image_notes *notes)
{
    if (has_shape(canvas, 2, 1))
        return;
    static const struct {
        int across, down;
        const char *advice;
    } shapes[] = {
        {1, 1, "--eye left for a stereo pair, "},
        {4, 1, "--eye left for a stereo pair, --from cylinder for a cylinder, "},
        {4, 3, "--from cross for a cube, "},
        {3, 4, "--from vcross for a cube, "},
        {6, 1, "--from strip for a cube, --from cylinder for a cylinder, "},
        {1, 6, "--from strip for a cube, "},
        {3, 2, "--from 3x2 for a cube, "},
    };
    const double shape = (double)canvas->full_width / canvas->full_height;
    const char *advice = shape > 2 ? "--from cylinder for a cylinder, " : "";
    for (size_t i = 0; options->eye == SB_EYE_NONE && i < SB_COUNT(shapes); i++)
        if (has_shape(canvas, shapes[i].across, shapes[i].down))
            advice = shapes[i].advice;
    if (is_video) // it takes no --from
        advice = strstr(advice, "--eye") ? shapes[0].advice : "";
    sb_image_notes_add(notes,
                       "%ux%u is %.4g:1, not 2:1; taking it as a full sphere; give %s%s--span "
                       "%.4gx%.4g for a part of one",
                       canvas->full_width, canvas->full_height, shape, advice, *advice ? "or " : "",
                       SB_CLAMP(180 * shape, 1, 360), SB_CLAMP(360 / shape, 1, 180));
}

// The pixels to add on each side of `size`, which covers `share` of the whole.
static uint32_t margin(uint32_t size, double share)
{
    return (uint32_t)fmin(round(size * (1 / share - 1) / 2), INT_MAX / 2.0);
}

// Centres the canvas on the sphere.
static bool place_by_span(sb_placement *canvas, struct sb_field span, bool cylinder,
                          sb_error *error)
{
    const double half_height = canvas->full_height / 2.0;
    const uint32_t side = margin(canvas->full_width, span.width_degrees / 360);
    canvas->left += side;
    canvas->full_width += 2 * side;
    if (!cylinder) {
        const uint32_t above = margin(canvas->full_height, span.height_degrees / 180);
        canvas->top += above;
        canvas->full_height += 2 * above;
        return true;
    }
    if (span.height_degrees == 180)
        return sb_fail(error, SB_ERROR_USAGE, "a cylinder's --span is less than 180 degrees high");
    *canvas = sb_cylinder_placement(canvas->full_width, canvas->left, half_height - canvas->top);
    if (span.height_degrees > 0)
        canvas->radius = half_height / tan(span.height_degrees * SB_PI / 360);
    return true;
}

static void note_tilt(const sb_gpano *tags, const sb_input_options *options, sb_image_notes *notes)
{
    const double unseen_degrees = 0.5;
    const sb_tilt tilt = {isfinite(tags->pitch_degrees) ? remainder(tags->pitch_degrees, 360) : 0,
                          isfinite(tags->roll_degrees) ? remainder(tags->roll_degrees, 360) : 0};
    if (options->pose)
        notes->tilt = tilt;
    else if (hypot(tilt.pitch_degrees, tilt.roll_degrees) >= unseen_degrees)
        sb_image_notes_add(notes,
                           "its tags give the camera a pitch of %.4g and a roll of %.4g degrees; "
                           "--pose levels the horizon",
                           tilt.pitch_degrees, tilt.roll_degrees);
}

bool sb_geometry_place(sb_geometry *geometry, const sb_geometry_clues *clues,
                       const sb_input_options *options, sb_image_notes *notes, sb_error *error)
{
    const uint32_t width = geometry->used.width, height = geometry->used.height;
    const bool halved = width != clues->width || height != clues->height;
    sb_placement *placement = &geometry->placement;
    *placement =
        clues->canvas.full_width && !halved ? clues->canvas : (sb_placement){width, height};

    if (options->from >= SB_FROM_CROSS || notes->is_exr_cube) {
        *placement = (sb_placement){width, height};
        return true;
    }

    sb_gpano tags;
    sb_gpano_parse(clues->xmp, &tags);
    note_tilt(&tags, options, notes);
    if (options->from != SB_FROM_AUTO)
        tags.cylindrical = options->from == SB_FROM_CYLINDER;
    if (options->span.width_degrees > 0)
        return place_by_span(placement, options->span, tags.cylindrical, error);

    // A pair's tags may describe both eyes at once, which says nothing of either.
    if (sb_gpano_has_crop(&tags) && !sb_gpano_place(&tags, width, height, placement) &&
        !(halved && sb_gpano_place(&tags, clues->width, clues->height, &(sb_placement){0})))
        sb_image_notes_add(notes, "ignored GPano tags that do not fit the picture");
    else if (placement->radius > 0)
        return true;
    if (tags.cylindrical)
        return place_by_span(placement, (struct sb_field){360}, true, error);
    const uint32_t warnings_before = notes->warning_count;
    if (sb_geometry_covers_sphere(geometry) || !sb_gpano_has_crop(&tags))
        warn_of_shape(placement, options, clues->is_video, notes);
    if (sb_geometry_covers_sphere(geometry) && notes->warning_count > warnings_before)
        notes->shape_warning = notes->warning_count;
    return true;
}

bool sb_geometry_covers_sphere(const sb_geometry *geometry)
{
    const sb_placement *placement = &geometry->placement;
    return placement->radius == 0 && placement->full_width == geometry->used.width &&
           placement->full_height == geometry->used.height;
}
