// Replaces volk's function pointers as soon as they are loaded.
#include <string.h>

#include "tests/faults/ledger.h"
#include "tests/faults/sabotage.h"
#include "tests/faults/standin.h"
#include "tests/through_volk.h"

typedef const VkAllocationCallbacks *allocator;

// Calls that can fail: X(name, kind, parameters, arguments, what to note if it succeeds, what else
// a refusal does). Vulkan leaves the outputs of a failed call undefined, so a refusal spoils them.
#define MAKES(X, name, kind, parameters, arguments, handle)          \
    X(name, kind, parameters, arguments, ledger_add(kind, #name, 1), \
      memset(handle, 0xEE, sizeof(void *)))
#define CREATES(X, kind, Type, Suffix)                                                           \
    MAKES(X, vkCreate##Type##Suffix, kind,                                                       \
          (VkDevice a, const Vk##Type##CreateInfo##Suffix *b, allocator c, Vk##Type##Suffix *d), \
          (a, b, c, d), d)
#define CREATES_PIPELINES(X, Type)                                                           \
    MAKES(X, vkCreate##Type##Pipelines, LEDGER_VULKAN,                                       \
          (VkDevice a, VkPipelineCache b, uint32_t c, const Vk##Type##PipelineCreateInfo *d, \
           allocator e, VkPipeline *f),                                                      \
          (a, b, c, d, e, f), f)
#define DOES(X, name, parameters, arguments) \
    X(name, LEDGER_VULKAN, parameters, arguments, (void)0, (void)0)
#define EXPORTS(X, name, Info)                                                      \
    X(name, LEDGER_HANDLE, (VkDevice a, const Info *b, sb_os_handle *c), (a, b, c), \
      ledger_gain_handle(*c, #name), (void)0)
#ifdef _WIN32
#define BOTH_EXPORTS(X)                                                  \
    EXPORTS(X, vkGetMemoryWin32HandleKHR, VkMemoryGetWin32HandleInfoKHR) \
    EXPORTS(X, vkGetSemaphoreWin32HandleKHR, VkSemaphoreGetWin32HandleInfoKHR)
#else
#define BOTH_EXPORTS(X)                                \
    EXPORTS(X, vkGetMemoryFdKHR, VkMemoryGetFdInfoKHR) \
    EXPORTS(X, vkGetSemaphoreFdKHR, VkSemaphoreGetFdInfoKHR)
#endif

// The objects whose two functions are named and shaped alike.
#define REGULAR_OBJECTS(EACH, X)                  \
    EACH(X, LEDGER_VULKAN, Buffer, )              \
    EACH(X, LEDGER_VULKAN, CommandPool, )         \
    EACH(X, LEDGER_VULKAN, DescriptorPool, )      \
    EACH(X, LEDGER_VULKAN, DescriptorSetLayout, ) \
    EACH(X, LEDGER_VULKAN, Fence, )               \
    EACH(X, LEDGER_VULKAN, Image, )               \
    EACH(X, LEDGER_VULKAN, ImageView, )           \
    EACH(X, LEDGER_VULKAN, PipelineLayout, )      \
    EACH(X, LEDGER_VULKAN, QueryPool, )           \
    EACH(X, LEDGER_VULKAN, Sampler, )             \
    EACH(X, LEDGER_VULKAN, Semaphore, )           \
    EACH(X, LEDGER_VULKAN, ShaderModule, )        \
    EACH(X, LEDGER_INLINE, CuFunction, NVX)       \
    EACH(X, LEDGER_INLINE, CuModule, NVX)

// clang-format off
#define FALLIBLE_CALLS(X)                                                                          \
    REGULAR_OBJECTS(CREATES, X)                                                                    \
    CREATES_PIPELINES(X, Compute)                                                                  \
    CREATES_PIPELINES(X, Graphics)                                                                 \
    MAKES(X, vkCreateDevice, LEDGER_VULKAN,                                                        \
          (VkPhysicalDevice a, const VkDeviceCreateInfo *b, allocator c, VkDevice *d),             \
          (a, b, c, d), d)                                                                         \
    MAKES(X, vkAllocateMemory, LEDGER_VULKAN,                                                      \
          (VkDevice a, const VkMemoryAllocateInfo *b, allocator c, VkDeviceMemory *d),             \
          (a, b, c, d), d)                                                                         \
    X(vkAllocateCommandBuffers, LEDGER_VULKAN, /* these go with their pool */                      \
      (VkDevice a, const VkCommandBufferAllocateInfo *b, VkCommandBuffer *c), (a, b, c),           \
      (ledger_add(LEDGER_VULKAN, "vkAllocateCommandBuffers", 1), ledger.alive[LEDGER_VULKAN]--),   \
      (void)0)                                                                                     \
    BOTH_EXPORTS(X)                                                                                \
    X(vkQueueSubmit2, LEDGER_VULKAN, (VkQueue a, uint32_t b, const VkSubmitInfo2 *c, VkFence d),   \
      (a, b, c, d), ledger.submissions++, (void)0)                                                 \
    DOES(X, vkBindBufferMemory, (VkDevice a, VkBuffer b, VkDeviceMemory c, VkDeviceSize d),        \
         (a, b, c, d))                                                                             \
    DOES(X, vkBindImageMemory, (VkDevice a, VkImage b, VkDeviceMemory c, VkDeviceSize d),          \
         (a, b, c, d))                                                                             \
    DOES(X, vkMapMemory,                                                                           \
         (VkDevice a, VkDeviceMemory b, VkDeviceSize c, VkDeviceSize d, VkFlags e, void **f),      \
         (a, b, c, d, e, f))                                                                       \
    DOES(X, vkResetCommandPool, (VkDevice a, VkCommandPool b, VkFlags c), (a, b, c))               \
    DOES(X, vkBeginCommandBuffer, (VkCommandBuffer a, const VkCommandBufferBeginInfo *b), (a, b))  \
    DOES(X, vkEndCommandBuffer, (VkCommandBuffer a), (a))
// clang-format on

// X(name, kind, type of handle).
#define DESTROYS(X, kind, Type, Suffix) X(vkDestroy##Type##Suffix, kind, Vk##Type##Suffix)
#define DESTRUCTORS(X)                     \
    REGULAR_OBJECTS(DESTROYS, X)           \
    DESTROYS(X, LEDGER_VULKAN, Pipeline, ) \
    X(vkFreeMemory, LEDGER_VULKAN, VkDeviceMemory)

#define DEFINE_FALLIBLE(name, kind, parameters, arguments, note, spoil) \
    static PFN_##name real_##name;                                      \
    static VKAPI_ATTR VkResult VKAPI_CALL counted_##name parameters     \
    {                                                                   \
        if (ledger_refuses(kind, #name))                                \
            return (spoil), VK_ERROR_OUT_OF_HOST_MEMORY;                \
        const VkResult result = real_##name arguments;                  \
        if (result == VK_SUCCESS)                                       \
            (note);                                                     \
        return result;                                                  \
    }
FALLIBLE_CALLS(DEFINE_FALLIBLE)

#define DEFINE_DESTRUCTOR(name, kind, Handle)                                           \
    static PFN_##name real_##name;                                                      \
    static VKAPI_ATTR void VKAPI_CALL counted_##name(VkDevice a, Handle b, allocator c) \
    {                                                                                   \
        ledger_add(kind, #name, -(b != VK_NULL_HANDLE));                                \
        real_##name(a, b, c);                                                           \
    }
DESTRUCTORS(DEFINE_DESTRUCTOR)

static PFN_vkDestroyDevice real_vkDestroyDevice;
static VKAPI_ATTR void VKAPI_CALL counted_vkDestroyDevice(VkDevice device, allocator callbacks)
{
    ledger_add(LEDGER_VULKAN, "vkDestroyDevice", -(device != VK_NULL_HANDLE));
    real_vkDestroyDevice(device, callbacks);
}

void real_load(VkInstance instance) LEDGER_REAL(volkLoadInstance);
void load_and_replace(VkInstance instance) LEDGER_WRAPPER(volkLoadInstance);

void load_and_replace(VkInstance instance)
{
    real_load(instance);
    if (standin_enabled)
        standin_pretend_to_export();
    sabotage_vulkan();
#define REPLACE(name, ...) real_##name = (name), (name) = counted_##name;
    FALLIBLE_CALLS(REPLACE)
    DESTRUCTORS(REPLACE)
    REPLACE(vkDestroyDevice, )
    route_library_through_volk();
}
