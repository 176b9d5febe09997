// CUDA's half of sharing memory.
#pragma once

#include "cuda/stream.h"

// An exported allocation, and the image or the buffer that lies in it.
typedef struct sb_import_source {
    sb_os_handle handle;
    VkDeviceSize allocation_bytes;
    bool dedicated;
    VkDeviceSize offset_bytes;
    // One with optimal tiling, which sb_check_importable has accepted. Or else plain bytes:
    const VkImageCreateInfo *image;
    size_t size_bytes, row_bytes;
} sb_import_source;

typedef struct sb_import sb_import;

// Takes the handle, whether or not it succeeds.
sb_import *sb_import_create(sb_stream *stream, const sb_import_source *source, sb_error *error);

// Once the stream has finished with it, and before the Vulkan object. Accepts NULL.
void sb_import_destroy(sb_import *import);

// A view is made when it is first asked for, and belongs to the import.
const sb_cuda_view *sb_import_view(sb_import *import, const sb_cuda_view_desc *desc,
                                   sb_error *error);
