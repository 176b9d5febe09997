#include "python/native/job.h"

#include "base/thread.h"

enum {
    PIXELS_A_THREAD = 1 << 17 // fewer would not repay starting it
};

static void run_row(void *data, size_t index)
{
    const sb_array_job *job = data;
    const size_t height = (size_t)job->result.height;
    sb_array_job_run_row(job, (int)(index / height), (int)(index % height));
}

bool sb_array_job_run(const sb_array_job *job, sb_cuda_stream stream, sb_error *error)
{
    if (job->source.device != SB_ON_HOST)
        return sb_array_stream_launch((sb_array_stream){job->source.device, stream}, job, error);
    const size_t rows = (size_t)job->result.count * (size_t)job->result.height;
    const size_t useful = rows * (size_t)job->result.width / PIXELS_A_THREAD;
    const size_t cores = useful > 1 ? sb_core_count() : 1;
    sb_parallel_for(rows, (uint32_t)SB_CLAMP(useful, 1, cores), run_row, (void *)job);
    return true;
}
