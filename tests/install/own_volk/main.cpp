// volk's globals have the names of the loader's functions, so a library that called those by name
// would jump into data.
#define VOLK_IMPLEMENTATION
#include <volk.h>

#include <cstdio>
#include <cstdlib>
#include <skybridge/skybridge.h>

extern "C" const sb_blob squares_comp;
extern "C" const sb_cuda_code unused_cu;
static sb_error error = {SB_OK, "a Vulkan call failed"};

template <typename Result> static Result check(Result result)
{
    if (!result) {
        std::fprintf(stderr, "%s\n", error.message);
        std::exit(1);
    }
    return result;
}

static sb_bridge_desc create_device()
{
    check(volkInitialize() == VK_SUCCESS);
    sb_bridge_desc desc{};
    desc.get_instance_proc_addr = vkGetInstanceProcAddr;
    desc.abilities = SB_ABILITY_GRAPH;

    VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
    application.apiVersion = VK_API_VERSION_1_3;
    VkInstanceCreateInfo instance{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
    check(vkCreateInstance(&instance, nullptr, &desc.instance) == VK_SUCCESS);
    volkLoadInstance(desc.instance);
    uint32_t one = 1;
    vkEnumeratePhysicalDevices(desc.instance, &one, &desc.physical_device);

    sb_needs needs;
    check(sb_device_needs(&desc, &needs, &error));
    needs.vulkan12.pNext = &needs.vulkan13;
    const float priority = 1;
    VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO};
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    VkDeviceCreateInfo device{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &needs.vulkan12, 0, 1, &queue};
    device.enabledExtensionCount = needs.extension_count;
    device.ppEnabledExtensionNames = needs.extensions;
    check(vkCreateDevice(desc.physical_device, &device, nullptr, &desc.device) == VK_SUCCESS);
    volkLoadDevice(desc.device);
    return desc;
}

int main()
{
    const sb_bridge_desc device = create_device();
    sb_graph_desc desc{check(sb_bridge_create(&device, &error))};
    vkGetDeviceQueue(device.device, 0, 0, &desc.queue);
    sb_graph *graph = check(sb_graph_create(&desc, &error));

    sb_resource_desc buffer{"squares"};
    buffer.size_bytes = 8 * sizeof(uint32_t);
    buffer.host_visible = true;
    sb_resource *squares = check(sb_resource_create(graph, &buffer, &error));

    sb_pass_desc square{"square", SB_VULKAN, {{squares, SB_ACCESS_STORAGE_WRITE}}};
    square.run = [](sb_pass *pass, const void *) {
        const sb_shader shader{&squares_comp};
        sb_pass_dispatch(pass, &shader, {1, 1, 1}, {});
    };
    check(sb_graph_begin_frame(graph, &error));
    sb_graph_add_pass(graph, &square);
    sb_graph_keep_for_host(graph, squares);
    check(sb_graph_submit(graph, &error) && sb_graph_finish(graph, &error));

    const auto *values =
        static_cast<uint32_t *>(sb_resource_mapped(squares, sb_graph_frame(graph)));
    for (int i = 0; i < 8; i++)
        std::printf("%s%u", i ? " " : "", values[i]);
    std::printf(", and %zu bytes of PTX\n", unused_cu.ptx->size);

    sb_resource_destroy(squares);
    sb_graph_destroy(graph);
    sb_bridge_destroy(desc.bridge);
    vkDestroyDevice(device.device, nullptr);
    vkDestroyInstance(device.instance, nullptr);
}
