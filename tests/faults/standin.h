// Interop with no GPU: lavapipe pretends to export timelines, and a stand-in for libcuda uses them.
// All of the host's code runs as it would on NVIDIA's drivers, but no kernel does.
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#include "base/macros.h"

// Whether this process uses the stand-ins. Set it before starting an engine.
extern bool standin_enabled;

// Between the two stand-ins.

enum {
    STANDIN_UUID_BYTE = 0x5B
};

// Gives a function the name that cuda.h would, such as cuMemAlloc_v2.
#define STANDIN_SYMBOL(name) __asm__(STANDIN_QUOTE(name))
#define STANDIN_QUOTE(text) #text

// What can be read from an "exported" semaphore's descriptor.
typedef struct standin_timeline {
    VkDevice device;
    VkSemaphore semaphore;
    PFN_vkWaitSemaphores wait;
    PFN_vkSignalSemaphore signal;
    PFN_vkGetSemaphoreCounterValue read;
} standin_timeline;

// Replaces some of volk's function pointers.
void standin_pretend_to_export(void);
