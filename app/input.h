// The options that say how to read a picture, for every command that takes one.
#pragma once

#include "app/cli.h"
#include "image/input.h"
#include "image/notes.h"
#include "passes/cubemap.h"

// By sb_from, and ending with NULL.
extern const char *const sb_from_names[];

bool sb_parse_eye(const char *text, void *eye, sb_error *error);
bool sb_parse_span(const char *text, void *span, sb_error *error);

// Entries of an sb_option table, for the sb_input_options `o`.
// clang-format off
#define SB_OPTIONS_INPUT(o)                                                                        \
    {"from", .help = "how the input shows the sphere (as its tags say)", .choice = &(o).from, .choices = sb_from_names}, \
    {"span", .value = "WxH", .help = "the degrees that the input covers (as its tags say)", .parse = sb_parse_span, .target = &(o).span}, \
    {"eye", .value = "left|right", .help = "take one half of a stereo pair", .parse = sb_parse_eye, .target = &(o).eye}, \
    {"pose", .help = "level the horizon by the camera's pose tags", .flag = &(o).pose},            \
    {"layer", .value = "NAME", .help = "the layer or part of an EXR (the finished picture)", .text = &(o).layer}
// clang-format on

// The one rotation that levels a panorama and then turns it by `rotation`. Leaving both to the
// fill spares the picture a second resampling.
sb_rotation sb_rotation_levelled(sb_rotation rotation, sb_tilt tilt);
