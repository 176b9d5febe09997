// What stands in for the rest of cuda/ in a build without cuda.h. No stream can be made, so nothing
// but the first two functions and the destructors is ever called.
#include "cuda/import.h"
#include "cuda/kernel.h"
#include "cuda/timer.h"

// NOLINTBEGIN(misc-unused-parameters)
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

static bool refuse(sb_error *error)
{
    return sb_fail(error, SB_ERROR_UNSUPPORTED, "Skybridge was built without CUDA's toolkit");
}

// clang-format off
bool sb_stream_check_device(const uint8_t uuid[VK_UUID_SIZE], sb_error *error) { return refuse(error); }
sb_stream *sb_stream_create(const uint8_t uuid[VK_UUID_SIZE], sb_bridge_desc *desc, sb_error *error) { refuse(error); return NULL; }
void sb_stream_destroy(sb_stream *stream) {}
bool sb_stream_enter(sb_stream *stream, sb_error *error) { return refuse(error); }
void sb_stream_leave(sb_stream *stream) {}
bool sb_stream_import_timeline(sb_stream *stream, sb_executor signaller, sb_os_handle handle, sb_error *error) { return refuse(error); }
bool sb_stream_await(sb_stream *stream, uint64_t value, sb_error *error) { return refuse(error); }
bool sb_stream_signal(sb_stream *stream, uint64_t value, sb_error *error) { return refuse(error); }
uint64_t sb_stream_passed(sb_stream *stream, uint64_t enqueued) { return 0; }
bool sb_stream_poll(sb_stream *stream, bool *idle, sb_error *error) { *idle = true; return refuse(error); }
void sb_stream_finish(sb_stream *stream) {}
void sb_stream_abandon(sb_stream *stream) {}
bool sb_stream_launch(sb_stream *stream, sb_function *function, const sb_kernel *kernel, VkExtent3D blocks, sb_blob arguments, sb_error *error) { return refuse(error); }

sb_import *sb_import_create(sb_stream *stream, const sb_import_source *source, sb_error *error) { refuse(error); return NULL; }
void sb_import_destroy(sb_import *import) {}
const sb_cuda_view *sb_import_view(sb_import *import, const sb_cuda_view_desc *desc, sb_error *error) { refuse(error); return NULL; }

sb_module *sb_module_load(sb_stream *stream, const void *fatbin, const char *ptx, sb_error *error) { refuse(error); return NULL; }
void sb_module_unload(sb_stream *stream, sb_module *module) {}
sb_function *sb_module_find(sb_stream *stream, sb_module *module, const char *name, sb_error *error) { refuse(error); return NULL; }

sb_timer *sb_timer_create(sb_stream *stream, uint32_t count, sb_error *error) { refuse(error); return NULL; }
void sb_timer_destroy(sb_timer *timer) {}
bool sb_timer_write(sb_timer *timer, uint32_t index, sb_error *error) { return refuse(error); }
bool sb_timer_take(sb_timer *timer, uint32_t first, uint32_t count, int64_t *times_ns, sb_error *error) { return refuse(error); }
// clang-format on
// NOLINTEND(misc-unused-parameters)
