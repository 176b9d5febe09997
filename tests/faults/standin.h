// Interop with no GPU: lavapipe pretends to export, and a stand-in for CUDA's driver imports. All
// of the host's code runs as it would on NVIDIA's drivers, but no kernel does. The stand-ins end
// the process if a call breaks a rule of sharing.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "base/macros.h"
#include "os/os.h"

// Whether this process uses the stand-ins. Set it before starting an engine.
extern bool standin_enabled;

// For the ledger. Replaces some of volk's function pointers.
void standin_pretend_to_export(void);

// Between the stand-ins' own files.

enum {
    STANDIN_UUID_BYTE = 0x5B
};

// Gives a function the name that cuda.h would, such as cuMemAlloc_v2.
#define STANDIN_SYMBOL(name) __asm__(STANDIN_QUOTE(name))
#define STANDIN_QUOTE(text) #text

static inline void standin_require(bool kept, const char *rule)
{
    if (!kept) {
        fprintf(stderr, "stand-in: a rule is broken: %s\n", rule);
        fflush(stderr);
        abort();
    }
}

static inline const void *standin_find_in_chain(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

typedef enum standin_api {
    STANDIN_VULKAN = 1,
    STANDIN_CUDA
} standin_api;

// What can be read from an "exported" semaphore's handle.
typedef struct standin_timeline {
    VkDevice device;
    VkSemaphore semaphore;
    PFN_vkWaitSemaphores wait;
    PFN_vkSignalSemaphore signal;
    PFN_vkGetSemaphoreCounterValue read;
    // Each API reports what it enqueues, so that the order can be checked.
    void (*note_wait)(VkSemaphore semaphore, uint64_t value);
    void (*note_signal)(VkSemaphore semaphore, uint64_t value, standin_api signaller);
} standin_timeline;

// What can be read from an "exported" allocation's handle on Windows.
typedef struct standin_memory {
    VkDeviceSize size_bytes;
    bool dedicated;
} standin_memory;

// standin_vulkan.c. Fails unless the semaphore was created for `type`, and not yet exported.
standin_timeline standin_export_timeline(VkDevice device, VkSemaphore semaphore,
                                         VkExternalSemaphoreHandleTypeFlagBits type);

// standin_vulkan_posix.c or standin_vulkan_windows.c: the extensions that the device lacks, ending
// with NULL, and what replaces their functions.
extern const char *const standin_extensions[];
void standin_pretend_handles(void);

// standin_cuda_posix.c or standin_cuda_windows.c. They check a handle's description, and take the
// handle if CUDA would.
struct CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st;
struct CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st;
void standin_import_memory(const struct CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st *desc);
standin_timeline standin_import_timeline(const struct CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st *desc);
