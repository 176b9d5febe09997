// The luminance histogram's bins, for C and GLSL. A bin is a float's exponent and the top three
// bits of its fraction: eight bins a stop, from 2^-16 to 2^16. Bin 0 also takes all that is darker,
// and pixels with no alpha; exposure ignores it.
#ifndef SB_HISTOGRAM_BINS
#define SB_HISTOGRAM_BINS 256
#define SB_HISTOGRAM_SHIFT 20
#define SB_HISTOGRAM_FIRST ((127 - 16) * 8)

// A group of 16x16 threads counts a tile of this many pixels each way.
#define SB_HISTOGRAM_TILE 64

// Metering leaves out these shares of the pixels, and brings the rest to this luminance.
#define SB_METER_DARKEST_SHARE 0.4
#define SB_METER_BRIGHTEST_SHARE 0.05
#define SB_METER_MIDDLE_TONE 0.3
#endif
