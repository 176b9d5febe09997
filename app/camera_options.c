#include "app/camera_options.h"

#include <string.h>

#include "app/cli.h"

bool sb_parse_look(const char *text, double *yaw_degrees, double *pitch_degrees, sb_error *error)
{
    sb_pair pair;
    return sb_parse_pair(text, ',', "YAW,PITCH", &pair, error) &&
           sb_parse_number(pair.first, -1e6, 1e6, yaw_degrees, error) &&
           sb_parse_number(pair.second, -90, 90, pitch_degrees, error);
}

bool sb_parse_size(const char *text, uint32_t max, uint32_t *width, uint32_t *height,
                   sb_error *error)
{
    sb_pair pair;
    return sb_parse_pair(text, 'x', "WxH", &pair, error) &&
           sb_parse_count(pair.first, 1, max, width, error) &&
           sb_parse_count(pair.second, 1, max, height, error);
}

bool sb_parse_exposure(const char *text, void *exposure, sb_error *error)
{
    sb_exposure *parsed = exposure;
    *parsed = (sb_exposure){.automatic = strcmp(text, "auto") == 0};
    return parsed->automatic || sb_parse_number(text, -SB_MAX_EXPOSURE_STOPS, SB_MAX_EXPOSURE_STOPS,
                                                &parsed->stops, error);
}
