// The frame graph. Each frame is declared anew:
//
//     sb_graph_begin_frame(graph, &error);
//     sb_graph_add_pass(graph, &(sb_pass_desc){...});     // any number, in order
//     sb_graph_keep(graph, picture);
//     sb_graph_submit(graph, &error);
//
// A pass says what it uses and how. Barriers, layouts, ownership transfers, semaphores, labels and
// timers follow from that.
//
// Only a failure of the queue or of the stream ends a graph, and every later frame then fails in
// the same way. To go on after SB_ERROR_CUDA, make a new bridge and graph without CUDA.
#pragma once

#include "pass.h"

enum {
    // In one frame. A ring's previous copy counts as a resource.
    SB_MAX_PASSES = 256,
    SB_MAX_RESOURCES = 512,
    // The most frames that can be in flight. Give a host-visible buffer this many copies, and the
    // current one is always the host's to read and write.
    SB_FRAME_SLOTS = 4
};

typedef struct sb_trace_event sb_trace_event; // in inspect.h

typedef struct sb_graph_desc {
    // With neither of these, frames are compiled but not run.
    sb_bridge *bridge; // with SB_ABILITY_GRAPH
    VkQueue queue;     // of the bridge's family, and the same for all of the bridge's graphs

    void *user; // for the callbacks, which are all optional

    // Called with true before each use of the queue, and with false after it.
    void (*lock_queue)(void *user, bool lock);

    // Asked every 20 ms while the host waits for the GPU. Returning false ends the wait with
    // SB_ERROR_INTERRUPTED, and it may be tried again. The library has no time limit of its own.
    bool (*keep_waiting)(void *user, int64_t waited_ns);

    void (*trace)(void *user, const sb_trace_event *event);
    bool trace_passes; // time every pass for `trace`, whatever sb_graph_set_timing says

    uint64_t reserved[8];
} sb_graph_desc;

SB_API sb_graph *sb_graph_create(const sb_graph_desc *desc, sb_error *error);

// Destroy its resources first. Waits for its frames. Returns false if keep_waiting cut that short:
// the device is then still busy, and it and the bridge must be left to the operating system.
SB_API bool sb_graph_destroy(sb_graph *graph);

// As it was given.
SB_API sb_bridge *sb_graph_bridge(const sb_graph *graph);

// From 1 to SB_FRAME_SLOTS; 2 at first. A ring pays only with at least as many as it has copies.
SB_API void sb_graph_set_frames_in_flight(sb_graph *graph, uint32_t count);

// Waits until there is room for another frame in flight, and fails as sb_graph_wait does. A frame
// that was begun and not submitted is dropped.
SB_API bool sb_graph_begin_frame(sb_graph *graph, sb_error *error);

// The number of the frame that was begun last, from 1. A dropped frame gives its number back.
SB_API uint64_t sb_graph_frame(const sb_graph *graph);

// The next four declare the frame. A mistake in any of them is reported by sb_graph_submit.

// Copies `desc` and its data.
SB_API void sb_graph_add_pass(sb_graph *graph, const sb_pass_desc *desc);

// Marks an output. Passes that lead to no output are culled.
SB_API void sb_graph_keep(sb_graph *graph, sb_resource *resource);

// Marks a buffer that this frame writes, and that the host will then read through
// sb_resource_mapped.
SB_API void sb_graph_keep_for_host(sb_graph *graph, sb_resource *buffer);

typedef struct sb_import_desc {
    // An image's layout before and after the frame. The second is by default the first or, if that
    // is UNDEFINED, GENERAL.
    VkImageLayout entering_layout, leaving_layout;
    // Optional: waited for before its first use, and signalled after its last. A binary semaphore's
    // value is 0.
    sb_sync_point wait, signal;
    // At which `wait` is waited for, or earlier work in the queue used it. 0 means all commands.
    VkPipelineStageFlags2 stages;
    uint64_t reserved[4];
} sb_import_desc;

// Marks an output that work outside the graph uses before or after this frame, such as a
// swapchain's image. Vulkan owns it on both sides. In a frame without this call, the graph takes a
// resource to be as its own last frame left it. `desc` may be NULL.
SB_API void sb_graph_import(sb_graph *graph, sb_resource *resource, const sb_import_desc *desc);

// Compiles the frame and enqueues it on both APIs. It waits only to make what is used for the first
// time: programs, imports and timers.
//
// After a mistake in the declaration the frame is dropped, with nothing enqueued. After a pass has
// failed, the passes that follow it are skipped and what they would have written is undefined, but
// the frame is submitted, with all of its waits and signals. Either way the next frame may begin.
SB_API bool sb_graph_submit(sb_graph *graph, sb_error *error);

// Waits for a submitted frame and all before it. Fails with SB_ERROR_CUDA if a kernel faults or
// CUDA's signal is lost, and with SB_ERROR_INTERRUPTED if keep_waiting says so.
SB_API bool sb_graph_wait(sb_graph *graph, uint64_t frame, sb_error *error);

// Waits for every submitted frame.
SB_API bool sb_graph_finish(sb_graph *graph, sb_error *error);

// The same, but after a failure too: for destroying what frames used and the graph does not own,
// such as a swapchain. Returns false if keep_waiting cut that short.
SB_API bool sb_graph_come_to_rest(sb_graph *graph);

// The number of the last frame that has finished. Does not wait.
SB_API uint64_t sb_graph_finished_frame(sb_graph *graph);

// Compiles a kernel for use in Vulkan passes. That can take a second, and would otherwise happen at
// first use. Another thread may call this while the graph is in use, so long as no Vulkan pass
// launches a kernel meanwhile.
SB_API bool sb_graph_prepare_inline(sb_graph *graph, const sb_kernel *kernel, sb_error *error);
