#include "app/convert/footage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/video.h"
#include "base/clock.h"
#include "base/process.h"
#include "passes/transfer.h"

// PQ's peak over diffuse white, in the purest red of BT.2020.
static const float brightest_hdr = 10000.0F / 203 * 1.67F;

static bool wants_frame(void *data, int64_t index)
{
    sb_footage *f = data;
    const sb_convert_options *options = &f->job.plan->options;
    if (options->every && index % options->every != 0)
        return false;
    const bool skips =
        options->skip_existing && sb_convert_outputs_exist(f->job.plan, f->job.input, index);
    f->skipped_count += skips;
    return !skips;
}

// Y4M gets the signal as it is. Pictures get light from HDR, and the depth that they can hold.
static sb_pixel_format choose_format(const sb_convert_plan *plan, const sb_video_color *color)
{
    if (color->transfer != SB_TRANSFER_SDR && !plan->writes_y4m)
        return SB_PIXEL_RGBA16F;
    const bool holds_8_bits = !plan->writes_y4m && plan->format == SB_FILE_JPEG;
    return color->bits > 8 && !holds_8_bits ? SB_PIXEL_RGBA16 : SB_PIXEL_RGBA8;
}

// The first frame decides the size of all.
static bool prepare(sb_footage *f, const sb_video_frame *first, sb_error *error)
{
    const sb_convert_plan *plan = f->job.plan;
    const sb_video_info *info = sb_video_describe(f->video);
    const sb_image source = sb_planes_panorama(&first->planes, info->coverage,
                                               choose_format(plan, &first->planes.color));
    const sb_tilt tilt = info->notes.tilt;
    sb_convert_options posed = plan->options; // so that no target takes the grids to match
    posed.input.pose = !sb_rotation_is_none(sb_rotation_levelled((sb_rotation){0}, tilt));
    f->job.task = posed.target->describe(&posed, (sb_convert_task){source});
    f->job.notes = info->notes;
    f->job.notes.largest_value = source.linear ? brightest_hdr : 1;
    f->y4m.color = sb_y4m_color(first->planes.color);
    if (plan->writes_y4m && f->job.task.result.linear && first->planes.color.transfer)
        return sb_fail(error, SB_ERROR_USAGE, "Y4M cannot hold --to %s of HDR video",
                       plan->options.target->name);
    return sb_convert_gpu_prepare(f->gpu, &f->job.task, error);
}

static sb_yuv_job describe_packing(const sb_footage *f, sb_convert_result result)
{
    return (sb_yuv_job){result.image,
                        result.first_mip,
                        f->job.task.result.linear,
                        sb_convert_layout(&f->job.plan->options),
                        f->y4m.color,
                        f->packed};
}

static bool start_y4m(sb_footage *f, sb_convert_result result, sb_error *error)
{
    const sb_yuv_job job = describe_packing(f, result);
    f->reel.y4m = &f->y4m;
    f->reel.results_bytes = SB_DIVIDE_UP(sb_yuv_bytes(&job), 4) * 4;
    if (f->reel.results_bytes > INT32_MAX)
        return sb_fail(error, SB_ERROR_LIMIT, "a frame of Y4M would take more than 2 GiB");
    const sb_resource_desc packed = {"packed", .size_bytes = f->reel.results_bytes};
    f->packed = sb_resource_create(f->reel.graph, &packed, error);
    return f->packed && sb_y4m_open(&f->y4m, f->job.plan, f->job.input, sb_video_describe(f->video),
                                    &job, error);
}

// Only the first frame's passes say what image the results are in.
static bool start_reel(sb_footage *f, sb_convert_result result, sb_error *error)
{
    const sb_convert_plan *plan = f->job.plan;
    f->reel = (sb_reel){
        .graph = f->gpu->engine->graph,
        .trace = f->trace,
        .results_bytes = sb_convert_picture_count(&plan->options) *
                         sb_convert_result_bytes(&plan->options, &f->job.task),
        .part_count = plan->outputs_per_input,
    };
    return (!plan->writes_y4m || start_y4m(f, result, error)) && sb_reel_init(&f->reel, error);
}

static void add_readback(sb_footage *f, sb_convert_result result, uint32_t picture,
                         sb_resource *results)
{
    sb_graph *graph = f->reel.graph;
    if (!f->reel.y4m) {
        const size_t offset_bytes =
            picture * sb_convert_result_bytes(&f->job.plan->options, &f->job.task);
        sb_add_readback_at(graph, result.image, result.first_mip, f->job.task.level_count, results,
                           offset_bytes);
        return;
    }
    const sb_yuv_job job = describe_packing(f, result);
    sb_add_yuv(graph, &job);
    sb_add_buffer_copy(graph, "readback", f->packed, results, f->reel.results_bytes);
    sb_graph_keep_for_host(graph, results);
}

// A frame of the graph for each of its pictures. Takes the video's frame unless this fails.
static bool submit(sb_footage *f, sb_video_frame *frame, sb_error *error)
{
    sb_graph *graph = f->gpu->engine->graph;
    sb_reel_slot *slot = f->reel.monitor ? sb_reel_claim(&f->reel, error) : NULL;
    if ((f->reel.monitor && !slot) ||
        !sb_planes_feed_set(&f->feed, graph, &frame->planes, sb_video_describe(f->video)->coverage,
                            error))
        return false;
    const uint32_t count = sb_convert_picture_count(&f->job.plan->options);
    for (uint32_t picture = count; picture-- > 0;) {
        if (!sb_graph_begin_frame(graph, error))
            return false;
        if (picture == count - 1)
            sb_add_planes_to_panorama(graph, &f->feed, f->gpu->path, f->gpu->source);
        const sb_convert_result result = sb_convert_gpu_add_passes(f->gpu, &f->job, picture);
        if (!slot && !(start_reel(f, result, error) && (slot = sb_reel_claim(&f->reel, error))))
            return false;
        add_readback(f, result, picture, slot->results);
        if (!sb_graph_submit(graph, error))
            return false;
    }
    slot->job = f->job;
    slot->job.frame = frame->index;
    slot->graph_frame = sb_graph_frame(graph);
    slot->job.memory = sb_resource_mapped(slot->results, slot->graph_frame);
    slot->frame = *frame;
    frame->owner = NULL;
    f->reel.submitted++;
    return true;
}

static void note_changes(sb_footage *f, const sb_video_frame *frame)
{
    const sb_video_info *info = sb_video_describe(f->video);
    const sb_image *source = &f->job.task.source;
    const sb_image now = sb_planes_panorama(&frame->planes, info->coverage, source->format);
    if (!f->was_resized && (now.width != source->width || now.height != source->height)) {
        f->was_resized = true;
        sb_image_notes_add(&f->job.notes,
                           "its size changes to %ux%u at frame %lld; the results keep theirs",
                           frame->planes.width, frame->planes.height, (long long)frame->index);
    }
    const double frames_late =
        (double)frame->begin_ns / SB_SECOND * info->rate_numerator / info->rate_denominator -
        (double)frame->index;
    if (!f->was_uneven && f->job.plan->writes_y4m && fabs(frames_late) > 0.5) {
        f->was_uneven = true;
        sb_image_notes_add(&f->job.notes, "its frame rate varies, and Y4M's cannot: each frame is "
                                          "written once, at the average rate");
    }
}

static bool convert_frame(sb_footage *f, sb_video_frame *frame, sb_error *error)
{
    sb_range_begin(f->trace, "submit");
    bool ok = f->reel.monitor || prepare(f, frame, error);
    if (ok) {
        note_changes(f, frame);
        sb_convert_report_warn(f->report, &f->job);
        ok = submit(f, frame, error);
    }
    sb_range_end(f->trace);
    // A frame that failed half way may still be read.
    if (ok || sb_graph_come_to_rest(f->gpu->engine->graph))
        sb_video_frame_release(frame);
    return ok;
}

static bool convert_frames(sb_footage *f, sb_error *error)
{
    const int64_t expected_count = SB_DIVIDE_UP(sb_video_describe(f->video)->frame_count,
                                                SB_MAX(f->job.plan->options.every, 1));
    for (;;) {
        sb_convert_report_draw_bar(f->report, f->reel.submitted, f->skipped_count,
                                   (uint64_t)expected_count);
        // While no frame comes, the GPU's are waited for, so that the workers have them at once.
        const bool gpu_is_busy = f->reel.collected < f->reel.submitted;
        sb_video_frame frame;
        sb_error fault;
        const sb_video_result result =
            sb_video_next(f->video, gpu_is_busy ? 0 : 50 * SB_MILLISECOND, &frame, &fault);
        if (result == SB_VIDEO_END)
            return !f->reel.monitor || sb_reel_finish(&f->reel, error);
        if ((result == SB_VIDEO_DAMAGED || result == SB_VIDEO_FAILED) &&
            f->job.error.status == SB_OK)
            f->job.error = fault;
        if ((result == SB_VIDEO_FRAME && !convert_frame(f, &frame, error)) ||
            !sb_reel_collect(&f->reel, result == SB_VIDEO_FRAME ? 2 : 0, error) ||
            !sb_check_interrupt(error))
            return false;
    }
}

// The workers leave what they found in their own copies of the job.
static void gather_from_workers(sb_footage *f)
{
    const sb_convert_job *first = &f->reel.slots[0].job;
    f->written_count = f->reel.retired;
    f->job.written = first->written;
    for (uint32_t i = 0; i < first->notes.warning_count; i++) {
        bool known = false;
        for (uint32_t k = 0; k < f->job.notes.warning_count; k++)
            known |= strcmp(first->notes.warnings[i], f->job.notes.warnings[k]) == 0;
        if (!known)
            sb_image_notes_add(&f->job.notes, "%s", first->notes.warnings[i]);
    }
}

bool sb_footage_convert(sb_footage *footage, sb_error *error)
{
    sb_footage *f = footage;
    const sb_engine *engine = f->gpu->engine;
    const sb_decoding_desc decoding = {sb_engine_cuda_context(engine), 0, wants_frame, f, f->trace};
    bool ok = sb_video_start(f->video, &decoding, error);
    if (ok)
        sb_say_if_on_cpu(f->video, f->job.plan->inputs.paths[f->job.input], engine,
                         &f->report->told_of_cpu);
    ok = ok && convert_frames(f, error);
    if (!sb_graph_come_to_rest(engine->graph))
        f->video = NULL; // what the GPU may be reading is left to the operating system
    sb_reel_destroy(&f->reel);
    if (f->video)
        sb_video_stop(f->video);
    gather_from_workers(f);
    sb_planes_feed_destroy(&f->feed);
    sb_resource_destroy(f->packed);
    return sb_y4m_close(&f->y4m, ok, error);
}
