// The bridge by itself, with the test's own command buffers and submissions. Vulkan fills each kind
// of resource, CUDA reads it and fills it again, and Vulkan reads that. The stand-in moves no
// bytes, so with it only the calls are checked.
#include <cuda.h>
#include <string.h>

#include "base/library.h"
#include "bridge/bridge.h"
#include "cuda/driver.h"
#include "cuda/format.h"
#include "tests/faults/harness.h"
#include "vulkan/buffer.h"

#define FUNCTIONS(X) X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuMemcpy3DAsync) X(cuStreamSynchronize)
SB_LIBRARY(cu, SB_CUDA_LIBRARY, FUNCTIONS)

enum {
    ROOM_BYTES = 1 << 20
};

static sb_engine *engine;
static sb_bridge *bridge;
static VkCommandPool pool;
static VkCommandBuffer commands;
static sb_vk_buffer staging;
static sb_error error;

static void begin_commands(void)
{
    vkResetCommandPool(engine->gpu->device, pool, 0);
    vkBeginCommandBuffer(commands,
                         &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
}

static void submit_and_wait(sb_sync_point wait, sb_sync_point signal)
{
    assert_ok(wait.semaphore || signal.semaphore, &error);
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
    vkEndCommandBuffer(commands);
    const uint32_t waits = wait.semaphore != NULL, signals = signal.semaphore != NULL;
    const VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                                  NULL,
                                                  waits,
                                                  &wait.value,
                                                  signals,
                                                  &signal.value};
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               &values,
                               waits,
                               &wait.semaphore,
                               &all,
                               1,
                               &commands,
                               signals,
                               &signal.semaphore};
    assert_int_equal(vkQueueSubmit(engine->gpu->queue, 1, &info, VK_NULL_HANDLE), VK_SUCCESS);
    vkQueueWaitIdle(engine->gpu->queue);
}

// Words below 0.5 as floats, and finite as halves, which every format can hold.
static void make_noise(uint32_t *words, uint64_t seed)
{
    for (size_t i = 0; i < ROOM_BYTES / 4; i++)
        words[i] = ((uint32_t)test_random(&seed) & 0x3AFF3BFF) | 0x20000000;
}

// A buffer is one row of texels of one byte.
typedef struct shape {
    VkExtent3D extent;
    uint32_t layers, texel_bytes;
    VkImageAspectFlags aspect;
} shape;

static void copy_in_cuda(const sb_cuda_view *view, shape s, void *host, bool to_host,
                         sb_cuda_stream stream)
{
    const size_t row_bytes = (size_t)s.extent.width * s.texel_bytes;
    const CUmemorytype type = view->array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
    const size_t pitch = view->row_bytes ? view->row_bytes : row_bytes;
    const CUDA_MEMCPY3D copy = {
        .srcMemoryType = to_host ? type : CU_MEMORYTYPE_HOST,
        .dstMemoryType = to_host ? CU_MEMORYTYPE_HOST : type,
        .srcHost = host,
        .dstHost = host,
        .srcArray = view->array,
        .dstArray = view->array,
        .srcDevice = (CUdeviceptr)view->pointer,
        .dstDevice = (CUdeviceptr)view->pointer,
        .srcPitch = to_host ? pitch : row_bytes,
        .dstPitch = to_host ? row_bytes : pitch,
        .srcHeight = s.extent.height,
        .dstHeight = s.extent.height,
        .WidthInBytes = row_bytes,
        .Height = s.extent.height,
        .Depth = (size_t)s.extent.depth * s.layers,
    };
    assert_int_equal(cu.cuMemcpy3DAsync(&copy, stream), CUDA_SUCCESS);
    assert_int_equal(cu.cuStreamSynchronize(stream), CUDA_SUCCESS);
}

static void copy_in_vulkan(const sb_shared *shared, shape s, bool to_host)
{
    VkImage image = sb_shared_image(shared);
    VkBuffer buffer = sb_shared_buffer(shared);
    const VkBufferImageCopy region = {.imageSubresource = {s.aspect, 0, 0, s.layers},
                                      .imageExtent = s.extent};
    const VkImageMemoryBarrier first_use = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, .image = image,
        .subresourceRange = {s.aspect, 0, VK_REMAINING_MIP_LEVELS, 0, s.layers}};
    if (buffer) {
        vkCmdCopyBuffer(commands, to_host ? buffer : staging.handle,
                        to_host ? staging.handle : buffer, 1,
                        &(VkBufferCopy){0, 0, s.extent.width});
    } else if (to_host) {
        vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                               staging.handle, 1, &region);
    } else {
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &first_use);
        vkCmdCopyBufferToImage(commands, staging.handle, image, first_use.newLayout, 1, &region);
    }
}

static CUcontext current_context(void)
{
    CUcontext context;
    assert_int_equal(cu.cuCtxGetCurrent(&context), CUDA_SUCCESS);
    return context;
}

// Takes `shared`. Returns 1 if either API saw other bytes than the other wrote.
static unsigned round_trip(sb_shared *shared, shape s, const char *what, VkFormat format)
{
    static uint32_t there[ROOM_BYTES / 4], back[ROOM_BYTES / 4];
    const size_t bytes =
        (size_t)s.extent.width * s.extent.height * s.extent.depth * s.layers * s.texel_bytes;
    const sb_cuda_view *view = shared ? sb_shared_view(shared, NULL, &error) : NULL;
    assert_ok(view, &error);
    make_noise(staging.mapped, 1);
    make_noise(back, 2);

    begin_commands();
    copy_in_vulkan(shared, s, false);
    sb_handoff handoff = {shared, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
    submit_and_wait((sb_sync_point){0}, sb_release(bridge, commands, &handoff, 1, &error));

    assert_null(current_context());
    sb_cuda_stream stream = sb_cuda_begin(bridge, &error);
    assert_ok(stream, &error);
    assert_ptr_equal(current_context(), sb_bridge_describe(bridge)->cuda_context);
    copy_in_cuda(view, s, there, true, stream);
    copy_in_cuda(view, s, back, false, stream);
    assert_ok(sb_cuda_end(bridge, &error), &error);
    const bool cuda_saw_it = memcmp(there, staging.mapped, bytes) == 0;

    begin_commands();
    handoff.layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const sb_sync_point wait = sb_acquire(bridge, commands, &handoff, 1, &error);
    copy_in_vulkan(shared, s, true);
    submit_and_wait(wait, (sb_sync_point){0});
    sb_shared_destroy(shared);
    assert_null(current_context());

    const bool right = standin_enabled || (cuda_saw_it && memcmp(back, staging.mapped, bytes) == 0);
    if (!right)
        print_message("wrong bytes: %s, format %d\n", what, format);
    return !right;
}

static VkImageCreateInfo image_of(VkFormat format, VkImageUsageFlags usage)
{
    return (VkImageCreateInfo){VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {101, 67, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT};
}

static shape shape_of(const VkImageCreateInfo *info)
{
    const sb_texel_format *texel = sb_texel_format_of(info->format);
    const uint32_t channel_bytes = texel->channel <= SB_CHANNEL_UINT8  ? 1
                                   : texel->channel <= SB_CHANNEL_HALF ? 2
                                                                       : 4;
    const bool is_depth = info->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return (shape){info->extent, info->arrayLayers, channel_bytes * texel->channel_count,
                   is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT};
}

static unsigned share_and_trip(VkImageCreateInfo info, const char *what)
{
    return round_trip(sb_share_image(bridge, &info, &error), shape_of(&info), what, info.format);
}

static void every_format_goes_there_and_back(void **state)
{
    (void)state;
    unsigned wrong = 0;
    for (const sb_texel_format *f = sb_texel_formats; f->format; f++) {
        const bool is_depth = f->format == VK_FORMAT_D16_UNORM || f->format == VK_FORMAT_D32_SFLOAT;
        const VkImageUsageFlags drawn = is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                 : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        wrong += share_and_trip(image_of(f->format, VK_IMAGE_USAGE_SAMPLED_BIT | drawn), "drawn");
        if (!is_depth)
            wrong += share_and_trip(image_of(f->format, VK_IMAGE_USAGE_SAMPLED_BIT), "sampled");
    }
    assert_int_equal(wrong, 0);
}

static void so_does_every_shape(void **state)
{
    (void)state;
    const VkImageCreateInfo plain =
        image_of(VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT);
    VkImageCreateInfo volume = plain, linear = plain, layers = plain;
    volume.imageType = VK_IMAGE_TYPE_3D;
    volume.extent.depth = 21;
    linear.tiling = VK_IMAGE_TILING_LINEAR;
    layers.arrayLayers = 5;
    layers.mipLevels = 2;
    const VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 10001,
                                       .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                                VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    unsigned wrong = share_and_trip(volume, "3D") + share_and_trip(linear, "linear");
    wrong += share_and_trip(layers, "layers");
    wrong += round_trip(sb_share_buffer(bridge, &buffer, &error), (shape){{10001, 1, 1}, 1, 1},
                        "buffer", 0);
    assert_int_equal(wrong, 0);
}

// An image or a buffer of the test's own, some way into a larger allocation.
static unsigned wrap_and_trip(VkImageCreateInfo *info)
{
    VkDevice device = engine->gpu->device;
    const VkExternalMemoryImageCreateInfo external_image = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, NULL, SB_MEMORY_HANDLE_TYPE};
    const VkExternalMemoryBufferCreateInfo external_buffer = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL, SB_MEMORY_HANDLE_TYPE};
    const VkBufferCreateInfo buffer = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &external_buffer, .size = 1001,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    sb_wrap_desc desc = {.image_info = info, .buffer_bytes = buffer.size};
    sb_vk_memory_desc memory = {"heap", .exportable = true};
    if (info) {
        info->pNext = &external_image;
        vkCreateImage(device, info, NULL, &desc.image);
        vkGetImageMemoryRequirements(device, desc.image, &memory.requirements);
    } else {
        vkCreateBuffer(device, &buffer, NULL, &desc.buffer);
        vkGetBufferMemoryRequirements(device, desc.buffer, &memory.requirements);
    }
    desc.offset_bytes = 3 * memory.requirements.alignment;
    desc.memory_bytes = memory.requirements.size += 2 * desc.offset_bytes;
    sb_vk_memory heap;
    assert_ok(sb_vk_allocate(&bridge->vk, &memory, &heap, &error), &error);
    desc.memory = heap.handle;
    if (info)
        vkBindImageMemory(device, desc.image, desc.memory, desc.offset_bytes);
    else
        vkBindBufferMemory(device, desc.buffer, desc.memory, desc.offset_bytes);

    sb_wrap_desc beyond = desc;
    beyond.offset_bytes = desc.memory_bytes - 8;
    assert_null(sb_wrap(bridge, &beyond, &error));
    assert_non_null(strstr(error.message, "do not fit"));

    const unsigned wrong = round_trip(sb_wrap(bridge, &desc, &error),
                                      info ? shape_of(info) : (shape){{1001, 1, 1}, 1, 1},
                                      "wrapped", info ? info->format : 0);
    vkDestroyImage(device, desc.image, NULL);
    vkDestroyBuffer(device, desc.buffer, NULL);
    vkFreeMemory(device, desc.memory, NULL);
    return wrong;
}

static void so_do_the_callers_own_at_an_offset(void **state)
{
    (void)state;
    VkImageCreateInfo color =
        image_of(VK_FORMAT_R16G16B16A16_SFLOAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    VkImageCreateInfo depth =
        image_of(VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    VkImageCreateInfo linear = image_of(VK_FORMAT_R32_SFLOAT, VK_IMAGE_USAGE_SAMPLED_BIT);
    linear.tiling = VK_IMAGE_TILING_LINEAR;
    unsigned wrong = wrap_and_trip(&color) + wrap_and_trip(&depth);
    wrong += wrap_and_trip(&linear) + wrap_and_trip(NULL);
    assert_int_equal(wrong, 0);
}

// Windows lets an allocation be exported only once, whatever lies in it.
static void wraps_of_one_allocation_come_and_go_in_any_order(void **state)
{
    (void)state;
    VkDevice device = engine->gpu->device;
    const VkExternalMemoryBufferCreateInfo external = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL, SB_MEMORY_HANDLE_TYPE};
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &external, .size = 1001,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    const shape bytes = {{1001, 1, 1}, 1, 1};
    const holdings before = harness_holdings();
    VkBuffer buffers[3];
    for (size_t i = 0; i < SB_COUNT(buffers); i++)
        vkCreateBuffer(device, &info, NULL, &buffers[i]);
    sb_vk_memory_desc memory = {"heap", .exportable = true};
    vkGetBufferMemoryRequirements(device, buffers[0], &memory.requirements);
    memory.requirements.size = SB_COUNT(buffers) << 16;
    sb_vk_memory heap;
    assert_ok(sb_vk_allocate(&bridge->vk, &memory, &heap, &error), &error);

    // Each is destroyed once the next has been wrapped.
    sb_shared *last = NULL;
    unsigned wrong = 0;
    for (size_t i = 0; i < SB_COUNT(buffers); i++) {
        const sb_wrap_desc desc = {heap.handle, heap.size_bytes, i << 16, .buffer = buffers[i],
                                   .buffer_bytes = info.size};
        vkBindBufferMemory(device, desc.buffer, desc.memory, desc.offset_bytes);
        sb_shared *shared = sb_wrap(bridge, &desc, &error);
        assert_ok(shared, &error);
        wrong += last ? round_trip(last, bytes, "in one allocation", 0) : 0;
        last = shared;
    }
    wrong += round_trip(last, bytes, "in one allocation", 0);
    for (size_t i = 0; i < SB_COUNT(buffers); i++)
        vkDestroyBuffer(device, buffers[i], NULL);
    vkFreeMemory(device, heap.handle, NULL);
    assert_int_equal(wrong, 0);
    harness_expect_holdings(&before, "after the wraps");
}

static void expect_refusal(bool succeeded, sb_status status, const char *message)
{
    assert_false(succeeded);
    assert_string_equal(error.message, message);
    assert_int_equal(error.status, status);
}

static void misuse_is_named_and_the_bridge_goes_on(void **state)
{
    (void)state;
    VkImageCreateInfo info = image_of(VK_FORMAT_D24_UNORM_S8_UINT, VK_IMAGE_USAGE_SAMPLED_BIT);
    expect_refusal(sb_share_image(bridge, &info, &error), SB_ERROR_UNSUPPORTED,
                   "cannot share the image: VkFormat 129 has no CUDA counterpart");
    info.format = VK_FORMAT_R8_UNORM;
    info.samples = VK_SAMPLE_COUNT_4_BIT;
    expect_refusal(
        sb_share_image(bridge, &info, &error), SB_ERROR_UNSUPPORTED,
        "cannot share the image: CUDA cannot import an image with other than one sample");
    const sb_resource_desc packed = {"packed", VK_FORMAT_R5G6B5_UNORM_PACK16, 4, 4, .shared = true};
    expect_refusal(sb_resource_create(engine->graph, &packed, &error), SB_ERROR_UNSUPPORTED,
                   "cannot create the 4x4 packed image: VkFormat 4 has no CUDA counterpart");

    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    expect_refusal(sb_share_image(bridge, &info, &error), SB_ERROR_UNSUPPORTED,
                   "cannot share the image: CUDA cannot import an image that queue families use "
                   "concurrently");
    const VkBufferCreateInfo buffer = {
        .size = 4, .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT, .sharingMode = info.sharingMode};
    expect_refusal(sb_share_buffer(bridge, &buffer, &error), SB_ERROR_UNSUPPORTED,
                   "cannot share the buffer: CUDA cannot import a buffer that queue families use "
                   "concurrently");

    info.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    sb_shared *shared = sb_share_image(bridge, &info, &error);
    assert_ok(shared, &error);
    const sb_handoff twice[] = {{shared}, {shared}};
    expect_refusal(sb_shared_view(shared, &(sb_cuda_view_desc){1}, &error), SB_ERROR_USAGE,
                   "there is no mip 1 to view");
    expect_refusal(sb_acquire(bridge, commands, twice, 1, &error).semaphore, SB_ERROR_USAGE,
                   "sb_acquire: resource 0 has not been released");
    expect_refusal(sb_release(bridge, commands, twice, 2, &error).semaphore, SB_ERROR_USAGE,
                   "sb_release: resource 1 is listed twice");
    expect_refusal(sb_release(engine->bridge, commands, twice, 1, &error).semaphore, SB_ERROR_USAGE,
                   "sb_release: resource 0 is not one of this bridge's");
    expect_refusal(sb_cuda_end(bridge, &error), SB_ERROR_USAGE,
                   "sb_cuda_end without sb_cuda_begin");
    assert_ok(sb_cuda_begin(bridge, &error), &error);
    expect_refusal(sb_cuda_begin(bridge, &error), SB_ERROR_USAGE,
                   "sb_cuda_begin again, before sb_cuda_end");
    expect_refusal(sb_release(bridge, commands, twice, 1, &error).semaphore, SB_ERROR_USAGE,
                   "sb_release between sb_cuda_begin and sb_cuda_end");
    assert_ok(sb_cuda_end(bridge, &error) && sb_bridge_check(bridge, &error), &error);
    assert_int_equal(round_trip(shared, shape_of(&info), "after misuse", info.format), 0);
}

static void it_takes_the_callers_stream_and_finds_its_context(void **state)
{
    (void)state;
    const sb_bridge_desc *lender = sb_bridge_describe(engine->bridge);
    assert_ptr_equal(sb_bridge_describe(bridge)->cuda_stream, lender->cuda_stream);
    assert_ptr_equal(sb_bridge_describe(bridge)->cuda_context, lender->cuda_context);
}

static uint64_t cuda_waited_for;
static sb_cuda_driver real_cuda;

static CUresult note_wait(const CUexternalSemaphore *semaphores,
                          const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *waits, unsigned count,
                          CUstream stream)
{
    cuda_waited_for = waits->params.fence.value;
    return real_cuda.cuWaitExternalSemaphoresAsync(semaphores, waits, count, stream);
}

// Gives it to CUDA, which works on it. Returns the value that CUDA then signals.
static uint64_t lend_to_cuda(sb_bridge *lender, sb_shared *shared)
{
    begin_commands();
    const sb_sync_point released = sb_release(lender, commands, &(sb_handoff){shared}, 1, &error);
    submit_and_wait((sb_sync_point){0}, released);
    real_cuda = lender->stream->driver;
    lender->stream->driver.cuWaitExternalSemaphoresAsync = note_wait;
    assert_ok(sb_cuda_begin(lender, &error) && sb_cuda_end(lender, &error), &error);
    lender->stream->driver = real_cuda;
    assert_int_equal(cuda_waited_for, released.value);
    sb_stream_finish(lender->stream);
    return lender->enqueued[SB_CUDA];
}

static const VkBufferCreateInfo small_buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 64,
                                                .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT};

// The round trips cannot show this, since the host waits between their steps.
static void each_api_waits_for_the_others_latest_signal(void **state)
{
    (void)state;
    sb_shared *shared = sb_share_buffer(bridge, &small_buffer, &error);
    assert_ok(shared, &error);
    const uint64_t signalled = lend_to_cuda(bridge, shared);
    begin_commands();
    const sb_sync_point wait = sb_acquire(bridge, commands, &(sb_handoff){shared}, 1, &error);
    submit_and_wait(wait, (sb_sync_point){0});
    assert_ptr_equal(wait.semaphore, bridge->timelines[SB_CUDA]);
    assert_int_equal(wait.value, signalled);
    sb_shared_destroy(shared);
}

static void nothing(sb_pass *pass, const void *data)
{
    (void)pass, (void)data;
}

static void note_batch(void *wait_value, const sb_plan_item *item)
{
    if (item->kind == SB_PLAN_BATCH)
        *(uint64_t *)wait_value = item->value;
}

static void a_graph_waits_for_cuda_work_of_the_callers_own(void **state)
{
    (void)state;
    sb_graph *graph = engine->graph;
    sb_shared *shared = sb_share_buffer(engine->bridge, &small_buffer, &error);
    const sb_resource_desc desc = {"lent", .usage = small_buffer.usage, .wrapped = shared};
    sb_resource *lent = shared ? sb_resource_create(graph, &desc, &error) : NULL;
    assert_ok(lent, &error);
    const uint64_t signalled = lend_to_cuda(engine->bridge, shared);
    assert_ok(sb_graph_begin_frame(graph, &error), &error);
    sb_graph_add_pass(graph, &(sb_pass_desc){"read", .uses = {{lent, SB_ACCESS_COPY_READ}},
                                             .run = nothing, .keep = true});
    assert_ok(sb_graph_submit(graph, &error) && sb_graph_finish(graph, &error), &error);
    uint64_t waited_for = 0;
    sb_graph_explain(graph, note_batch, &waited_for);
    sb_resource_destroy(lent);
    sb_shared_destroy(shared);
    assert_int_equal(waited_for, signalled);
}

static void a_driver_that_finds_no_gpu_is_unsupported(void **state)
{
    (void)state;
    if (!standin_enabled)
        skip(); // NVIDIA's driver looks only once
    sb_needs needs;
    static char set[] = "STANDIN_NO_DEVICE=1", cleared[] = "STANDIN_NO_DEVICE=";
    putenv(set);
    const bool ok = sb_device_needs(sb_bridge_describe(bridge), &needs, &error);
    putenv(cleared);
    expect_refusal(ok, SB_ERROR_UNSUPPORTED, "cuInit returned CUresult (100)");
    assert_int_equal(needs.extension_count, 0);
}

static bool start(void)
{
    sb_bridge_desc desc = engine->gpu->for_bridge;
    desc.abilities = 0;
    desc.cuda_stream = sb_bridge_describe(engine->bridge)->cuda_stream;
    if (!load_cu(&error) || cu.cuCtxSetCurrent(NULL))
        return false;
    bridge = sb_bridge_create(&desc, &error);

    const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                               .queueFamilyIndex = desc.queue_family};
    vkCreateCommandPool(desc.device, &pool_info, NULL, &pool);
    const VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = pool, .commandBufferCount = 1};
    const sb_vk_buffer_desc buffer = {
        "staging",
        {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = ROOM_BYTES,
         .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT},
        .host_visible = true};
    return bridge && SB_VK(&error, vkAllocateCommandBuffers, desc.device, &one, &commands) &&
           sb_vk_buffer_init(&staging, &bridge->vk, &buffer, &error);
}

int main(int argc, char **argv)
{
    (void)argc;
    sb_path path;
    engine = harness_start(argv[1], true, &path);
    assert_ok(start(), &error);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_goes_there_and_back),
        cmocka_unit_test(so_does_every_shape),
        cmocka_unit_test(so_do_the_callers_own_at_an_offset),
        cmocka_unit_test(wraps_of_one_allocation_come_and_go_in_any_order),
        cmocka_unit_test(misuse_is_named_and_the_bridge_goes_on),
        cmocka_unit_test(it_takes_the_callers_stream_and_finds_its_context),
        cmocka_unit_test(each_api_waits_for_the_others_latest_signal),
        cmocka_unit_test(a_graph_waits_for_cuda_work_of_the_callers_own),
        cmocka_unit_test(a_driver_that_finds_no_gpu_is_unsupported),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sb_vk_buffer_destroy(&staging, &bridge->vk);
    vkDestroyCommandPool(engine->gpu->device, pool, NULL);
    sb_bridge_destroy(bridge);
    return rig_stop(engine, failures);
}
