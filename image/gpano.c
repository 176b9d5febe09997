#include "image/gpano.h"

#include <expat.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Expat gives a name as its namespace and its local part, so the file's prefix does not matter.
#define GPANO "http://ns.google.com/photos/1.0/panorama/ "

typedef struct parser {
    sb_gpano *tags;
    bool found;
    int depth;
    char text[256]; // of the current element
    size_t text_length;
} parser;

static void take_tag(parser *state, const char *name, const char *text)
{
    sb_gpano *tags = state->tags;
    const struct {
        const char *name;
        double *value;
    } known[] = {
        {GPANO "CroppedAreaImageWidthPixels", &tags->width},
        {GPANO "CroppedAreaImageHeightPixels", &tags->height},
        {GPANO "FullPanoWidthPixels", &tags->full_width},
        {GPANO "FullPanoHeightPixels", &tags->full_height},
        {GPANO "CroppedAreaLeftPixels", &tags->left},
        {GPANO "CroppedAreaTopPixels", &tags->top},
        {GPANO "PosePitchDegrees", &tags->pitch_degrees},
        {GPANO "PoseRollDegrees", &tags->roll_degrees},
    };
    if (strcmp(name, GPANO "ProjectionType") == 0 &&
        (strstr(text, "cylindrical") || strstr(text, "Cylindrical")))
        state->found = tags->cylindrical = true;
    for (size_t i = 0; i < SB_COUNT(known); i++) {
        if (strcmp(name, known[i].name) != 0)
            continue;
        char *end;
        const double value = strtod(text, &end);
        const bool is_number = end != text && end[strspn(end, " \t\r\n")] == '\0' && !isnan(value);
        *known[i].value = is_number ? value : INFINITY; // which fits no picture
        state->found = true;
    }
}

static void start_element(void *data, const char *name, const char **attributes)
{
    (void)name;
    parser *state = data;
    state->depth++;
    state->text_length = 0;
    for (; *attributes; attributes += 2)
        take_tag(state, attributes[0], attributes[1]);
}

static void add_text(void *data, const char *text, int length)
{
    parser *state = data;
    const size_t taken = SB_MIN((size_t)length, sizeof state->text - 1 - state->text_length);
    memcpy(state->text + state->text_length, text, taken);
    state->text_length += taken;
}

static void end_element(void *data, const char *name)
{
    parser *state = data;
    state->depth--;
    state->text[state->text_length] = '\0';
    take_tag(state, name, state->text);
}

bool sb_gpano_parse(sb_blob xmp, sb_gpano *tags)
{
    *tags = (sb_gpano){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    XML_Parser xml = xmp.size > 0 && xmp.size <= INT_MAX ? XML_ParserCreateNS(NULL, ' ') : NULL;
    if (!xml)
        return false;
    parser state = {.tags = tags};
    XML_SetUserData(xml, &state);
    XML_SetElementHandler(xml, start_element, end_element);
    XML_SetCharacterDataHandler(xml, add_text);
    // Cameras pad the packet with bytes that are not XML, so what came before an error counts.
    XML_Parse(xml, xmp.data, (int)xmp.size, XML_TRUE);
    XML_ParserFree(xml);
    // But if the error is inside the packet, a tag that is missing may only be out of reach.
    if (state.found && state.depth > 0 && isnan(tags->full_width + tags->left + tags->top))
        tags->full_width = INFINITY;
    return state.found;
}

static double or_else(double tag, double otherwise)
{
    return isnan(tag) ? otherwise : tag;
}

bool sb_gpano_has_crop(const sb_gpano *tags)
{
    return !isnan(tags->full_width) || !isnan(tags->full_height) || or_else(tags->left, 0) != 0 ||
           or_else(tags->top, 0) != 0;
}

// A cylinder has no poles, so phones leave out its full height, and count the top down from the
// horizon. Tools that give a full height count from the top of that, as for a sphere.
static double cylinder_horizon(const sb_gpano *tags, double part_height)
{
    if (isnan(tags->top))
        return part_height / 2;
    return tags->top >= 0 && tags->full_height > 0 ? tags->full_height / 2 - tags->top : -tags->top;
}

bool sb_gpano_place(const sb_gpano *tags, uint32_t width, uint32_t height, sb_placement *placement)
{
    const double part_width = or_else(tags->width, width);
    const double part_height = or_else(tags->height, height);
    const double full_width =
        or_else(tags->full_width, tags->cylindrical ? part_width : 2 * tags->full_height);
    const double full_height = or_else(tags->full_height, full_width / 2);
    const double left = or_else(tags->left, (full_width - part_width) / 2);
    const double top = or_else(tags->top, (full_height - part_height) / 2);
    const double horizon = cylinder_horizon(tags, part_height);

    // Phones round each tag alone, so a crop may stick out by a pixel or two.
    const double slack = 2;
    const bool fits_across = part_width >= 1 && part_width <= full_width + slack &&
                             full_width <= INT_MAX && fabs(left) <= full_width;
    const bool fits_down = tags->cylindrical ? fabs(horizon) <= INT_MAX
                                             : top >= -slack && full_height <= INT_MAX &&
                                                   top + part_height <= full_height + slack;
    if (!(fits_across && fits_down && part_height >= 1 && part_height <= INT_MAX))
        return false;

    // Resizing keeps the shape, to within rounding. A new shape means a crop that no tag records.
    const double scale_x = width / part_width;
    const double scale_y = height / part_height;
    if (fabs(scale_x * part_height - height) > slack + 0.01 * height)
        return false;

    const double new_width = SB_CLAMP(round(full_width * scale_x), width, INT_MAX);
    const double turned = fmod(round(left * scale_x), new_width);
    const uint32_t new_left = (uint32_t)(turned < 0 ? turned + new_width : turned);
    if (tags->cylindrical) {
        *placement = sb_cylinder_placement((uint32_t)new_width, new_left, horizon * scale_y);
        return true;
    }
    const double new_height = SB_CLAMP(round(full_height * scale_y), height, INT_MAX);
    *placement = (sb_placement){
        .full_width = (uint32_t)new_width,
        .full_height = (uint32_t)new_height,
        .left = new_left,
        .top = (uint32_t)SB_CLAMP(round(top * scale_y), 0, new_height - height),
    };
    return true;
}
