#include "app/view/upload.h"

#include <string.h>

#include "passes/cubemap.h"
#include "passes/transfer.h"

// The host copies this much in a millisecond or two, which a frame can spare.
static const size_t band_bytes = (size_t)8 << 20;

static size_t row_bytes(const sb_image *image)
{
    return sb_image_bytes(image) / image->height;
}

bool sb_upload_init(sb_upload *upload, sb_graph *graph, const sb_image *source, sb_error *error)
{
    *upload = (sb_upload){
        .source = *source,
        .band_rows = (uint32_t)SB_MIN(band_bytes / row_bytes(source), source->height),
        .panorama = sb_panorama_create(graph, source, error),
    };
    if (upload->panorama)
        upload->staging = sb_staging_create(graph, "upload", upload->band_rows * row_bytes(source),
                                            SB_FRAME_SLOTS, error);
    return upload->staging;
}

void sb_upload_destroy(sb_upload *upload)
{
    sb_resource_destroy(upload->staging);
    sb_resource_destroy(upload->panorama);
    *upload = (sb_upload){0};
}

void sb_upload_declare(sb_upload *upload, sb_graph *graph)
{
    const sb_image *source = &upload->source;
    const uint32_t rows = SB_MIN(upload->band_rows, source->height - upload->next_row);
    if (rows == 0)
        return;
    memcpy(sb_resource_mapped(upload->staging, sb_graph_frame(graph)),
           (const char *)source->pixels + upload->next_row * row_bytes(source),
           rows * row_bytes(source));
    sb_add_upload(graph, upload->staging, upload->panorama, upload->next_row, rows);
    upload->next_row += rows;
}

bool sb_upload_is_whole(const sb_upload *upload)
{
    return upload->staging && upload->next_row == upload->source.height;
}
