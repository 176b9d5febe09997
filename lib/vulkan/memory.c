#include "vulkan/memory.h"

static bool find_type(const sb_vk *vk, uint32_t allowed, VkMemoryPropertyFlags flags,
                      uint32_t *type)
{
    for (*type = 0; *type < vk->memory.memoryTypeCount; ++*type)
        if (allowed >> *type & 1 && (vk->memory.memoryTypes[*type].propertyFlags & flags) == flags)
            return true;
    return false;
}

static bool choose_type(const sb_vk *vk, const sb_vk_memory_desc *desc, uint32_t *type,
                        sb_error *error)
{
    VkMemoryHostPointerPropertiesEXT host = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT,
        .memoryTypeBits = UINT32_MAX};
    if (desc->host_memory && !SB_CALL(error, vk, vkGetMemoryHostPointerPropertiesEXT, vk->device,
                                      SB_HOST_MEMORY_TYPE, desc->host_memory, &host))
        return false;
    const uint32_t allowed = desc->requirements.memoryTypeBits & host.memoryTypeBits;
    const VkMemoryPropertyFlags needed =
        desc->host_visible
            ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
            : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    const VkMemoryPropertyFlags wished =
        desc->host_visible ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0;
    return find_type(vk, allowed, needed | wished, type) || find_type(vk, allowed, needed, type) ||
           sb_fail(error, SB_ERROR_UNSUPPORTED, "no memory type suits it");
}

bool sb_vk_allocate(const sb_vk *vk, const sb_vk_memory_desc *desc, sb_vk_memory *memory,
                    sb_error *error)
{
    const VkDeviceSize size_bytes = desc->requirements.size;
    if (size_bytes > vk->max_allocation_bytes)
        return sb_fail(error, SB_ERROR_LIMIT, "it needs %.0f MB, and %s allocates at most %.0f MB",
                       (double)size_bytes / 1e6, vk->properties.deviceName,
                       (double)vk->max_allocation_bytes / 1e6);
    uint32_t type;
    if (!choose_type(vk, desc, &type, error))
        return false;

    const VkExportMemoryAllocateInfo exported = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .handleTypes = SB_MEMORY_HANDLE_TYPE,
    };
    const VkMemoryDedicatedAllocateInfo dedicated = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
        .pNext = desc->exportable ? &exported : NULL,
        .image = desc->image,
        .buffer = desc->buffer,
    };
    // An import of host memory must not be dedicated (VUID-VkMemoryAllocateInfo-pNext-02806).
    const VkImportMemoryHostPointerInfoEXT imported = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
        .handleType = SB_HOST_MEMORY_TYPE,
        .pHostPointer = desc->host_memory,
    };
    const VkMemoryAllocateFlagsInfo flags = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
        .pNext = desc->host_memory ? (const void *)&imported : &dedicated,
        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
    };
    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = desc->addressable ? &flags : flags.pNext,
        .allocationSize = size_bytes,
        .memoryTypeIndex = type,
    };
    if (!SB_CREATE(error, vk, memory->handle, vkAllocateMemory, &info))
        return false;
    memory->size_bytes = size_bytes;
    sb_vk_name(vk, VK_OBJECT_TYPE_DEVICE_MEMORY, memory->handle, desc->name);
    return true;
}
