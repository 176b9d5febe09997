#include "app/convert/jpeg_file.h"

#include <stdlib.h>

#include "app/convert/encode.h"
#include "base/path.h"
#include "image/read.h"

bool sb_jpeg_suits_plan(const sb_convert_plan *plan)
{
    const sb_convert_options *options = &plan->options;
    return plan->format == SB_FILE_JPEG && plan->inputs.count > 1 &&
           (options->engine.path == SB_ANY_PATH || options->engine.path == SB_PATH_CUDA) &&
           !options->target->is_lighting && options->exposure.stops == 0 &&
           plan->outputs_per_input <= SB_NVJPEG_MAX_PICTURES;
}

static const sb_grid *grid_of(const sb_convert_plan *plan)
{
    return plan->options.target->surface == SB_SURFACE_CUBE && !plan->files_for_faces
               ? sb_layout_grid(sb_convert_layout(&plan->options))
               : NULL;
}

// Returns the bytes that the planes take at `memory`, which may be NULL.
static size_t lay_out(sb_nvjpeg_job *coded, const sb_convert_job *job, const sb_baseline *jpeg,
                      const uint8_t *memory)
{
    const sb_grid *grid = grid_of(job->plan);
    const uint32_t width = job->task.result.width * (grid ? grid->columns : 1);
    const uint32_t height = job->task.result.height * (grid ? grid->rows : 1);
    size_t result_bytes = 0;
    coded->picture_count = job->plan->outputs_per_input;
    for (uint32_t i = 0; i < coded->picture_count; i++)
        result_bytes += sb_jpeg_lay_out(&coded->pictures[i].planes, width, height, true, true,
                                        memory ? memory + result_bytes : NULL);
    const size_t source_bytes = sb_jpeg_lay_out(&coded->source, jpeg->width, jpeg->height,
                                                jpeg->halved_across, jpeg->halved_down, memory);
    return SB_MAX(source_bytes, result_bytes);
}

// nvJPEG keeps a copy of the file on each side, and of the planes. The planes bound the results.
static sb_jpeg_needs find_needs(size_t file_bytes, size_t planes_bytes)
{
    return (sb_jpeg_needs){2 * file_bytes + planes_bytes, 2 * (file_bytes + planes_bytes)};
}

// Unmap `contents` even if this fails.
static bool inspect(sb_convert_job *job, sb_blob *contents, sb_baseline *jpeg)
{
    const sb_convert_plan *plan = job->plan;
    sb_error ignored;
    if (!sb_file_map(plan->inputs.paths[job->input], contents, &ignored) ||
        contents->size > SB_SCAN_MAX_BYTES ||
        !sb_baseline_inspect(*contents, &plan->options.input, jpeg, &job->notes) ||
        !sb_convert_job_run(job, SB_STAGE_INSPECT, 0, 1, &ignored) || job->skipped ||
        job->source.is_cube)
        return false;
    job->task = job->expected;
    return job->task.source.width == jpeg->width && job->task.source.height == jpeg->height;
}

bool sb_jpeg_file_estimate(const sb_convert_plan *plan, size_t input, sb_jpeg_estimate *estimate)
{
    sb_convert_job job = {plan, input};
    sb_blob contents;
    sb_baseline jpeg;
    const bool ok = inspect(&job, &contents, &jpeg);
    if (ok) {
        sb_nvjpeg_job coded;
        const size_t planes_bytes = lay_out(&coded, &job, &jpeg, NULL);
        const sb_planes *result = &coded.pictures[0].planes;
        *estimate = (sb_jpeg_estimate){
            contents.size,
            (uint64_t)jpeg.width * jpeg.height +
                (uint64_t)result->width * result->height * coded.picture_count,
            find_needs(contents.size, planes_bytes),
        };
    }
    sb_file_unmap(&contents);
    return ok;
}

// With room to spare, since freeing waits for the whole GPU.
static bool fit(sb_jpeg_memory *memory, sb_cuda *cuda, sb_cuda_place place, size_t size_bytes)
{
    if (size_bytes <= memory->size_bytes)
        return true;
    sb_error ignored;
    sb_cuda_free(cuda, place, memory->start);
    size_bytes += size_bytes / 8;
    memory->start = sb_cuda_allocate(cuda, place, size_bytes, &ignored);
    memory->size_bytes = memory->start ? size_bytes : 0;
    return memory->start;
}

static bool stage(sb_jpeg_file *file, sb_blob contents, const sb_baseline *jpeg, sb_cuda *cuda,
                  sb_jpeg_needs limit)
{
    sb_nvjpeg_job *coded = &file->coded;
    const size_t upload_bytes = sb_jpeg_upload_bytes(jpeg->size_bytes);
    const size_t planes_bytes = lay_out(coded, &file->job, jpeg, NULL);
    const sb_jpeg_needs needs = find_needs(jpeg->size_bytes, planes_bytes);
    if (needs.host_bytes > limit.host_bytes || needs.device_bytes > limit.device_bytes)
        return false;
    sb_cuda_join(cuda);
    if (!coded->packed)
        coded->packed = sb_cuda_event_create(&coded->error);
    if (!coded->packed || !fit(&file->pinned, cuda, SB_CUDA_PINNED, upload_bytes) ||
        !fit(&file->device, cuda, SB_CUDA_DEVICE, upload_bytes + planes_bytes))
        return false;
    lay_out(coded, &file->job, jpeg, (uint8_t *)file->device.start + upload_bytes);
    coded->upload = file->pinned.start;
    return sb_jpeg_upload_init(coded->upload, file->device.start, jpeg, contents.data);
}

bool sb_jpeg_file_read(sb_jpeg_file *file, const sb_convert_plan *plan, size_t input, sb_cuda *cuda,
                       sb_jpeg_needs limit)
{
    file->job = (sb_convert_job){plan, input, .by_nvjpeg = true, .written.format = "rgba8"};
    file->coded.error.status = SB_OK;
    sb_blob contents;
    sb_baseline jpeg;
    sb_error ignored;
    const bool ok = inspect(&file->job, &contents, &jpeg) &&
                    sb_baseline_find_end(contents, &jpeg) &&
                    stage(file, contents, &jpeg, cuda, limit) &&
                    sb_file_check_unchanged(plan->inputs.paths[input], contents, &ignored);
    sb_file_unmap(&contents);
    return ok;
}

static void add_fills(sb_convert_gpu *gpu, sb_planes_feed *feed, const sb_jpeg_file *file)
{
    sb_graph *graph = gpu->engine->graph;
    const sb_convert_plan *plan = file->job.plan;
    const uint32_t face_count = plan->files_for_faces ? SB_FACE_COUNT : 1;
    sb_add_planes_to_panorama(graph, feed, gpu->path, gpu->source);
    for (uint32_t picture = sb_convert_picture_count(&plan->options); picture-- > 0;) {
        const sb_convert_result result = sb_convert_gpu_add_passes(gpu, &file->job, picture);
        for (uint32_t face = 0; face < face_count; face++)
            sb_add_jpeg_pack(
                graph, &(sb_jpeg_pack_job){result.image, result.first_mip, grid_of(plan), face,
                                           &file->coded.pictures[picture + face].planes});
    }
}

void sb_jpeg_add_passes(sb_convert_gpu *gpu, sb_nvjpeg *codec, sb_planes_feed *feed,
                        sb_jpeg_file *const *files, uint32_t count)
{
    sb_graph *graph = gpu->engine->graph;
    sb_nvjpeg_job *jobs[SB_JPEG_MAX_BATCH] = {0};
    for (uint32_t i = 0; i < count; i++)
        jobs[i] = &files[i]->coded;
    sb_add_nvjpeg_decode(graph, codec, jobs, count);
    for (uint32_t i = 0; i < count; i++) {
        if (sb_convert_gpu_prepare(gpu, &files[i]->job.task, &jobs[i]->error) &&
            sb_planes_feed_set(feed, graph, &jobs[i]->source, (sb_coverage){0, 0, 1, 1},
                               &jobs[i]->error))
            add_fills(gpu, feed, files[i]);
        sb_add_nvjpeg_encode(graph, codec, jobs[i]);
    }
}

static bool write_bytes(const char *path, const sb_nvjpeg_picture *picture, sb_error *error)
{
    sb_output output;
    if (!sb_path_make_parents(path, error) || !sb_output_open(&output, path, error))
        return false;
    output.can_be_redone = true; // see sb_file_is_unfinished; nvJPEG outruns most disks
    fwrite(picture->file, 1, picture->file_bytes, output.stream);
    return sb_output_commit(&output, error);
}

bool sb_jpeg_file_write(const sb_jpeg_file *file, uint32_t output, sb_error *error)
{
    const sb_convert_job *job = &file->job;
    char *path = sb_convert_output_path(job->plan, job->input, output, error);
    const bool ok = path && (sb_convert_output_is_kept(job->plan, path) ||
                             write_bytes(path, &file->coded.pictures[output], error));
    free(path);
    return ok;
}

void sb_jpeg_file_leave_gpu(sb_jpeg_file *file, sb_cuda *cuda)
{
    sb_cuda_event_destroy(file->coded.packed);
    sb_cuda_free(cuda, SB_CUDA_PINNED, file->pinned.start);
    sb_cuda_free(cuda, SB_CUDA_DEVICE, file->device.start);
}

void sb_jpeg_file_destroy(sb_jpeg_file *file)
{
    for (uint32_t i = 0; i < SB_NVJPEG_MAX_PICTURES; i++)
        free(file->coded.pictures[i].file);
}
