#pragma once

#include <stdatomic.h>

#include "window/vulkan.h"

typedef struct sb_instance_desc {
    const char *const *extensions; // those that a window needs
    uint32_t extension_count;
    bool validate;                            // with synchronisation checks
    void (*on_validation)(const char *error); // called on whichever thread made the mistake
} sb_instance_desc;

typedef struct sb_instance {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    bool has_labels; // VK_EXT_debug_utils
    void (*on_validation)(const char *error);
    atomic_uint validation_error_count;
} sb_instance;

// Loads Vulkan and volk's function pointers, which then serve every device of this instance.
// `instance` must not move afterwards. Destroy it even if this fails.
bool sb_instance_init(sb_instance *instance, const sb_instance_desc *desc, sb_error *error);

// Leaves validation_error_count readable, so that errors during teardown count.
void sb_instance_destroy(sb_instance *instance);
