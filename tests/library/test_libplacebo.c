// The bridge on a device that libplacebo made. CUDA stamps one image with each frame's number, and
// libplacebo samples it down and keeps the result. The host waits only after the last frame.
#include <libplacebo/dispatch.h>
#include <libplacebo/shaders/sampling.h>
#include <libplacebo/vulkan.h>
#include <skybridge/bridge.h>
#include <string.h>

#include "tests/library/stamp.h"
#include "tests/test.h"

bool launch_stamp(sb_cuda_stream stream, unsigned long long image, unsigned frame);

enum {
    FRAMES = 1000,
    RESULT_BYTES = STAMP_CELLS * STAMP_CELLS * 4
};

static const VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

typedef struct host_engine {
    pl_log log;
    int validation_error_count;
    pl_vk_inst instance;
    sb_bridge_desc desc;
    sb_needs needs;

    pl_vulkan vulkan;
    pl_dispatch dispatch;
    pl_tex source, target;
    pl_buf results; // of every frame

    sb_bridge *bridge;
    sb_shared *shared;
    VkCommandPool pool;
    VkSemaphore held, returned; // timelines that count frames: from libplacebo, and back to it
} host_engine;

static VKAPI_ATTR VkBool32 VKAPI_CALL
count_error(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
            const VkDebugUtilsMessengerCallbackDataEXT *message, void *user)
{
    (void)severity, (void)types;
    host_engine *e = user;
    // libplacebo 4 breaks a rule of its own accord while it creates the device.
    if (e->desc.device) {
        e->validation_error_count++;
        print_error("%s\n", message->pMessage);
    }
    return VK_FALSE;
}

static VkSemaphore create_timeline(VkDevice device)
{
    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    VkSemaphore timeline;
    assert_int_equal(vkCreateSemaphore(device, &info, NULL, &timeline), VK_SUCCESS);
    return timeline;
}

static VKAPI_ATTR void VKAPI_CALL list_first_family(VkPhysicalDevice device, uint32_t *count,
                                                    VkQueueFamilyProperties *families)
{
    *count = 1;
    if (families)
        vkGetPhysicalDeviceQueueFamilyProperties(device, count, families);
}

// A shared image belongs to one queue family. Asked to use only one, libplacebo 4 draws on NVIDIA's
// compute family and loses the device, so it is shown the first alone, which can draw.
static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_function(VkInstance instance, const char *name)
{
    if (strcmp(name, "vkGetPhysicalDeviceQueueFamilyProperties") == 0)
        return (PFN_vkVoidFunction)list_first_family;
    return vkGetInstanceProcAddr(instance, name);
}

static void adopt_device(host_engine *e)
{
    const struct pl_vulkan_params device = {.instance = e->desc.instance,
                                            .get_proc_addr = find_function,
                                            .device = e->desc.physical_device,
                                            .queue_count = 1,
                                            .extensions = e->needs.extensions,
                                            .num_extensions = (int)e->needs.extension_count};
    e->vulkan = pl_vulkan_create(e->log, &device);
    assert_non_null(e->vulkan);
    assert_int_equal(e->vulkan->queue_graphics.index, 0);
    e->dispatch = pl_dispatch_create(e->log, e->vulkan->gpu);

    sb_error error;
    e->desc.device = e->vulkan->device;
    e->desc.queue_family = (uint32_t)e->vulkan->queue_graphics.index;
    e->bridge = sb_bridge_create(&e->desc, &error);
    assert_ok(e->bridge, &error);

    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = e->desc.queue_family};
    assert_int_equal(vkCreateCommandPool(e->desc.device, &pool, NULL, &e->pool), VK_SUCCESS);
    e->held = create_timeline(e->desc.device);
    e->returned = create_timeline(e->desc.device);
}

static void create_images(host_engine *e)
{
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {STAMP_TEXELS, STAMP_TEXELS, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT,
    };
    sb_error error;
    e->shared = sb_share_image(e->bridge, &info, &error);
    assert_ok(e->shared, &error);

    pl_gpu gpu = e->vulkan->gpu;
    const struct pl_vulkan_wrap_params source = {.image = sb_shared_image(e->shared),
                                                 .width = STAMP_TEXELS,
                                                 .height = STAMP_TEXELS,
                                                 .format = info.format,
                                                 .usage = info.usage};
    const struct pl_tex_params target = {.w = STAMP_CELLS,
                                         .h = STAMP_CELLS,
                                         .format = pl_find_named_fmt(gpu, "rgba8"),
                                         .renderable = true,
                                         .host_readable = true};
    const struct pl_buf_params results = {(size_t)FRAMES * RESULT_BYTES, .host_readable = true};
    e->source = pl_vulkan_wrap(gpu, &source);
    e->target = pl_tex_create(gpu, &target);
    e->results = pl_buf_create(gpu, &results);
    assert_true(e->source && e->target && e->results);
}

static void destroy(host_engine *e)
{
    pl_gpu_finish(e->vulkan->gpu);
    vkDeviceWaitIdle(e->desc.device);
    pl_dispatch_destroy(&e->dispatch);
    pl_tex_destroy(e->vulkan->gpu, &e->source);
    pl_tex_destroy(e->vulkan->gpu, &e->target);
    pl_buf_destroy(e->vulkan->gpu, &e->results);
    sb_shared_destroy(e->shared);
    sb_bridge_destroy(e->bridge);
    vkDestroySemaphore(e->desc.device, e->held, NULL);
    vkDestroySemaphore(e->desc.device, e->returned, NULL);
    vkDestroyCommandPool(e->desc.device, e->pool, NULL);
    pl_vulkan_destroy(&e->vulkan);
}

static VkCommandBuffer begin(const host_engine *e)
{
    const VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = e->pool, .commandBufferCount = 1};
    const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    assert_int_equal(vkAllocateCommandBuffers(e->desc.device, &one, &commands), VK_SUCCESS);
    assert_int_equal(vkBeginCommandBuffer(commands, &info), VK_SUCCESS);
    return commands;
}

// The test has one thread, and so leaves libplacebo's lock on the queue alone.
static void submit(const host_engine *e, sb_sync_point wait, VkCommandBuffer commands,
                   sb_sync_point signal)
{
    const VkTimelineSemaphoreSubmitInfo values = {
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, 1, &wait.value, 1, &signal.value};
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &wait.semaphore,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &commands,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &signal.semaphore,
    };
    VkQueue queue;
    vkGetDeviceQueue(e->desc.device, e->desc.queue_family, 0, &queue);
    assert_int_equal(vkEndCommandBuffer(commands), VK_SUCCESS);
    assert_int_equal(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE), VK_SUCCESS);
}

// The frames count from 1, and so the first waits for nothing.
static void stamp_in_cuda(const host_engine *e, uint32_t frame)
{
    sb_error error;
    const sb_cuda_view *view = sb_shared_view(e->shared, NULL, &error);
    assert_ok(view, &error);

    VkCommandBuffer commands = begin(e);
    const sb_handoff leaving = {e->shared, frame == 1 ? VK_IMAGE_LAYOUT_UNDEFINED : layout};
    const sb_sync_point released = sb_release(e->bridge, commands, &leaving, 1, &error);
    assert_ok(released.semaphore, &error);
    submit(e, (sb_sync_point){e->held, frame - 1}, commands, released);

    sb_cuda_stream stream = sb_cuda_begin(e->bridge, &error);
    assert_ok(stream, &error);
    assert_true(launch_stamp(stream, view->surface, frame));
    assert_ok(sb_cuda_end(e->bridge, &error), &error);

    commands = begin(e);
    const sb_handoff returning = {e->shared, layout};
    const sb_sync_point stamped = sb_acquire(e->bridge, commands, &returning, 1, &error);
    assert_ok(stamped.semaphore, &error);
    submit(e, stamped, commands, (sb_sync_point){e->returned, frame});
}

static void sample(const host_engine *e, uint32_t frame)
{
    pl_shader shader = pl_dispatch_begin(e->dispatch);
    const struct pl_sample_src cells = {e->source, .new_w = STAMP_CELLS, .new_h = STAMP_CELLS};
    assert_true(pl_shader_sample_nearest(shader, &cells));
    assert_true(pl_dispatch_finish(e->dispatch, &(struct pl_dispatch_params){&shader, e->target}));
    const struct pl_tex_transfer_params keep = {e->target, .buf = e->results,
                                                .buf_offset = (size_t)(frame - 1) * RESULT_BYTES};
    assert_true(pl_tex_download(e->vulkan->gpu, &keep));
}

static void lend_to_libplacebo(const host_engine *e, uint32_t frame)
{
    pl_gpu gpu = e->vulkan->gpu;
    const pl_vulkan_sem returned = {e->returned, frame}, held = {e->held, frame};
#ifdef pl_vulkan_hold_params // libplacebo 5 and later
    pl_vulkan_release_ex(gpu, pl_vulkan_release_params(.tex = e->source, .layout = layout,
                                                       .qf = VK_QUEUE_FAMILY_IGNORED,
                                                       .semaphore = returned));
    sample(e, frame);
    assert_true(pl_vulkan_hold_ex(gpu, pl_vulkan_hold_params(.tex = e->source, .layout = layout,
                                                             .qf = VK_QUEUE_FAMILY_IGNORED,
                                                             .semaphore = held)));
#else
    pl_vulkan_release(gpu, e->source, layout, returned);
    sample(e, frame);
    assert_true(pl_vulkan_hold(gpu, e->source, layout, held));
#endif
}

static int count_stale_frames(const host_engine *e)
{
    static uint32_t texels[FRAMES][STAMP_CELLS][STAMP_CELLS];
    assert_true(pl_buf_read(e->vulkan->gpu, e->results, 0, texels, sizeof texels));
    int stale_count = 0;
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        bool fresh = true;
        for (uint32_t row = 0; row < STAMP_CELLS; row++)
            for (uint32_t column = 0; column < STAMP_CELLS; column++)
                fresh &= texels[frame - 1][row][column] == STAMP(frame, column, row);
        stale_count += !fresh;
    }
    return stale_count;
}

static void libplacebo_samples_each_frame_that_cuda_wrote(void **state)
{
    host_engine *e = *state;
    adopt_device(e);
    create_images(e);
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        stamp_in_cuda(e, frame);
        lend_to_libplacebo(e, frame);
        assert_int_equal(e->validation_error_count, 0);
    }
    const int stale_count = count_stale_frames(e);
    destroy(e);
    print_message("%d of %d frames were stale\n", stale_count, FRAMES);
    assert_int_equal(stale_count, 0);
    assert_int_equal(e->validation_error_count, 0);
}

#define INSTANCE_FUNCTION(e, name) \
    ((PFN_##name)vkGetInstanceProcAddr((e).instance->instance, #name))

int main(void)
{
    host_engine e = {0};
    e.log = pl_log_create(PL_API_VER, &(struct pl_log_params){pl_log_simple, NULL, PL_LOG_ERR});
    setenv("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true", 1);
    const struct pl_vk_inst_params validated = {
        .extensions = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
        .num_extensions = 1,
        .layers = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .num_layers = 1,
    };
    e.instance = pl_vk_inst_create(e.log, &validated);
    const VkDebugUtilsMessengerCreateInfoEXT errors = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = count_error,
        .pUserData = &e,
    };
    VkDebugUtilsMessengerEXT messenger;
    if (!e.instance || INSTANCE_FUNCTION(e, vkCreateDebugUtilsMessengerEXT)(
                           e.instance->instance, &errors, NULL, &messenger) != VK_SUCCESS)
        return 1;

    const struct pl_vulkan_device_params any = {e.instance->instance, .allow_software = true};
    e.desc = (sb_bridge_desc){any.instance, pl_vulkan_choose_device(e.log, &any),
                              .get_instance_proc_addr = e.instance->get_proc_addr};

    int status = TEST_SKIPPED;
    sb_error error;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(libplacebo_samples_each_frame_that_cuda_wrote, &e)};
    if (sb_device_needs(&e.desc, &e.needs, &error))
        status = cmocka_run_group_tests(tests, NULL, NULL);
    else
        printf("skipped: %s\n", error.message);
    if (e.vulkan) // a failed test has left its device behind
        return status;
    INSTANCE_FUNCTION(e, vkDestroyDebugUtilsMessengerEXT)(any.instance, messenger, NULL);
    pl_vk_inst_destroy(&e.instance);
    pl_log_destroy(&e.log);
    return status;
}
