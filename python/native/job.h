#pragma once

#include "python/native/stream.h"

// Enqueues the job on a stream of its arrays' device or, for arrays on the host, does it.
bool sb_array_job_run(const sb_array_job *job, sb_cuda_stream stream, sb_error *error);
