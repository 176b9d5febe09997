// The main thread's part: a frame for each batch of files, and the terminal.
#include "app/convert/jpeg_batch.h"

#include <stdlib.h>
#include <string.h>

#include "app/convert/jpeg_queue.h"
#include "app/convert/jpeg_survey.h"
#include "base/clock.h"
#include "base/process.h"

enum {
    BATCH_WITHOUT_HARDWARE = 4
};

typedef struct jpeg_batch {
    sb_jpeg_queue queue;
    sb_convert_report *report;
    bool *finished;
    sb_convert_options options; // with the cuda path
    sb_convert_gpu gpu;
    sb_planes_feed feed;
    bool abandoned; // Ctrl-C left the GPU busy, so all of this is left to the operating system
} jpeg_batch;

// While Vulkan starts. The engine will ask again, and say why not.
static void load_cuda(void *unused)
{
    (void)unused;
    sb_cuda_load(&(sb_error){0});
}

static bool start_gpu(jpeg_batch *b, sb_error *error)
{
    sb_jpeg_queue *queue = &b->queue;
    sb_thread *loader = sb_thread_start("load CUDA", load_cuda, NULL, error);
    const bool started = sb_convert_gpu_init(&b->gpu, &b->options, queue->trace, error);
    sb_thread_join(loader);
    if (!started)
        return false;
    b->gpu.writes_source = true;
    queue->cuda = b->gpu.engine->cuda;
    const uint32_t quality = b->options.quality ? b->options.quality : SB_DEFAULT_JPEG_QUALITY;
    sb_range_begin(queue->trace, "start nvJPEG");
    if (sb_cuda_sleep_in_waits(error))
        b->queue.codec = sb_nvjpeg_create(
            &(sb_nvjpeg_desc){queue->cuda, quality, sb_jpeg_queue_encoded, queue}, error);
    sb_range_end(queue->trace);
    return b->queue.codec;
}

static bool start(jpeg_batch *b, const sb_jpeg_survey *survey, sb_error *error)
{
    sb_convert_report *report = b->report;
    const int64_t begin_ns = sb_clock_ns();
    // With eight, the encoders' streams share queues with streams that wait for a decoder, and a
    // batch runs a third slower. With 32 it only takes longer to start.
    sb_cuda_ask_for_more_queues();
    const bool started = start_gpu(b, error);
    report->start_gpu_ns += sb_clock_ns() - begin_ns;
    if (!started)
        return false;
    const uint32_t decoders = report->nvjpeg.decoder_count =
        sb_nvjpeg_decoder_count(b->queue.codec);
    if (decoders == 0 && !sb_jpeg_wins_without_hardware(survey))
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "this GPU has no JPEG decoder, and the CPU's cores are faster");
    memcpy(report->device, b->gpu.engine->gpu->adapter.properties.deviceName,
           sizeof report->device);
    report->path = b->gpu.path;
    const uint32_t batch_count =
        decoders ? SB_MIN(decoders, SB_JPEG_MAX_BATCH) : BATCH_WITHOUT_HARDWARE;
    return sb_jpeg_queue_start(&b->queue, batch_count, survey->largest, error);
}

// No worker may be reading. `ok` and the result are as for sb_engine_destroy.
static bool stop_gpu(jpeg_batch *b, bool ok, sb_error *error)
{
    if (!b->gpu.engine)
        return ok;
    const int64_t begin_ns = sb_clock_ns();
    b->abandoned = !sb_graph_come_to_rest(b->gpu.engine->graph);
    if (b->abandoned)
        return sb_fail(error, SB_ERROR_INTERRUPTED, "interrupted");
    sb_range_begin(b->queue.trace, "stop GPU");
    sb_nvjpeg_destroy(b->queue.codec);
    for (uint32_t i = 0; i < b->queue.slot_count; i++)
        sb_jpeg_file_leave_gpu(&b->queue.slots[i].file, b->queue.cuda);
    sb_planes_feed_destroy(&b->feed);
    ok = sb_convert_gpu_destroy(&b->gpu, ok, error);
    sb_range_end(b->queue.trace);
    b->report->stop_gpu_ns += sb_clock_ns() - begin_ns;
    return ok;
}

static bool submit(jpeg_batch *b, sb_error *error)
{
    sb_jpeg_queue *queue = &b->queue;
    sb_jpeg_file *files[SB_JPEG_MAX_BATCH];
    uint32_t count = 0;
    for (sb_jpeg_slot *slot; (slot = sb_jpeg_queue_first(queue, SB_JPEG_READ));) {
        slot->state = SB_JPEG_ON_GPU;
        files[count++] = &slot->file;
    }
    sb_monitor_notify_all(queue->monitor);
    sb_monitor_unlock(queue->monitor);
    const int64_t begin_ns = sb_clock_ns();
    sb_graph *graph = b->gpu.engine->graph;
    bool ok = sb_graph_begin_frame(graph, error);
    if (ok) {
        sb_jpeg_add_passes(&b->gpu, b->queue.codec, &b->feed, files, count);
        ok = sb_graph_submit(graph, error);
    }
    b->report->stage_ns[SB_STAGE_GPU] += sb_clock_ns() - begin_ns;
    sb_monitor_lock(queue->monitor);
    return ok;
}

static void retire(jpeg_batch *b)
{
    for (sb_jpeg_slot *slot; (slot = sb_jpeg_queue_first(&b->queue, SB_JPEG_OVER));) {
        sb_convert_report_add(b->report, &slot->file.job);
        b->finished[slot->file.job.input] = true;
        slot->state = SB_JPEG_FREE;
        sb_monitor_notify_all(b->queue.monitor);
    }
}

// With the lock held. A frame waits for a full batch, which takes the decoders no longer than one
// file does.
static bool run(jpeg_batch *b, sb_error *error)
{
    sb_jpeg_queue *queue = &b->queue;
    for (bool ok = true; ok;) {
        retire(b);
        sb_convert_report_progress(b->report);
        const uint32_t read_count = sb_jpeg_queue_count(queue, SB_JPEG_READ);
        const bool all_are_read = queue->next_input == queue->plan->inputs.count &&
                                  sb_jpeg_queue_count(queue, SB_JPEG_READING) == 0;
        if (read_count == queue->batch_count || (read_count > 0 && all_are_read)) {
            ok = submit(b, error);
        } else if (all_are_read && b->gpu.engine && !sb_jpeg_queue_count(queue, SB_JPEG_ON_GPU)) {
            sb_monitor_unlock(queue->monitor); // while the last files are written
            ok = stop_gpu(b, true, error);
            sb_monitor_lock(queue->monitor);
        } else if (!b->gpu.engine && !sb_jpeg_queue_count(queue, SB_JPEG_WRITING)) {
            return true;
        } else {
            sb_monitor_wait(queue->monitor, 50 * SB_MILLISECOND);
        }
        ok = ok && sb_check_interrupt(error);
    }
    return false;
}

static bool convert(jpeg_batch *b, const sb_jpeg_survey *survey, sb_error *error)
{
    sb_jpeg_queue *queue = &b->queue;
    bool ok = start(b, survey, error);
    sb_monitor_lock(queue->monitor);
    ok = ok && run(b, error);
    sb_monitor_unlock(queue->monitor);
    sb_jpeg_queue_stop(queue);
    ok = b->abandoned ? ok : stop_gpu(b, ok, error);
    sb_monitor_lock(queue->monitor);
    retire(b);
    b->report->nvjpeg.read_ns = queue->read_ns;
    b->report->nvjpeg.write_ns = queue->write_ns;
    b->report->nvjpeg.obstacle = ok ? queue->last_refusal : *error;
    sb_monitor_unlock(queue->monitor);
    return ok;
}

bool sb_convert_jpeg_batch_run(const sb_convert_plan *plan, sb_trace *trace,
                               sb_convert_report *report, bool *finished, sb_error *error)
{
    sb_error *obstacle = &report->nvjpeg.obstacle;
    if (!sb_jpeg_suits_plan(plan) || !sb_nvjpeg_load(obstacle))
        return true;
    const sb_jpeg_survey survey = sb_jpeg_survey_plan(plan);
    jpeg_batch *b =
        sb_jpeg_repays_start(&survey, plan) ? sb_allocate(1, sizeof *b, obstacle) : NULL;
    if (!b)
        return true;
    b->queue.plan = plan;
    b->queue.trace = trace;
    b->queue.monitor = sb_monitor_create(error);
    b->report = report;
    b->finished = finished;
    b->options = plan->options;
    b->options.engine.path = SB_PATH_CUDA;
    const bool ok = b->queue.monitor && convert(b, &survey, error);
    if (!b->abandoned) {
        for (uint32_t i = 0; i < b->queue.slot_count; i++)
            sb_jpeg_file_destroy(&b->queue.slots[i].file);
        sb_monitor_destroy(b->queue.monitor);
        free(b);
    }
    return ok || (error->status != SB_ERROR_INTERRUPTED && error->status != SB_ERROR_CHECK);
}
