// An image or a buffer, and its import into CUDA. The graph's resources are made of these, whether
// or not they are shared.
#pragma once

#include "bridge/bridge.h"
#include "bridge/ownership.h"
#include "cuda/import.h"
#include "vulkan/buffer.h"
#include "vulkan/image.h"

struct sb_shared {
    sb_bridge *bridge; // NULL in a graph that only compiles
    sb_vk_image image; // one of these two
    sb_vk_buffer buffer;

    sb_vk_memory memory; // where it lies, if it can be imported
    VkDeviceSize offset_bytes;
    bool dedicated;
    sb_export *exported;
    sb_import *import;

    sb_ownership ownership;
};

// These create it in memory of its own, and import nothing yet.
sb_shared *sb_shared_create_image(sb_bridge *bridge, const char *name,
                                  const VkImageCreateInfo *info, bool exportable, sb_error *error);
sb_shared *sb_shared_create_buffer(sb_bridge *bridge, const sb_vk_buffer_desc *desc,
                                   sb_error *error);

// Imports it into CUDA, unless that has been done.
bool sb_shared_import(sb_shared *shared, sb_error *error);
