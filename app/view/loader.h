// Decodes panoramas on a worker thread, one at a time, and knows the folder that they are in.
#pragma once

#include "base/cancel.h"
#include "base/file.h"
#include "base/thread.h"
#include "image/read.h"
#include "profile/trace.h"
#include "video/video.h"

// As sb_image_prepare leaves it. Release image.pixels with free. Of a video the loader fills in
// only the name, and `video`, which it has opened.
typedef struct sb_panorama {
    char name[256];
    sb_image image;
    bool is_cube; // the image is its faces, in SB_LAYOUT_3X2
    float scale;  // restores the light that the file held
    bool hdr;     // the file held linear light, as opposed to colours ready for a display
    sb_image_notes notes;
    sb_video *video;
} sb_panorama;

// Zeroed, with the first three filled in, it is ready.
typedef struct sb_loader {
    sb_trace *trace;
    uint32_t max_dimension;
    sb_input_options input; // for every file

    sb_path_list files; // with none, the built-in sky
    size_t index;       // of the file that was asked for last
    bool wanted;        // that file has yet to be started
    size_t tries_left;  // files that may stand in for it, while a folder has shown none

    sb_thread *thread;
    struct sb_load {
        sb_trace *trace;
        uint32_t max_dimension;
        const sb_input_options *input;
        char *path;
        sb_panorama panorama;
        sb_error error;
        atomic_bool cancelled; // no one wants it now
    } load;                    // the thread's, while there is one
} sb_loader;

// Asks for a file, the first panorama of a folder, or with NULL the built-in sky. When a folder's
// first fails, sb_loader_poll says so and asks for the next.
bool sb_loader_open(sb_loader *loader, const char *path, sb_error *error);

// Asks for the folder's next or previous panorama, going round. False if it has no other.
bool sb_loader_step(sb_loader *loader, bool forwards);

// The format that the panorama on its way will have, from its header. False if that is unreadable.
bool sb_loader_peek_format(const sb_loader *loader, sb_pixel_format *format);

// The name of what is being loaded, or NULL.
const char *sb_loader_pending(const sb_loader *loader);

typedef enum sb_load_result {
    SB_LOAD_NOTHING, // none was asked for, or it is not ready
    SB_LOAD_DONE,
    SB_LOAD_FAILED,
} sb_load_result;

// Call this often. It gives only the panorama that was asked for last.
sb_load_result sb_loader_poll(sb_loader *loader, bool wait, sb_panorama *panorama, sb_error *error);

void sb_loader_destroy(sb_loader *loader);

// Shrinks the panorama, with a note, if it is larger than that either way.
bool sb_panorama_fit(sb_panorama *panorama, uint32_t max_dimension, sb_error *error);
