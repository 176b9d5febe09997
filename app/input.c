#include "app/input.h"

#include <math.h>

const char *const sb_from_names[] = {"auto",   "panorama", "cylinder", "cross",
                                     "vcross", "strip",    "3x2",      NULL};

bool sb_parse_eye(const char *text, void *eye, sb_error *error)
{
    static const char *const names[] = {"left", "right", NULL};
    int index;
    if (!sb_parse_choice(text, names, &index, error))
        return false;
    *(sb_eye *)eye = index == 0 ? SB_EYE_LEFT : SB_EYE_RIGHT;
    return true;
}

bool sb_parse_span(const char *text, void *span, sb_error *error)
{
    struct sb_field *angles = span;
    sb_pair pair;
    return sb_parse_pair(text, 'x', "WxH", &pair, error) &&
           sb_parse_number(pair.first, 1, 360, &angles->width_degrees, error) &&
           sb_parse_number(pair.second, 1, 180, &angles->height_degrees, error);
}

enum {
    X,
    Y,
    Z
};

static const double degree = SB_PI / 180;

// Turns the three axes of a frame in one plane, by the angle that takes `from` to `to` at 90.
static void turn(double frame[3][3], int from, int to, double degrees)
{
    const double cosine = cos(degrees * degree), sine = sin(degrees * degree);
    for (int axis = X; axis <= Z; axis++) {
        const double a = frame[axis][from], b = frame[axis][to];
        frame[axis][from] = a * cosine - b * sine;
        frame[axis][to] = a * sine + b * cosine;
    }
}

sb_rotation sb_rotation_levelled(sb_rotation rotation, sb_tilt tilt)
{
    rotation.yaw_degrees -= tilt.heading_degrees;
    if (tilt.pitch_degrees == 0 && tilt.roll_degrees == 0)
        return rotation;
    // The cube's axes, taken into the level world, and from there into the tilted camera.
    double cube[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    turn(cube, Y, X, rotation.roll_degrees);
    turn(cube, Z, Y, rotation.pitch_degrees);
    turn(cube, Z, X, rotation.yaw_degrees);
    turn(cube, Z, Y, -tilt.pitch_degrees);
    turn(cube, Y, X, -tilt.roll_degrees);

    // Each angle is taken out before the next is read, which holds at the poles too.
    rotation.yaw_degrees = atan2(cube[Z][X], cube[Z][Z]) / degree;
    turn(cube, Z, X, -rotation.yaw_degrees);
    rotation.pitch_degrees = atan2(cube[Z][Y], cube[Z][Z]) / degree;
    turn(cube, Z, Y, -rotation.pitch_degrees);
    rotation.roll_degrees = atan2(cube[Y][X], cube[Y][Y]) / degree;
    return rotation;
}
