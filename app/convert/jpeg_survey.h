// Decides from a sample of the headers whether nvJPEG would end a batch sooner.
#pragma once

#include "app/convert/jpeg_file.h"

typedef struct sb_jpeg_survey {
    // Over the whole batch, of the files that nvJPEG could take.
    double file_count, file_bytes, pixel_count;
    sb_jpeg_needs largest; // in the sample
} sb_jpeg_survey;

sb_jpeg_survey sb_jpeg_survey_plan(const sb_convert_plan *plan);

// Before CUDA has started, when nothing is known of the GPU: whether hardware would repay the
// start.
bool sb_jpeg_repays_start(const sb_jpeg_survey *survey, const sb_convert_plan *plan);

// Once CUDA has started: whether a GPU without such hardware still beats the CPU.
bool sb_jpeg_wins_without_hardware(const sb_jpeg_survey *survey);
