// The targets that make lighting: --to specular, irradiance and brdf.
#pragma once

#include "app/convert/job.h"

extern const sb_convert_target sb_convert_specular, sb_convert_irradiance, sb_convert_brdf;

// What --to irradiance becomes when the output is a .json.
extern const sb_convert_target sb_convert_harmonics;

// Of --to specular.
uint32_t sb_convert_level_count(const sb_convert_options *options);
double sb_convert_roughness(const sb_convert_options *options, uint32_t level);

// harmonics.c: `row` is the result of sb_convert_harmonics.
bool sb_convert_write_harmonics(const char *path, const sb_image *row, double exposure_stops,
                                sb_error *error);
