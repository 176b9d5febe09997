// What the host tells the kernels of jpeg.cu. C and CUDA both include this.
#ifndef SB_JPEG_PARAMETERS_H
#define SB_JPEG_PARAMETERS_H

#include "cuda/jpeg_scan.h"

enum {
    SB_JPEG_MAX_BATCH = 8,
    SB_JPEG_GAP = 6,        // a cell with no face, which is black
    SB_JPEG_UPSIDE_DOWN = 8 // added to a face that is turned by half a circle
};

struct sb_scan_list {
    const sb_scan *scans[SB_JPEG_MAX_BATCH];
};

struct sb_pack_parameters {
    uint8_t *luma, *cb, *cr;
    uint32_t luma_row_bytes, chroma_row_bytes;
    uint32_t width, height;
    uint32_t cell_width, cell_height, columns;
    uint8_t cells[12]; // a face for each, row by row
};

#endif
