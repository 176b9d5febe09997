// The last stage of a job: from the results in its memory to files.
#pragma once

#include "app/convert/job.h"

// Fails if the outputs' format cannot take what the header says that they will be.
bool sb_convert_check_size(const sb_convert_job *job, sb_error *error);

// Writes one of the job's outputs. The first also fills in job->written, and may add warnings.
bool sb_convert_encode(sb_convert_job *job, uint32_t output, uint32_t thread_count,
                       sb_error *error);
