// The plainest kind of JPEG, described for a decoder other than libjpeg: Y'CbCr in one Huffman
// scan, upright, in sRGB, and of the whole sphere. Nothing is done to such a picture once it is
// decoded.
#pragma once

#include <skybridge/base.h>

typedef struct sb_huffman_table {
    uint8_t counts[16]; // of the codes of 1 to 16 bits
    uint8_t symbols[256];
} sb_huffman_table;

typedef struct sb_baseline {
    uint32_t width, height;
    bool halved_across, halved_down; // the chroma
    sb_huffman_table tables[3][2];   // for each component, DC and AC
    uint32_t unit_count;             // of minimum coded units
    uint32_t restart_interval;       // in those, or 0
    size_t scan_offset;
    size_t size_bytes; // up to the end marker's last byte; from sb_baseline_find_end
} sb_baseline;

// Follows the scan's markers. False unless they are every restart in turn, and then the end.
bool sb_baseline_find_end(sb_blob file, sb_baseline *jpeg);

// For image/jpeg.c. False if the header is of another kind.
struct jpeg_decompress_struct;
bool sb_baseline_describe(struct jpeg_decompress_struct *header, sb_blob file, sb_baseline *jpeg);
