// What every command that renders starts with: a Vulkan device, CUDA where it can be had, a frame
// graph, and the knowledge of which paths work.
#pragma once

#include "app/cli.h"
#include "base/cuda.h"
#include "passes/cubemap.h"
#include "window/device.h"
#include "window/runner.h"

enum {
    SB_ANY_PATH = -1
};

// From the command line.
typedef struct sb_engine_options {
    int path; // an sb_path, or SB_ANY_PATH
    const char *gpu;
    bool validate;
    const char *trace; // the command creates this, so that it can start before the engine does
} sb_engine_options;

// Entries for a command's table of options.
// clang-format off
#define SB_OPTION_PATH(o) {"path", .help = "who fills the cube", .choice = &(o).path, .choices = sb_path_names}
#define SB_OPTION_GPU(o) {"gpu", .value = "INDEX|NAME", .help = "the GPU, as skybridge info lists it", .text = &(o).gpu}
#define SB_OPTION_VALIDATE(o) {"validate", .help = "run the validation layer, and fail on any error", .flag = &(o).validate}
#define SB_OPTION_TRACE(o) {"trace", .value = "FILE.json", .help = "record a trace for Perfetto and skybridge gaps", .text = &(o).trace}
#define SB_OPTION_ANGLE(name, degrees, text) {name, .value = "DEGREES", .help = (text), .number = &(degrees), .min = -1e6, .max = 1e6}
#define SB_OPTIONS_ROTATION(r)                                                           \
    SB_OPTION_ANGLE("yaw", (r).yaw_degrees, "turn the panorama; 90 brings +X to +Z"),    \
    SB_OPTION_ANGLE("pitch", (r).pitch_degrees, "tip it; 90 brings +Y to +Z"),           \
    SB_OPTION_ANGLE("roll", (r).roll_degrees, "roll it; 90 brings +X to +Y")
// clang-format on

typedef struct sb_engine_desc {
    sb_engine_options options;
    // Start every path that works. Otherwise only options.path starts, or glsl, which is the
    // quickest to start: CUDA takes longer than any one fill.
    bool all_paths;
    sb_trace *trace;                      // must outlive the engine
    const char *const *window_extensions; // with any, the device can have a swapchain
    uint32_t window_extension_count;
    bool check_cuda; // go on without CUDA unless its path passes the known-answer check
} sb_engine_desc;

typedef enum sb_path_state {
    SB_PATH_UNAVAILABLE,
    SB_PATH_PENDING, // inline, until it has been compiled and checked
    SB_PATH_READY,
} sb_path_state;

typedef struct sb_engine {
    sb_instance instance;
    sb_adapter_list adapters;
    sb_gpu *gpu;
    sb_runner runner;
    sb_bridge *bridge; // these two are the runner's
    sb_graph *graph;
    sb_cuda *cuda;  // NULL unless the cuda path works
    bool abandoned; // Ctrl-C left the device busy, so it is left to the operating system
    sb_trace *trace;
    struct {
        sb_path_state state;
        sb_error why_not;
    } paths[SB_PATH_COUNT];
    struct {
        int64_t vulkan_ns, cuda_driver_ns, cuda_context_ns, inline_compile_ns;
    } start_up;
    struct sb_thread *compiler;
} sb_engine;

// Fails if a path that was asked for by name does not work. Otherwise `paths` says which do.
sb_engine *sb_engine_create(const sb_engine_desc *desc, sb_error *error);

// Destroy the graph's resources first. `ok` is how the command has gone so far; the result is
// false too, with the error filled in, if its last frames or the validation layer failed.
// Accepts NULL.
bool sb_engine_destroy(sb_engine *engine, bool ok, sb_error *error);

// Starts compiling a pending inline path on another thread. No kernel runs.
void sb_engine_prepare_inline(sb_engine *engine);

// Likewise, and waits. The path stays pending if it compiles.
void sb_engine_compile_inline(sb_engine *engine);

// Settles a pending inline path, by its known-answer check. Call it between frames, and only once
// the path is wanted: a driver that gets an experimental kernel wrong may lose the device.
void sb_engine_check_inline(sb_engine *engine);

// Fails, saying why, unless the path works. Waits for a pending one. Accepts SB_ANY_PATH.
bool sb_engine_require_path(sb_engine *engine, int path, sb_error *error);

// After SB_ERROR_CUDA: replaces the graph with one that has no CUDA. Destroy its resources first.
bool sb_engine_drop_cuda(sb_engine *engine, const sb_error *cause, sb_error *error);
