// Finds the picture among the channels of an EXR, by their names. Private to image/.
#pragma once

#include "base/error.h"
#include "image/input.h"
#include "image/notes.h"

typedef struct sb_channel {
    const char *name;      // such as "ViewLayer.Combined.R"
    const char *part_name; // empty if it has none
    const char *view;      // "left" or "right" in a stereo file
    size_t part;
} sb_channel;

typedef struct sb_layer {
    size_t part;
    const char *channels[4]; // the names of red, green, blue and alpha; NULL where one is missing
    bool grey;               // the first channel stands for all three
    bool one_eye;            // it is the view that options->eye asks for
} sb_layer;

// Takes the layer that the options name, or else the one most like a finished picture. If that is
// a guess, the notes say which it was.
bool sb_layer_choose(const sb_channel *channels, size_t count, const sb_input_options *options,
                     sb_image_notes *notes, sb_layer *layer, sb_error *error);
