// JPEG to JPEG through nvJPEG, so that no picture is ever in the host's memory.
#pragma once

#include "app/convert/report.h"

// Converts what it can, if that is the faster way, and sets `finished` for each input that it has
// reported. Whatever stops nvJPEG only leaves the rest to the CPU's codecs. So this fails only for
// Ctrl-C and for the validation layer.
bool sb_convert_jpeg_batch_run(const sb_convert_plan *plan, sb_trace *trace,
                               sb_convert_report *report, bool *finished, sb_error *error);
