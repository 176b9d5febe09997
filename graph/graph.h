// The frame graph. Each frame is declared anew:
//
//     sb_graph_begin_frame(graph, &error);
//     sb_graph_add_pass(graph, &(sb_pass_desc){...});     // any number, in order
//     sb_graph_keep(graph, picture);
//     sb_graph_submit(graph, &error);
//
// A pass says what it uses and how. Barriers, layouts, ownership transfers, semaphores, labels and
// timers follow from that. One thread uses a graph, its resources and its device's queue.
//
// Once a frame has failed or a wait has given up, every later frame fails in the same way. To go
// on after SB_ERROR_CUDA, destroy the resources and the graph, and make a new one without CUDA.
#pragma once

#include "gpu/swapchain.h"
#include "graph/pass.h"
#include "graph/resource.h"
#include "profile/trace.h"

// The most frames that can be in flight. Give a host-visible buffer this many copies, and the
// current one is always the host's to read and write.
enum {
    SB_FRAME_SLOTS = 4
};

// All of these must outlive the graph.
typedef struct sb_graph_desc {
    sb_gpu *gpu;     // with none, frames are compiled but not run
    sb_cuda *cuda;   // with none, there can be no CUDA passes
    sb_trace *trace; // optional: gets every pass's time
} sb_graph_desc;

sb_graph *sb_graph_create(const sb_graph_desc *desc, sb_error *error);

// Destroy its resources first. Waits for both APIs. Returns false if Ctrl-C cut that short, in
// which case the device is still busy and must be left to the operating system. Accepts NULL.
bool sb_graph_destroy(sb_graph *graph);

const sb_gpu *sb_graph_gpu(const sb_graph *graph);

// From 1 to SB_FRAME_SLOTS; 2 at first. A ring pays only with at least as many as it has copies.
void sb_graph_set_frames_in_flight(sb_graph *graph, uint32_t count);

// Waits until there is room for another frame in flight. Nothing else in a frame blocks.
bool sb_graph_begin_frame(sb_graph *graph, sb_error *error);

// The number of the frame that was begun last, from 1.
uint64_t sb_graph_frame(const sb_graph *graph);

// Copies `desc` and its data. A mistake is reported by sb_graph_submit.
void sb_graph_add_pass(sb_graph *graph, const sb_pass_desc *desc);

// Marks an output. Passes that lead to no output are culled.
void sb_graph_keep(sb_graph *graph, sb_resource *resource);

// Marks a buffer that this frame writes, and that the host will then read through
// sb_resource_mapped.
void sb_graph_keep_for_host(sb_graph *graph, sb_resource *buffer);

// An output for this frame only, which a pass must copy to.
sb_resource *sb_graph_import_swapchain_image(sb_graph *graph, const sb_swapchain_image *image);

// Compiles the frame and enqueues it on both APIs.
bool sb_graph_submit(sb_graph *graph, sb_error *error);

// Waits for a submitted frame and all before it. Gives up with SB_ERROR_CUDA if a kernel faults or
// CUDA's signal does not come, and with SB_ERROR_INTERRUPTED two seconds after Ctrl-C.
bool sb_graph_wait(sb_graph *graph, uint64_t frame, sb_error *error);

// Waits for every submitted frame.
bool sb_graph_finish(sb_graph *graph, sb_error *error);

// The same, but after a failure too: for destroying what frames used and the graph does not own,
// such as a swapchain. Returns false if Ctrl-C cut that short.
bool sb_graph_come_to_rest(sb_graph *graph);

// The number of the last frame that has finished. Does not wait.
uint64_t sb_graph_finished_frame(sb_graph *graph);

// The frame that was submitted last, and its plan. Both last until the next frame begins.
const sb_frame *sb_graph_declaration(const sb_graph *graph);
const sb_plan *sb_graph_plan(const sb_graph *graph);

// Compiles a kernel for use in Vulkan passes. That can take a second, and would otherwise happen at
// first use, where a failure ends the graph. Another thread may call this, so long as no Vulkan
// pass launches a kernel meanwhile.
bool sb_graph_prepare_inline(sb_graph *graph, const sb_kernel *kernel, sb_error *error);
