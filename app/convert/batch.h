#pragma once

#include "app/convert/report.h"

// Converts every input of the plan, with the stages of different files overlapping. A file that
// fails is added to the report like any other. False means that the batch itself could not go on.
bool sb_convert_batch_run(const sb_convert_plan *plan, sb_trace *trace, sb_convert_report *report,
                          sb_error *error);
