// What the parts of `skybridge gaps` share.
#pragma once

#include "app/gaps/page.h"
#include "profile/gaps.h"
#include "profile/usage.h"

typedef enum sb_gaps_view {
    SB_GAPS_SUMMARY,
    SB_GAPS_TIMELINE,
    SB_GAPS_LIST,
    SB_GAPS_VIEW_COUNT
} sb_gaps_view;

// The part of a capture to show.
typedef struct sb_gaps_scope {
    const char *path;
    const sb_capture *capture;
    const sb_capture_gpu *gpus;
    size_t gpu_count;
    sb_period window;
    bool is_whole;     // nobody narrowed the window
    const char *range; // the one that the window was taken from, or NULL
    uint32_t top;      // how many rows a ranking shows
} sb_gaps_scope;

// Lays out the view for each GPU in turn.
bool sb_gaps_lay_out(sb_page *page, const sb_gaps_scope *scope, sb_gaps_view view, sb_error *error);

// Each lays out one GPU's part.
bool sb_gaps_add_summary(sb_page *page, const sb_gaps_scope *scope, const sb_capture_gpu *gpu,
                         sb_error *error);
bool sb_gaps_add_timeline(sb_page *page, const sb_gaps_scope *scope, const sb_capture_gpu *gpu,
                          sb_error *error);
bool sb_gaps_add_list(sb_page *page, const sb_gaps_scope *scope, const sb_capture_gpu *gpu,
                      sb_error *error);

// One gap: its length, its pattern, what ran around it and what the host did.
void sb_gaps_add_gap(sb_page *page, const sb_capture *capture, const sb_gap *gap);

typedef struct sb_pattern_words {
    const char *key; // in JSON
    const char *name, *cause, *remedy;
} sb_pattern_words;

extern const sb_pattern_words sb_gaps_patterns[SB_PATTERN_COUNT];

typedef struct sb_api_words {
    const char *key, *name; // in JSON, and in a sentence
    const char *prefix;     // before the name of its work
} sb_api_words;

extern const sb_api_words sb_gaps_apis[SB_API_COUNT];

bool sb_gaps_print_json(const sb_gaps_scope *scope, sb_error *error);

// Shows the timeline on the terminal, and follows the keys until the user quits.
bool sb_gaps_explore(const sb_gaps_scope *scope, bool has_blocks, sb_error *error);
