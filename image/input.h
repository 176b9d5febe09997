// What the user says of an input, where the file does not say it, or says it wrongly.
#pragma once

#include <stdbool.h>

typedef enum sb_from {
    SB_FROM_AUTO,     // as the file's tags say, and otherwise a panorama
    SB_FROM_PANORAMA, // equirectangular
    SB_FROM_CYLINDER,
    // The rest are layouts of a cube's faces. Such a picture is read as it is, and not placed.
    SB_FROM_CROSS,
    SB_FROM_VERTICAL_CROSS,
    SB_FROM_STRIP,
    SB_FROM_3X2,
} sb_from;

typedef enum sb_eye {
    SB_EYE_NONE,  // the picture is not a stereo pair
    SB_EYE_LEFT,  // the upper or left half
    SB_EYE_RIGHT, // the lower or right half
} sb_eye;

// Zero is the default of each.
typedef struct sb_input_options {
    int from;          // an sb_from
    const char *layer; // of an EXR
    sb_eye eye;
    struct sb_field {
        double width_degrees, height_degrees;
    } span;    // what the picture covers, about the centre of the sphere
    bool pose; // undo the tilt that the camera recorded
} sb_input_options;
