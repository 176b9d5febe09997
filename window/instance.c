#include "window/instance.h"

#include <stdlib.h>
#include <string.h>

// From VK_EXT_layer_settings, which is newer than the oldest headers that we build with.
#ifndef VK_EXT_layer_settings
#define VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT ((VkStructureType)1000496000)
#define VK_LAYER_SETTING_TYPE_BOOL32_EXT 0
typedef struct VkLayerSettingEXT {
    const char *pLayerName, *pSettingName;
    int32_t type;
    uint32_t valueCount;
    const void *pValues;
} VkLayerSettingEXT;
typedef struct VkLayerSettingsCreateInfoEXT {
    VkStructureType sType;
    const void *pNext;
    uint32_t settingCount;
    const VkLayerSettingEXT *pSettings;
} VkLayerSettingsCreateInfoEXT;
#endif

static const char *const validation_layer = "VK_LAYER_KHRONOS_validation";

bool sb_vk_has_extension(const VkExtensionProperties *extensions, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, name) == 0)
            return true;
    return false;
}

static bool offers(const char *layer, const char *extension)
{
    VkExtensionProperties extensions[128];
    uint32_t count = SB_COUNT(extensions);
    return vkEnumerateInstanceExtensionProperties(layer, &count, extensions) >= VK_SUCCESS &&
           sb_vk_has_extension(extensions, count, extension);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL
on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
           const VkDebugUtilsMessengerCallbackDataEXT *message, void *data)
{
    (void)severity, (void)types;
    sb_instance *instance = data;
    instance->validation_error_count++;
    if (instance->on_validation)
        instance->on_validation(message->pMessage);
    return VK_FALSE;
}

// Wine refuses to load a layer by name, but Linux's loader beneath it obeys this variable.
static bool is_loaded_anyway(const char *layer)
{
    const char *layers = getenv("VK_INSTANCE_LAYERS");
    return layers && strstr(layers, layer) && !offers(layer, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
}

static bool create_handle(sb_instance *instance, const sb_instance_desc *desc,
                          const VkDebugUtilsMessengerCreateInfoEXT *messenger, sb_error *error)
{
    const char *extensions[16];
    uint32_t count = 0;
    for (; count < desc->extension_count; count++)
        extensions[count] = desc->extensions[count];
    if (instance->has_labels)
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;

    // Without the heuristic, the layer overlooks what shaders read and write.
    const VkBool32 on = VK_TRUE;
    const VkLayerSettingEXT settings[] = {
        {validation_layer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on},
        {validation_layer, "syncval_shader_accesses_heuristic", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1,
         &on},
    };
    const VkLayerSettingsCreateInfoEXT for_new_layer = {
        .sType = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
        .pNext = messenger,
        .settingCount = SB_COUNT(settings),
        .pSettings = settings,
    };
    const VkValidationFeaturesEXT for_old_layer = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .pNext = messenger,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures =
            &(VkValidationFeatureEnableEXT){
                VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT},
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "Skybridge",
                                                 .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = desc->validate && !is_loaded_anyway(validation_layer),
        .ppEnabledLayerNames = &validation_layer,
        .ppEnabledExtensionNames = extensions,
    };
    if (desc->validate && offers(validation_layer, "VK_EXT_layer_settings")) {
        // The extension stays off: older loaders refuse the name, and the layer does not need it.
        info.pNext = &for_new_layer;
    } else if (desc->validate) {
        extensions[count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
        info.pNext = &for_old_layer;
    }
    info.enabledExtensionCount = count;

    const VkResult result = vkCreateInstance(&info, NULL, &instance->handle);
    if (result != VK_SUCCESS)
        instance->handle = VK_NULL_HANDLE;
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "no Vulkan driver is installed; install your GPU's, or mesa-vulkan-drivers");
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "cannot validate: %s is not installed (package vulkan-validationlayers; on "
                       "Windows it comes with the Vulkan SDK)",
                       validation_layer);
    return sb_check_vulkan(result, "vkCreateInstance", error);
}

bool sb_instance_init(sb_instance *instance, const sb_instance_desc *desc, sb_error *error)
{
    *instance = (sb_instance){.on_validation = desc->on_validation};
    if (volkInitialize() != VK_SUCCESS)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "the Vulkan loader is not installed (package libvulkan1; on Windows it "
                       "comes with the GPU's driver)");
    instance->has_labels = desc->validate || offers(NULL, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);

    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = instance,
    };
    if (!create_handle(instance, desc, &messenger, error))
        return false;
    volkLoadInstance(instance->handle);
    return !desc->validate ||
           SB_VK_CREATE(error, instance->messenger, vkCreateDebugUtilsMessengerEXT,
                        instance->handle, &messenger);
}

void sb_instance_destroy(sb_instance *instance)
{
    if (instance->messenger)
        vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    if (instance->handle)
        vkDestroyInstance(instance->handle, NULL);
    instance->messenger = VK_NULL_HANDLE;
    instance->handle = VK_NULL_HANDLE;
}
