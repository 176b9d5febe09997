#include "app/convert/jpeg_survey.h"

#include "app/convert/queue.h"

enum {
    SAMPLE_COUNT = 64
};

// In seconds, to be checked by compare-convert --throughput. Without hardware they are doubled,
// since such GPUs are mostly smaller than the one that was measured.
static const double cpu_pixel = 2.5e-9, cpu_byte = 35e-9;
static const double gpu_file = 1e-3, hardware_pixel = 0.05e-9, kernel_pixel = 0.4e-9;
static const double cuda_start = 0.6, nvjpeg_start = 1.1;

sb_jpeg_survey sb_jpeg_survey_plan(const sb_convert_plan *plan)
{
    sb_jpeg_survey survey = {0};
    const size_t total = plan->inputs.count, count = SB_MIN(total, SAMPLE_COUNT);
    const double weight = (double)total / (double)count;
    for (size_t i = 0; i < count; i++) {
        // A place within each share that moves on, in case kinds of file take turns.
        const size_t input = i * total / count + i % (total / count);
        sb_jpeg_estimate file;
        if (!sb_jpeg_file_estimate(plan, input, &file))
            continue;
        survey.file_count += weight;
        survey.file_bytes += weight * (double)file.file_bytes;
        survey.pixel_count += weight * (double)file.pixel_count;
        survey.largest.host_bytes = SB_MAX(survey.largest.host_bytes, file.needs.host_bytes);
        survey.largest.device_bytes = SB_MAX(survey.largest.device_bytes, file.needs.device_bytes);
    }
    return survey;
}

static double seconds_saved(const sb_jpeg_survey *survey, double gpu_pixel)
{
    const double cores = SB_MIN(sb_core_count(), SB_CONVERT_MAX_WORKERS);
    return (survey->pixel_count * cpu_pixel + survey->file_bytes * cpu_byte) / cores -
           survey->file_count * gpu_file - survey->pixel_count * gpu_pixel;
}

bool sb_jpeg_repays_start(const sb_jpeg_survey *survey, const sb_convert_plan *plan)
{
    const bool starts_cuda_anyway = plan->options.engine.path == SB_PATH_CUDA;
    return seconds_saved(survey, hardware_pixel) >
           nvjpeg_start + (starts_cuda_anyway ? 0 : cuda_start);
}

bool sb_jpeg_wins_without_hardware(const sb_jpeg_survey *survey)
{
    return seconds_saved(survey, kernel_pixel) > 0;
}
