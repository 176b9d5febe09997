// ICC profiles of RGB and of grey, through Little CMS. Private to image/.
#pragma once

#include <stdint.h>

#include <skybridge/base.h>

#include "base/error.h"

typedef struct sb_icc sb_icc;

sb_icc *sb_icc_open(sb_blob profile, sb_error *error);
void sb_icc_close(sb_icc *icc);

// Turns colours from 0 to 1 into linear sRGB, which may lie outside that range. Any thread may
// call it.
void sb_icc_to_light(const sb_icc *icc, float (*colours)[4], size_t count);

// Whether the profile is no more than a curve for each channel, and then a matrix.
bool sb_icc_is_regular(const sb_icc *icc);

// The profile's red, green and blue, in linear sRGB.
void sb_icc_matrix(const sb_icc *icc, float columns[3][3]);

// Samples a regular profile's curves at `count` even steps from 0 to 1.
void sb_icc_curves(const sb_icc *icc, uint32_t count, float (*light)[3]);
