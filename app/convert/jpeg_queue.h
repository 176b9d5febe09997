// The files in flight through nvJPEG, and the workers that read and write them. The GPU is left to
// the thread that owns the frame graph (jpeg_batch.c).
#pragma once

#include "app/convert/jpeg_file.h"
#include "base/thread.h"

enum {
    // Two frames' files are on the GPU, and the others' are being read, encoded or written.
    SB_JPEG_BATCHES = 9,
    SB_JPEG_MAX_SLOTS = SB_JPEG_BATCHES * SB_JPEG_MAX_BATCH,
    SB_JPEG_MAX_WORKERS = 96,
};

typedef enum sb_jpeg_state {
    SB_JPEG_FREE, // which is where a file goes that is left to the CPU's codecs
    SB_JPEG_READING,
    SB_JPEG_READ,
    SB_JPEG_ON_GPU,
    SB_JPEG_WRITING,
    SB_JPEG_OVER,
} sb_jpeg_state;

typedef struct sb_jpeg_slot {
    sb_jpeg_file file;
    sb_jpeg_state state;
    uint32_t outputs_begun, outputs_done;
} sb_jpeg_slot;

typedef struct sb_jpeg_queue {
    const sb_convert_plan *plan;
    sb_trace *trace;
    sb_cuda *cuda;
    sb_nvjpeg *codec;
    uint32_t slot_count, batch_count;
    sb_jpeg_needs limit; // for each slot
    sb_thread *threads[SB_JPEG_MAX_WORKERS];

    sb_monitor *monitor; // guards all below
    sb_jpeg_slot slots[SB_JPEG_MAX_SLOTS];
    size_t next_input;
    uint32_t started_threads;
    bool stopping;
    sb_error last_refusal;     // of a file that the GPU had begun on
    int64_t read_ns, write_ns; // summed over threads
} sb_jpeg_queue;

// Shares the budgets of memory out, given the largest file that is expected, and starts reading.
bool sb_jpeg_queue_start(sb_jpeg_queue *queue, uint32_t batch_count, sb_jpeg_needs largest,
                         sb_error *error);

// Lets the writes that have begun finish, and joins the workers. The lock must be free.
void sb_jpeg_queue_stop(sb_jpeg_queue *queue);

// For sb_nvjpeg_desc.
void sb_jpeg_queue_encoded(void *queue, sb_nvjpeg_job *job);

// These two need the lock.
uint32_t sb_jpeg_queue_count(const sb_jpeg_queue *queue, sb_jpeg_state state);
sb_jpeg_slot *sb_jpeg_queue_first(sb_jpeg_queue *queue, sb_jpeg_state state); // by input, or NULL
