// Pixels between the host and an image. In a buffer they are packed: rows, then the six faces of a
// cube, then its mips, largest first.
#pragma once

#include <skybridge/skybridge.h>

#include "base/error.h"

// The bytes that these mips take in a buffer.
size_t sb_transfer_bytes(const sb_resource *image, uint32_t first_mip, uint32_t mip_count);

// A host-visible buffer, which on a discrete GPU is pinned memory.
sb_resource *sb_staging_create(sb_graph *graph, const char *name, size_t size_bytes,
                               uint32_t copies, sb_error *error);

// Copies rows from the start of `staging` into a 2D image.
void sb_add_upload(sb_graph *graph, sb_resource *staging, sb_resource *image, uint32_t first_row,
                   uint32_t row_count);

// Copies mips to the start of `staging`, and marks that as an output for the host.
void sb_add_readback(sb_graph *graph, sb_resource *image, uint32_t first_mip, uint32_t mip_count,
                     sb_resource *staging);

// The same, to a place in `staging`.
void sb_add_readback_at(sb_graph *graph, sb_resource *image, uint32_t first_mip, uint32_t mip_count,
                        sb_resource *staging, size_t offset_bytes);

// Copies the start of one buffer to the start of another. `name` is the pass's.
void sb_add_buffer_copy(sb_graph *graph, const char *name, sb_resource *from, sb_resource *to,
                        size_t size_bytes);

// Fills a buffer with zeros. `name` is the pass's.
void sb_add_clear(sb_graph *graph, const char *name, sb_resource *buffer);

// These two run frames of their own and wait for them: for start-up and tests, not for each frame.
bool sb_upload_now(sb_graph *graph, const void *pixels, sb_resource *image, sb_error *error);

// Ends the frame being declared with a readback, submits it, and copies the result to `pixels`.
bool sb_submit_and_read(sb_graph *graph, sb_resource *image, uint32_t first_mip, uint32_t mip_count,
                        void *pixels, sb_error *error);
