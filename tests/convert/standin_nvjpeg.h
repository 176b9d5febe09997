// A stand-in for nvJPEG, to go with the one for CUDA. As no kernel runs, a picture is only its
// first pixel: decoding leaves that at the start of the planes, and encoding makes a flat picture
// of it. Like the hardware, it takes a damaged file without a word.
//
// NVJPEG_FAILS names a function whose second call fails.
#pragma once

typedef void (*any_function)(void);

any_function standin_nvjpeg_find(const char *name);
