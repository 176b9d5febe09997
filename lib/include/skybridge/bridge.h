// The bridge shares images and buffers between your Vulkan device and CUDA, and hands them over.
// Each frame:
//
//     signal = sb_release(bridge, commands, handoffs, count, &error);
//     // submit `commands`, signalling that
//     stream = sb_cuda_begin(bridge, &error);
//     // kernels, cuFFT, PyTorch: anything that takes a stream
//     sb_cuda_end(bridge, &error);
//     wait = sb_acquire(bridge, next_commands, handoffs, count, &error);
//     // submit `next_commands`, waiting for that
//
// It never submits, and never waits for the device. It loads CUDA's driver at run time, and leaves
// the thread's current CUDA context as it found it.
#pragma once

#include "base.h"

// The same types as CUcontext, CUstream (or cudaStream_t) and CUarray.
typedef struct CUctx_st *sb_cuda_context;
typedef struct CUstream_st *sb_cuda_stream;
typedef struct CUarray_st *sb_cuda_array;

typedef enum sb_ability {
    SB_ABILITY_CUDA = 1,           // sharing with CUDA
    SB_ABILITY_GRAPH = 2,          // the frame graph
    SB_ABILITY_INLINE_KERNELS = 4, // kernels in the graph's Vulkan passes; experimental
    SB_ABILITY_HOST_MEMORY = 8,    // the graph's buffers in the caller's own memory
} sb_ability;

typedef struct sb_bridge_desc {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family; // of the one queue that releases and acquires
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;

    // The sb_ability bits whose needs the device was created with. 0 means SB_ABILITY_CUDA.
    // Without that bit CUDA is never loaded, and the bridge serves only to carry a graph.
    uint32_t abilities;

    // Optional, and borrowed. The default context is the stream's, or else the device's primary
    // one, which CUDA's runtime and libraries use too. The default stream is a new one.
    sb_cuda_context cuda_context;
    sb_cuda_stream cuda_stream;

    uint64_t reserved[8];
} sb_bridge_desc;

// What to create a device with.
typedef struct sb_needs {
    uint32_t api_version; // the least, for the instance and the device
    uint32_t extension_count;
    const char *extensions[16];
    // Each has its sType and no pNext. Chain them, or merge them into your own. The second is
    // needed only if api_version is 1.3.
    VkPhysicalDeviceVulkan12Features vulkan12;
    VkPhysicalDeviceVulkan13Features vulkan13;
    uint64_t reserved[8];
} sb_needs;

// Says what desc->abilities need, before there is a device: desc->device and desc->queue_family are
// not read. Fails with SB_ERROR_UNSUPPORTED, and the reason, if the physical device lacks any of
// them or CUDA does not have that GPU; `needs` is then zeroed. Any thread may call this.
SB_API bool sb_device_needs(const sb_bridge_desc *desc, sb_needs *needs, sb_error *error);

typedef struct sb_bridge sb_bridge;

// Fails with SB_ERROR_UNSUPPORTED as sb_device_needs does, or if an extension is not enabled.
SB_API sb_bridge *sb_bridge_create(const sb_bridge_desc *desc, sb_error *error);

// Destroy its graphs and shared resources first, once the queue has finished with its semaphores.
SB_API void sb_bridge_destroy(sb_bridge *bridge);

// With its defaults filled in, CUDA's context and stream among them. It lasts as the bridge does.
SB_API const sb_bridge_desc *sb_bridge_describe(const sb_bridge *bridge);

// Call this whenever one of your own waits has timed out. If a kernel has faulted or CUDA's signal
// was lost, it gives that signal from the host, which frees the queue, and fails with
// SB_ERROR_CUDA. So does every later hand-over, and what was shared is undefined. Work that is only
// slow is no failure. Does not wait.
SB_API bool sb_bridge_check(sb_bridge *bridge, sb_error *error);

// An image or a buffer that both APIs can use. Vulkan owns it at first.
typedef struct sb_shared sb_shared;

// These two create it, in device memory of its own. They fail with SB_ERROR_UNSUPPORTED for what
// CUDA cannot import: stencil, compressed and three-channel formats among others, 1D, multisampled
// and sparse images, and VK_SHARING_MODE_CONCURRENT, since a hand-over transfers ownership. An
// image with several layers and several mips gets a whole chain of mips, since CUDA would misplace
// the layers of a shorter one.
SB_API sb_shared *sb_share_image(sb_bridge *bridge, const VkImageCreateInfo *info, sb_error *error);
SB_API sb_shared *sb_share_buffer(sb_bridge *bridge, const VkBufferCreateInfo *info,
                                  sb_error *error);

// For VkExternalMemoryImageCreateInfo or its twin for buffers, and VkExportMemoryAllocateInfo.
#ifdef _WIN32
#define SB_MEMORY_HANDLE_TYPE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT
#else
#define SB_MEMORY_HANDLE_TYPE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
#endif

typedef struct sb_wrap_desc {
    VkDeviceMemory memory;
    VkDeviceSize memory_bytes; // the whole allocation
    VkDeviceSize offset_bytes; // at which the image or the buffer is bound

    // An image, and what it was created with:
    VkImage image;
    const VkImageCreateInfo *image_info;
    // Or a buffer:
    VkBuffer buffer;
    VkDeviceSize buffer_bytes;

    bool dedicated; // the memory was allocated with a VkMemoryDedicatedAllocateInfo
    uint64_t reserved[4];
} sb_wrap_desc;

// Shares an image or a buffer of your own, which stays yours. It and its memory must have been made
// with SB_MEMORY_HANDLE_TYPE, and it with exclusive sharing. Fails as the two above do.
//
// Windows lets an allocation be exported only once. The bridge does so at its first sb_wrap, and
// keeps the handle until nothing in it is wrapped. So do not export it yourself, and to replace
// what is wrapped in memory that you keep, wrap the new before you destroy the last of the old.
SB_API sb_shared *sb_wrap(sb_bridge *bridge, const sb_wrap_desc *desc, sb_error *error);

// Both APIs must have finished with it. Destroy it before what it wraps.
SB_API void sb_shared_destroy(sb_shared *shared);

// VK_NULL_HANDLE if it is the other kind.
SB_API VkImage sb_shared_image(const sb_shared *shared);
SB_API VkBuffer sb_shared_buffer(const sb_shared *shared);

typedef struct sb_cuda_view_desc {
    uint32_t mip;
    // For the texture. Zeroed: linear filtering, clamped. Integers are never filtered.
    bool nearest;
    bool wrap_u;
    bool srgb; // decode 8-bit values, as is always done for an sRGB format
    uint64_t reserved[2];
} sb_cuda_view_desc;

// How CUDA reaches a buffer, or one mip of an image. Channels are in the order of their bytes.
typedef struct sb_cuda_view {
    // A buffer, or an image with linear tiling:
    void *pointer;
    size_t size_bytes;
    size_t row_bytes; // the pitch; 0 for a buffer

    // Or an image with optimal tiling. A cube is six layers.
    sb_cuda_array array;
    unsigned long long texture; // with normalised coordinates; 0 without the sampled usage
    unsigned long long surface; // 0 without the storage usage
} sb_cuda_view;

// The view belongs to `shared`, and is made once for each descriptor, which may be NULL.
SB_API const sb_cuda_view *sb_shared_view(sb_shared *shared, const sb_cuda_view_desc *desc,
                                          sb_error *error);

typedef struct sb_handoff {
    sb_shared *shared;
    // An image's layout on Vulkan's side: before a release, and after an acquire. UNDEFINED lets a
    // release discard the contents, and leaves an acquired image in GENERAL.
    VkImageLayout layout;
    uint64_t reserved[2];
} sb_handoff;

// A value of a timeline semaphore. Wait for it, or signal it, at ALL_COMMANDS.
typedef struct sb_sync_point {
    VkSemaphore semaphore; // VK_NULL_HANDLE if the call failed
    uint64_t value;
} sb_sync_point;

// Records barriers that give these to CUDA, outside any render pass. Submit `commands`, signalling
// the result, before the bridge's next use. Fails, recording nothing, if CUDA owns one already.
SB_API sb_sync_point sb_release(sb_bridge *bridge, VkCommandBuffer commands,
                                const sb_handoff *handoffs, uint32_t count, sb_error *error);

// Makes the stream wait for every release so far, and returns it. Until sb_cuda_end, which the same
// thread must call, the bridge's context is current.
SB_API sb_cuda_stream sb_cuda_begin(sb_bridge *bridge, sb_error *error);

// Makes the stream signal that it is done, and restores the thread's context, even if it fails.
SB_API bool sb_cuda_end(sb_bridge *bridge, sb_error *error);

// Records barriers that take these back, after sb_cuda_end. The submission of `commands` must wait
// for the result. Fails, recording nothing, if Vulkan owns one already.
SB_API sb_sync_point sb_acquire(sb_bridge *bridge, VkCommandBuffer commands,
                                const sb_handoff *handoffs, uint32_t count, sb_error *error);
