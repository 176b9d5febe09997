// skybridge convert when its inputs are videos: one after another, since each fills the machine.
#pragma once

#include "app/convert/report.h"

// As sb_convert_batch_run. Unless there is JSON, it prints a line for each video as it ends.
bool sb_convert_videos_run(const sb_convert_plan *plan, sb_trace *trace, sb_convert_report *report,
                           sb_error *error);
