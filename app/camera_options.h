// The values of --look, --fov, --exposure and sizes, which the viewer and convert share.
#pragma once

#include "window/camera.h"

#include <stdint.h>

enum {
    SB_MAX_EXPOSURE_STOPS = 40,
    SB_DEFAULT_VIEW_WIDTH = 1280,
    SB_DEFAULT_VIEW_HEIGHT = 720,
};

typedef struct sb_exposure {
    bool automatic;
    double stops;
} sb_exposure;

// Each takes the whole of `text` or fails with SB_ERROR_USAGE.
bool sb_parse_look(const char *text, double *yaw_degrees, double *pitch_degrees, sb_error *error);
bool sb_parse_size(const char *text, uint32_t max, uint32_t *width, uint32_t *height,
                   sb_error *error);
bool sb_parse_exposure(const char *text, void *exposure, sb_error *error);
