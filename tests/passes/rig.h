// What the tests that need a Vulkan device share.
#pragma once

#include "app/engine.h"
#include "tests/test.h"

// Starts every path. Exits as skipped if `path_name` does not work on this machine.
sb_engine *rig_start(const char *path_name, bool validate, sb_path *path);

// A second bridge and graph on the engine's device, with CUDA only for that path. Destroy the
// runner even if this fails.
bool rig_start_runner(sb_runner *runner, const sb_engine *engine, sb_path path, sb_error *error);

// A timeline semaphore at 0. Release with vkDestroySemaphore.
VkSemaphore rig_timeline(const sb_engine *engine);

// Adds 1 to `failures` if the last frames or the validation layer failed.
int rig_stop(sb_engine *engine, int failures);

// Release the pixels of these with free.
sb_image rig_blank(uint32_t width, uint32_t height, sb_pixel_format format);

// Waves in all four channels, smooth over the whole sphere, as a photograph nearly is.
sb_image rig_waves(uint32_t width, sb_pixel_format format);

// One channel of one pixel, with 1 for full in the integer formats.
double rig_get(const sb_image *image, size_t pixel, int channel);
void rig_set(sb_image *image, size_t pixel, int channel, double value);

sb_resource *rig_upload(sb_graph *graph, const sb_image *panorama);

// Runs `job` into a new cube, and returns its faces one above the other. Any mips follow in memory.
sb_image rig_fill(sb_graph *graph, sb_cubemap_job job, sb_cube_desc cube);
