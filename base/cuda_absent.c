// cuda.c, for a build without nvcc. No sb_cuda can be made, so only the first two functions and the
// destructors are ever called.
#include "base/cuda.h"

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

bool sb_cuda_load(sb_error *error)
{
    return sb_fail(error, SB_ERROR_UNSUPPORTED, "this program was built without nvcc");
}

// clang-format off
sb_cuda *sb_cuda_create(sb_cuda_context context, sb_cuda_stream stream, sb_error *error) { sb_cuda_load(error); return NULL; }
void sb_cuda_ask_for_more_queues(void) {}
void sb_cuda_destroy(sb_cuda *cuda) {}
void sb_cuda_join(sb_cuda *cuda) {}
bool sb_cuda_sleep_in_waits(sb_error *error) { return sb_cuda_load(error); }
const sb_cuda_device *sb_cuda_get_device(const sb_cuda *cuda) { return NULL; }
bool sb_cuda_drain(sb_cuda *cuda, int64_t timeout_ns, sb_error *error) { return sb_cuda_load(error); }
void sb_cuda_set_profiling(sb_cuda *cuda, bool on) {}
size_t sb_cuda_free_bytes(void) { return 0; }
void *sb_cuda_allocate(sb_cuda *cuda, sb_cuda_place place, size_t size_bytes, sb_error *error) { sb_cuda_load(error); return NULL; }
void sb_cuda_free(sb_cuda *cuda, sb_cuda_place place, void *memory) {}
bool sb_cuda_copy(sb_cuda *cuda, void *to, const void *from, size_t size_bytes, sb_error *error) { return sb_cuda_load(error); }
sb_cuda_stream sb_cuda_stream_create(sb_error *error) { sb_cuda_load(error); return NULL; }
void sb_cuda_stream_destroy(sb_cuda_stream stream) {}
bool sb_cuda_stream_copy(sb_cuda_stream stream, void *to, const void *from, size_t size_bytes, sb_error *error) { return sb_cuda_load(error); }
bool sb_cuda_stream_finish(sb_cuda_stream stream, sb_error *error) { return sb_cuda_load(error); }
sb_cuda_event *sb_cuda_event_create(sb_error *error) { sb_cuda_load(error); return NULL; }
void sb_cuda_event_destroy(sb_cuda_event *event) {}
bool sb_cuda_event_record(sb_cuda_event *event, sb_cuda_stream stream, sb_error *error) { return sb_cuda_load(error); }
bool sb_cuda_event_wait(sb_cuda_event *event, sb_error *error) { return sb_cuda_load(error); }
sb_cuda_module *sb_cuda_module_load(sb_cuda *cuda, const sb_blob *image, sb_error *error) { sb_cuda_load(error); return NULL; }
void sb_cuda_module_unload(sb_cuda *cuda, sb_cuda_module *module) {}
sb_cuda_function *sb_cuda_function_find(sb_cuda *cuda, sb_cuda_module *module, const char *name, sb_error *error) { sb_cuda_load(error); return NULL; }
bool sb_cuda_launch(sb_cuda *cuda, sb_cuda_function *function, VkExtent3D blocks, VkExtent3D threads, sb_blob arguments, sb_error *error) { return sb_cuda_load(error); }
bool sb_cuda_function_describe(sb_cuda *cuda, sb_cuda_function *function, int block_threads, sb_cuda_function_info *info, sb_error *error) { return sb_cuda_load(error); }
// clang-format on
// NOLINTEND(misc-unused-parameters)
