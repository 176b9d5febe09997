// The rules of handing over, which sb_release, sb_acquire and the graph's compiler all follow:
//
// - One API owns a resource at a time, even to read it.
// - Vulkan releases it with a barrier to VK_QUEUE_FAMILY_EXTERNAL, and then signals its timeline.
//   CUDA waits for that value.
// - Vulkan waits for the value that CUDA signalled after its last use, and then acquires it with a
//   barrier from that family.
// - While CUDA has an image, it is in the GENERAL layout. An acquire from UNDEFINED would let the
//   driver discard what CUDA wrote.
#pragma once

#include <skybridge/inspect.h>

typedef enum sb_transfer {
    SB_TRANSFER_NONE,
    SB_TRANSFER_RELEASE,
    SB_TRANSFER_ACQUIRE,
} sb_transfer;

// Zeroed, Vulkan owns it.
typedef struct sb_ownership {
    sb_executor owner;
    uint64_t released_value; // Vulkan's timeline value after its last release
    uint64_t cuda_value;     // CUDA's timeline value after its last use there
} sb_ownership;

// CUDA's side of a transfer. Semaphores are waited for and signalled at ALL_COMMANDS, so it names
// that stage to chain with them.
static inline sb_scope sb_cuda_scope(bool is_buffer)
{
    return (sb_scope){VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, 0,
                      is_buffer ? VK_IMAGE_LAYOUT_UNDEFINED : VK_IMAGE_LAYOUT_GENERAL};
}

// Vulkan's side of a barrier, where what it did or will do is not known.
static inline sb_scope sb_any_use(VkImageLayout layout)
{
    return (sb_scope){VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                      VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT, layout};
}

// The queue families before and after a barrier.
static inline uint32_t sb_family_before(sb_transfer transfer, uint32_t ours)
{
    return transfer == SB_TRANSFER_ACQUIRE ? VK_QUEUE_FAMILY_EXTERNAL
           : transfer                      ? ours
                                           : VK_QUEUE_FAMILY_IGNORED;
}

static inline uint32_t sb_family_after(sb_transfer transfer, uint32_t ours)
{
    return transfer == SB_TRANSFER_RELEASE ? VK_QUEUE_FAMILY_EXTERNAL
           : transfer                      ? ours
                                           : VK_QUEUE_FAMILY_IGNORED;
}

static inline void sb_ownership_release(sb_ownership *ownership, uint64_t vulkan_signal)
{
    ownership->owner = SB_CUDA;
    ownership->released_value = vulkan_signal;
}

// These two raise `wait` to the value of the other API's that must come first.

static inline void sb_ownership_use_in_cuda(sb_ownership *ownership, uint64_t cuda_signal,
                                            uint64_t *wait)
{
    ownership->cuda_value = cuda_signal;
    if (ownership->released_value > *wait)
        *wait = ownership->released_value;
}

static inline void sb_ownership_acquire(sb_ownership *ownership, uint64_t *wait)
{
    ownership->owner = SB_VULKAN;
    if (ownership->cuda_value > *wait)
        *wait = ownership->cuda_value;
}
