// Counts the blocks in a JPEG's scan, in parallel. C and CUDA both compile this.
//
// Huffman codes fall into step by themselves: a walk that starts at a wrong place soon crosses the
// true one, and stays with it. So each chunk of the scan is walked from a guess, and again for as
// long as it did not begin where the chunk before it ended.
#ifndef SB_JPEG_SCAN_H
#define SB_JPEG_SCAN_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define SB_SCAN_FUNCTION static __device__ __forceinline__
#else
#define SB_SCAN_FUNCTION static inline
#endif

enum {
    SB_SCAN_CHUNK_BYTES = 2048,
    SB_SCAN_MAX_BYTES = 1 << 30,
    SB_SCAN_MAX_ROUNDS = 128, // a scan that is still out of step then is not vouched for
};

typedef struct sb_scan_table {
    // By length less one: the next 16 bits begin with a longer code unless they are below the
    // limit, and a code plus the offset is its symbol's index.
    uint32_t limits[16], offsets[16];
    uint8_t symbols[256];
} sb_scan_table;

// A walker between two symbols, near the start of a chunk. It is packed into one word, so that no
// thread reads half of another's write.
typedef uint64_t sb_scan_place;

typedef struct sb_scan_chunk {
    sb_scan_place entry, exit;
    uint32_t block_count;
    bool is_faulty;
} sb_scan_chunk;

typedef struct sb_scan {
    sb_scan_table tables[3][2]; // for each component, DC and AC
    uint32_t luma_blocks;       // in a unit, before its two of chroma
    uint32_t block_count;       // that the header promises
    uint32_t size_bytes, chunk_count;
    const uint8_t *bytes; // the end marker follows them, and they hold no marker but restarts
    sb_scan_chunk *chunks;
    bool *is_whole; // the answer
} sb_scan;

SB_SCAN_FUNCTION bool scan_is_marker(const sb_scan *scan, uint32_t at)
{
    return at >= scan->size_bytes || (scan->bytes[at] == 0xFF && scan->bytes[at + 1] != 0);
}

typedef struct sb_scan_walker {
    uint32_t at;                 // the next byte
    uint32_t bits, bit_count;    // read, and not yet used; fewer than 24
    uint32_t block, coefficient; // within a unit, and within that block
} sb_scan_walker;

// Reads until there are 16 bits, or a marker. A byte of all ones has a zero stuffed in after it.
SB_SCAN_FUNCTION void scan_fill(const sb_scan *scan, sb_scan_walker *w)
{
    for (; w->bit_count < 16 && !scan_is_marker(scan, w->at); w->bit_count += 8) {
        const uint32_t byte = scan->bytes[w->at];
        w->bits = w->bits << 8 | byte;
        w->at += byte == 0xFF ? 2 : 1;
    }
}

// Passes a symbol and its value, or a marker and the padding before it. False for a fault.
SB_SCAN_FUNCTION bool scan_step(const sb_scan *scan, sb_scan_walker *w)
{
    const uint32_t component = w->block < scan->luma_blocks ? 0 : w->block - scan->luma_blocks + 1;
    const sb_scan_table *table = &scan->tables[component][w->coefficient > 0];
    scan_fill(scan, w);
    // Padding is ones, and no code is all ones.
    const uint32_t next = (uint32_t)(((uint64_t)w->bits << 16 | 0xFFFF) >> w->bit_count) & 0xFFFF;
    uint32_t shorter = 0;
    for (uint32_t half = 8; half > 0; half /= 2)
        shorter += next >= table->limits[shorter + half - 1] ? half : 0;
    if (next >= table->limits[shorter] || shorter >= w->bit_count) {
        const bool is_padding = w->bit_count < 8 && next == 0xFFFF;
        const bool ends_unit = w->block + w->coefficient == 0;
        w->at += scan_is_marker(scan, w->at) ? 2 : 0;
        w->bit_count = w->block = w->coefficient = 0;
        return is_padding && ends_unit;
    }
    const uint32_t symbol =
        table->symbols[((next >> (15 - shorter)) + table->offsets[shorter]) & 0xFF];
    const uint32_t zeros = symbol >> 4, value_bits = symbol & 15;
    w->bit_count -= shorter + 1;
    scan_fill(scan, w);
    const bool is_good = value_bits <= w->bit_count && (w->coefficient > 0 || zeros == 0);
    w->bit_count -= is_good ? value_bits : 0;
    const bool ends_block = w->coefficient > 0 && value_bits == 0 && zeros < 15;
    w->coefficient = ends_block ? 64 : w->coefficient + zeros + 1;
    return is_good && w->coefficient <= 64;
}

// Walks from `entry` until it has read the chunk's last byte or, in the last chunk, the end marker.
SB_SCAN_FUNCTION sb_scan_chunk scan_walk(const sb_scan *scan, sb_scan_place entry, uint32_t index)
{
    sb_scan_chunk chunk = {entry, 0, 0, false};
    const uint32_t begin = index * SB_SCAN_CHUNK_BYTES, low = (uint32_t)entry;
    const uint32_t end =
        index + 1 < scan->chunk_count ? begin + SB_SCAN_CHUNK_BYTES : scan->size_bytes + 1;
    sb_scan_walker w = {begin + (low & 0xFF), (uint32_t)(entry >> 32), low >> 8 & 0xFF,
                        low >> 16 & 0xFF, low >> 24};
    while (w.at < end) {
        chunk.is_faulty |= !scan_step(scan, &w);
        if (w.coefficient >= 64) {
            chunk.block_count++;
            w.coefficient = 0;
            w.block = w.block == scan->luma_blocks + 1 ? 0 : w.block + 1;
        }
    }
    chunk.exit = (uint64_t)(w.bits & ((1U << w.bit_count) - 1)) << 32 | w.coefficient << 24 |
                 w.block << 16 | w.bit_count << 8 | (w.at - end);
    return chunk;
}

// The chunk before is the run-up, in which to fall into step.
SB_SCAN_FUNCTION void scan_guess(const sb_scan *scan, uint32_t index)
{
    scan->chunks[index] =
        scan_walk(scan, index > 0 ? scan_walk(scan, 0, index - 1).exit : 0, index);
}

// Returns whether the chunk was out of step.
SB_SCAN_FUNCTION bool scan_correct(const sb_scan *scan, uint32_t index)
{
    const sb_scan_place entry = index > 0 ? scan->chunks[index - 1].exit : 0;
    if (scan->chunks[index].entry == entry)
        return false;
    scan->chunks[index] = scan_walk(scan, entry, index);
    return true;
}

// A chunk's share of block_count. A fault spoils the sum.
SB_SCAN_FUNCTION uint64_t scan_tally(const sb_scan *scan, uint32_t index)
{
    const sb_scan_chunk *chunk = &scan->chunks[index];
    return chunk->block_count + ((uint64_t)chunk->is_faulty << 32);
}

#endif
