// Wine exports nothing. So what asks for an NT handle is checked and kept from the driver, and each
// "export" is a real handle, of a section that holds a description of the object.
#include <string.h>
#include <wchar.h>
#include <windows.h>

#include "tests/faults/standin.h"
#include "window/vulkan.h"

#define NT_HANDLE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT

const char *const standin_extensions[] = {VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME,
                                          VK_KHR_EXTERNAL_SEMAPHORE_WIN32_EXTENSION_NAME, NULL};

static PFN_vkGetPhysicalDeviceImageFormatProperties2 real_ask_of_image;
static PFN_vkGetPhysicalDeviceExternalBufferProperties real_ask_of_buffer;
static PFN_vkCreateImage real_create_image;
static PFN_vkCreateBuffer real_create_buffer;
static PFN_vkAllocateMemory real_allocate;
static PFN_vkFreeMemory real_free;

typedef struct allocation {
    VkDeviceMemory memory;
    standin_memory description;
    bool exported;
} allocation;

static allocation exportables[1024];

static allocation *find(VkDeviceMemory memory)
{
    for (size_t i = 0; i < SB_COUNT(exportables); i++)
        if (exportables[i].memory == memory)
            return &exportables[i];
    return NULL;
}

static VKAPI_ATTR VkResult VKAPI_CALL ask_of_image(VkPhysicalDevice adapter,
                                                   const VkPhysicalDeviceImageFormatInfo2 *question,
                                                   VkImageFormatProperties2 *answer)
{
    const VkPhysicalDeviceExternalImageFormatInfo *external = question->pNext;
    if (!external || external->handleType != NT_HANDLE)
        return real_ask_of_image(adapter, question, answer);
    VkPhysicalDeviceImageFormatInfo2 plain = *question;
    plain.pNext = NULL;
    const VkResult result = real_ask_of_image(adapter, &plain, answer);
    VkExternalImageFormatProperties *features = answer->pNext;
    features->externalMemoryProperties.externalMemoryFeatures =
        VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
    return result;
}

static VKAPI_ATTR void VKAPI_CALL ask_of_buffer(VkPhysicalDevice adapter,
                                                const VkPhysicalDeviceExternalBufferInfo *question,
                                                VkExternalBufferProperties *answer)
{
    if (question->handleType == NT_HANDLE)
        answer->externalMemoryProperties.externalMemoryFeatures =
            VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
    else
        real_ask_of_buffer(adapter, question, answer);
}

// The image stays external to Linux's validation layer, which would otherwise check its layout, and
// overlook the change that a release makes.
static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkImage *image)
{
    VkImageCreateInfo plain = *info;
    VkExternalMemoryImageCreateInfo for_linux;
    const VkExternalMemoryImageCreateInfo *first = info->pNext;
    if (first && first->sType == VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO) {
        standin_require(first->handleTypes == NT_HANDLE, "an image is made for OPAQUE_WIN32");
        for_linux = *first;
        for_linux.handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
        plain.pNext = &for_linux;
    }
    return real_create_image(device, &plain, allocator, image);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkBuffer *buffer)
{
    VkBufferCreateInfo plain = *info;
    const VkExternalMemoryBufferCreateInfo *first = info->pNext;
    if (first && first->sType == VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO &&
        first->handleTypes != VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT) {
        standin_require(first->handleTypes == NT_HANDLE, "a buffer is made for OPAQUE_WIN32");
        plain.pNext = first->pNext;
    }
    return real_create_buffer(device, &plain, allocator, buffer);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkDeviceMemory *memory)
{
    const VkExportMemoryAllocateInfo *exported =
        standin_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    if (!exported)
        return real_allocate(device, info, allocator, memory);
    standin_require(exported->handleTypes == NT_HANDLE, "memory is allocated for OPAQUE_WIN32");
    const VkMemoryDedicatedAllocateInfo *owner =
        standin_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO);
    allocation *unused = find(VK_NULL_HANDLE);
    const VkMemoryAllocateInfo plain = {info->sType, NULL, info->allocationSize,
                                        info->memoryTypeIndex};
    const VkResult result =
        unused ? real_allocate(device, &plain, allocator, memory) : VK_ERROR_TOO_MANY_OBJECTS;
    if (result == VK_SUCCESS)
        *unused =
            (allocation){*memory, {info->allocationSize, owner && (owner->image || owner->buffer)}};
    return result;
}

static VKAPI_ATTR void VKAPI_CALL free_memory(VkDevice device, VkDeviceMemory memory,
                                              const VkAllocationCallbacks *allocator)
{
    allocation *known = find(memory);
    if (known)
        *known = (allocation){0};
    real_free(device, memory, allocator);
}

static VkResult write_record(const void *record, size_t size_bytes, HANDLE *handle)
{
    *handle = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, 4096, NULL);
    size_t *view = MapViewOfFile(*handle, FILE_MAP_WRITE, 0, 0, 0);
    if (!view)
        return VK_ERROR_TOO_MANY_OBJECTS;
    view[0] = size_bytes;
    memcpy(view + 1, record, size_bytes);
    UnmapViewOfFile(view);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL export_memory(VkDevice device,
                                                    const VkMemoryGetWin32HandleInfoKHR *info,
                                                    HANDLE *handle)
{
    (void)device;
    allocation *known = find(info->memory);
    standin_require(info->sType == VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR &&
                        info->handleType == NT_HANDLE && known,
                    "memory is exported as OPAQUE_WIN32, and was allocated for that");
    standin_require(!known->exported, "an allocation is exported once");
    known->exported = true;
    return write_record(&known->description, sizeof known->description, handle);
}

static VKAPI_ATTR VkResult VKAPI_CALL export_semaphore(VkDevice device,
                                                       const VkSemaphoreGetWin32HandleInfoKHR *info,
                                                       HANDLE *handle)
{
    standin_require(info->sType == VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR &&
                        info->handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT,
                    "a semaphore is exported as OPAQUE_WIN32");
    const standin_timeline timeline =
        standin_export_timeline(device, info->semaphore, info->handleType);
    return write_record(&timeline, sizeof timeline, handle);
}

// From then on, whoever asks for nvcuda.dll gets it.
static void load_cuda_standin(void)
{
    wchar_t path[4096];
    GetModuleFileNameW(NULL, path, SB_COUNT(path) - 32);
    wcscpy(wcsrchr(path, L'\\'), L"\\standin\\nvcuda.dll");
    LoadLibraryW(path);
}

void standin_pretend_handles(void)
{
    load_cuda_standin();
#define REPLACE(function, real, replacement) ((real) = (function), (function) = (replacement))
    REPLACE(vkGetPhysicalDeviceImageFormatProperties2, real_ask_of_image, ask_of_image);
    REPLACE(vkGetPhysicalDeviceExternalBufferProperties, real_ask_of_buffer, ask_of_buffer);
    REPLACE(vkCreateImage, real_create_image, create_image);
    REPLACE(vkCreateBuffer, real_create_buffer, create_buffer);
    REPLACE(vkAllocateMemory, real_allocate, allocate);
    REPLACE(vkFreeMemory, real_free, free_memory);
    vkGetMemoryWin32HandleKHR = export_memory;
    vkGetSemaphoreWin32HandleKHR = export_semaphore;
}
