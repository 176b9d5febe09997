// For C and GLSL: the sRGB colours, as 0xRRGGBBAA, for 1 code of difference, 2 or 3, 4 to 7, and
// more.
#ifndef SB_DIFFERENCE_COLORS
#define SB_DIFFERENCE_COLORS 0x3D6BE8FFU, 0x2FD6B0FFU, 0xFFD23FFFU, 0xFF4D4DFFU
#endif
