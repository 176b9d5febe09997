#pragma once

#define SB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SB_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SB_CLAMP(x, low, high) SB_MIN(SB_MAX(x, low), high)
#define SB_DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

#define SB_PI 3.14159265358979323846
