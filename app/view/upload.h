// A panorama on its way to the GPU, a band of rows in each of the viewer's frames.
#pragma once

#include <skybridge/skybridge.h>

#include "image/image.h"

// Zeroed, there is none.
typedef struct sb_upload {
    sb_image source;
    sb_resource *staging, *panorama;
    uint32_t band_rows, next_row;
} sb_upload;

// The source's pixels must last until the upload is destroyed. Destroy it even if this fails.
bool sb_upload_init(sb_upload *upload, sb_graph *graph, const sb_image *source, sb_error *error);

// To keep `panorama`, set it to NULL first.
void sb_upload_destroy(sb_upload *upload);

// Adds the next band, if there is one, to the frame being declared.
void sb_upload_declare(sb_upload *upload, sb_graph *graph);

// Whether every band has been declared.
bool sb_upload_is_whole(const sb_upload *upload);
