// What the files of skybridge graph share: a compiled frame in words, and two ways to print it.
#pragma once

#include <cjson/cJSON.h>

#include <skybridge/skybridge.h>

#include "base/error.h"

// Adds "batches" and "culled" for the frame that was submitted last.
void sb_describe_frame(cJSON *report, const sb_graph *graph);

void sb_print_frame_text(const cJSON *report);
void sb_print_frame_dot(const cJSON *report);

static inline const cJSON *sb_json_at(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItem(object, key);
}

static inline const char *sb_json_text_at(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(sb_json_at(object, key));
}

// 0 if there is none.
static inline int sb_json_int_at(const cJSON *object, const char *key)
{
    return sb_json_at(object, key) ? sb_json_at(object, key)->valueint : 0;
}

// "cube", "cube mip 3" or "cube mips 1-10", for a use or a barrier.
typedef struct sb_subject {
    char text[96];
} sb_subject;
sb_subject sb_subject_of(const cJSON *item);

// The batch's own timeline, or the other one, as prose has it: "Vulkan" or "CUDA".
const char *sb_api_of(const cJSON *batch, bool other);
