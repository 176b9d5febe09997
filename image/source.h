// Reads whatever shows the whole sphere: a panorama as image/read.h does, or a cube, from a cross,
// a strip, a grid, six files, an EXR cube map, KTX2 or DDS. Any thread may call these.
#pragma once

#include "image/layout.h"
#include "image/read.h"

typedef struct sb_source {
    sb_image image; // a panorama, or a cube's largest faces in SB_LAYOUT_3X2; without pixels
    bool is_cube;
    uint32_t level_count;
    size_t decode_bytes;  // the memory that decoding is given
    size_t working_bytes; // about what it takes besides, for copies of the whole picture

    // It has a cross's shape, and is described as a cube. Decoding may find it to be `picture`.
    bool may_be_panorama;
    sb_image picture; // as the file holds it

    // Private.
    enum {
        SB_SOURCE_PICTURE,
        SB_SOURCE_SIX_FILES,
        SB_SOURCE_TEXTURE
    } container;
    sb_layout layout;
} sb_source;

// Whether a path stands for six files: it holds {face}, and is not itself a file's.
bool sb_source_is_six_files(const char *path);

// The path of one of them. Release with free.
char *sb_source_face_path(const char *path, uint32_t face, sb_error *error);

// Reads only headers. An alpha channel that it reports may yet prove opaque.
bool sb_source_inspect(const char *path, const sb_input_options *options, sb_source *source,
                       sb_error *error);

// Decodes what was inspected into `memory`, and corrects `source`. A cube is left as six packed
// faces for each level, which sb_layout_put_together makes into source->image.
bool sb_source_decode(const char *path, const sb_input_options *options, sb_source *source,
                      void *memory, sb_image_notes *notes, sb_error *error);

// All of that. Release image->pixels with free. They are NULL after a failure.
bool sb_source_read(const char *path, const sb_input_options *options, sb_image *image,
                    bool *is_cube, sb_image_notes *notes, sb_error *error);
