// Stands in for this folder in a build without nvcc. No context can be made, so the functions that
// need one are never reached; they exist so that no other folder needs an #if.
#include "cuda/import.h"
#include "cuda/kernel.h"
#include "cuda/memory.h"
#include "cuda/timer.h"

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void *absent(sb_error *error)
{
    sb_error_set(error, SB_ERROR_UNSUPPORTED, "this program was built without nvcc");
    return NULL;
}

bool sb_cuda_list_devices(sb_cuda_device_list *list, sb_error *error)
{
    list->count = 0;
    return absent(error);
}
sb_cuda *sb_cuda_create(const uint8_t uuid[16], sb_error *error)
{
    return absent(error);
}
void sb_cuda_destroy(sb_cuda *cuda)
{
}
const sb_cuda_device *sb_cuda_get_device(const sb_cuda *cuda)
{
    return NULL;
}
bool sb_cuda_poll(sb_cuda *cuda, bool *idle, sb_error *error)
{
    return absent(error);
}
bool sb_cuda_drain(sb_cuda *cuda, int64_t timeout_ns, sb_error *error)
{
    return absent(error);
}
void sb_cuda_set_profiling(sb_cuda *cuda, bool on)
{
}
sb_cuda_memory *sb_cuda_memory_import(sb_cuda *cuda, const sb_cuda_memory_desc *desc,
                                      sb_error *error)
{
    return absent(error);
}
void sb_cuda_memory_destroy(sb_cuda_memory *memory)
{
}
bool sb_cuda_memory_view(sb_cuda_memory *memory, const sb_cuda_view_desc *desc, uint64_t *handle,
                         sb_error *error)
{
    return absent(error);
}
sb_cuda_timeline *sb_cuda_timeline_import(sb_cuda *cuda, sb_os_handle handle, sb_error *error)
{
    return absent(error);
}
void sb_cuda_timeline_destroy(sb_cuda_timeline *timeline)
{
}
bool sb_cuda_timeline_wait(sb_cuda_timeline *timeline, uint64_t value, sb_error *error)
{
    return absent(error);
}
bool sb_cuda_timeline_signal(sb_cuda_timeline *timeline, uint64_t value, sb_error *error)
{
    return absent(error);
}
sb_cuda_module *sb_cuda_module_load(sb_cuda *cuda, const sb_blob *image, sb_error *error)
{
    return absent(error);
}
void sb_cuda_module_unload(sb_cuda *cuda, sb_cuda_module *module)
{
}
sb_cuda_function *sb_cuda_function_find(sb_cuda *cuda, sb_cuda_module *module, const char *name,
                                        sb_error *error)
{
    return absent(error);
}
bool sb_cuda_launch(sb_cuda *cuda, sb_cuda_function *function, VkExtent3D blocks,
                    VkExtent3D threads, sb_blob arguments, sb_error *error)
{
    return absent(error);
}
bool sb_cuda_function_describe(sb_cuda *cuda, sb_cuda_function *function, int block_threads,
                               sb_cuda_function_info *info, sb_error *error)
{
    return absent(error);
}
sb_cuda_timer *sb_cuda_timer_create(sb_cuda *cuda, uint32_t count, sb_error *error)
{
    return absent(error);
}
void sb_cuda_timer_destroy(sb_cuda_timer *timer)
{
}
bool sb_cuda_timer_write(sb_cuda_timer *timer, uint32_t index, sb_error *error)
{
    return absent(error);
}
bool sb_cuda_timer_take(sb_cuda_timer *timer, uint32_t index, int64_t *time_ns, sb_error *error)
{
    return absent(error);
}
void *sb_cuda_allocate(sb_cuda *cuda, sb_cuda_place place, size_t size_bytes, sb_error *error)
{
    return absent(error);
}
void sb_cuda_free(sb_cuda *cuda, sb_cuda_place place, void *memory)
{
}
bool sb_cuda_copy(sb_cuda *cuda, void *to, const void *from, size_t size_bytes, sb_error *error)
{
    return absent(error);
}
// NOLINTEND(misc-unused-parameters)
