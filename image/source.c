#include "image/source.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "image/clean.h"
#include "image/pattern.h"
#include "image/texture.h"

bool sb_source_is_six_files(const char *path)
{
    return sb_pattern_has_face(path) && !sb_path_exists(path);
}

char *sb_source_face_path(const char *path, uint32_t face, sb_error *error)
{
    const sb_pattern_field fields[] = {{"{face}", sb_face_names[face]}, {0}};
    return sb_pattern_expand(path, NULL, fields, error);
}

static sb_image face_of(const sb_source *source)
{
    sb_image face = source->image;
    face.width = face.height = source->image.width / 3;
    return face;
}

static size_t cube_bytes(const sb_source *source)
{
    const sb_image face = face_of(source);
    return sb_host_cube_bytes(&face, source->level_count);
}

static void describe_cube(sb_source *source, const sb_image *like, uint32_t size)
{
    source->is_cube = true;
    source->image = *like;
    source->image.width = 3 * size;
    source->image.height = 2 * size;
    source->decode_bytes = SB_MAX(source->decode_bytes, cube_bytes(source));
}

// One visit to one file: for its header or, given memory, for its pixels.
typedef struct visit {
    const sb_input_options *options;
    sb_image_notes *notes;
    void *memory;
} visit;

static bool visit_texture(const char *path, sb_blob file, sb_source *source, const visit *v,
                          sb_error *error)
{
    *v->notes = (sb_image_notes){0};
    sb_host_cube cube;
    bool ok;
    if (v->memory) {
        const sb_image face = face_of(source);
        cube = sb_host_cube_packed(&face, source->level_count, v->memory);
        ok = sb_texture_decode(file, &cube, error);
    } else if ((ok = sb_texture_inspect(file, &cube, error))) {
        source->container = SB_SOURCE_TEXTURE;
        source->level_count = cube.level_count;
        describe_cube(source, &cube.face, cube.face.width);
    }
    if (!ok)
        sb_error_prefix(error, "cannot read %s", path);
    return ok;
}

static bool visit_file(const char *path, sb_source *source, const visit *v, sb_error *error)
{
    sb_blob file;
    bool ok = sb_file_map(path, &file, error);
    const bool texture =
        v->memory ? source->container == SB_SOURCE_TEXTURE
                  : source->container == SB_SOURCE_PICTURE && sb_texture_is_recognised(file);
    sb_image picture = source->picture;
    picture.pixels = v->memory;
    if (ok && texture)
        ok = visit_texture(path, file, source, v, error);
    else if (ok)
        ok = (v->memory ? sb_image_decode : sb_image_inspect)(path, file, v->options, &picture,
                                                              v->notes, error);
    ok = sb_file_check_unchanged(path, file, error) && ok;
    sb_file_unmap(&file);
    source->picture = picture;
    source->picture.pixels = NULL;
    if (ok)
        source->working_bytes = SB_MAX(source->working_bytes, v->notes->working_bytes);
    return ok;
}

static bool check_face(const char *path, const sb_image *face, const sb_image *first,
                       sb_error *error)
{
    if (face->width != face->height || face->width != first->width)
        return sb_fail(error, SB_ERROR_BAD_DATA, "cannot read %s: it is %ux%u, and %s %ux%u", path,
                       face->width, face->height, face == first ? "a face would be" : "px is",
                       first->width, first->width);
    return face->format == first->format ||
           sb_fail(error, SB_ERROR_BAD_DATA, "cannot read %s: its bit depth is not that of px",
                   path);
}

static void add_notes(sb_image_notes *all, const sb_image_notes *more, const char *face_name)
{
    all->largest_value = SB_MAX(all->largest_value, more->largest_value);
    for (uint32_t i = 0; i < more->warning_count; i++)
        sb_image_notes_add(all, "%s: %s", face_name, more->warnings[i]);
}

static bool visit_six_files(const char *pattern, sb_source *source, const visit *v, sb_error *error)
{
    sb_input_options as_stored = *v->options;
    as_stored.from = SB_FROM_STRIP;
    *v->notes = (sb_image_notes){0};
    sb_image first = source->picture;
    sb_alpha alpha = SB_ALPHA_OPAQUE;
    bool ok = true;
    for (uint32_t face = 0; ok && face < SB_FACE_COUNT; face++) {
        sb_image_notes notes;
        const visit one = {&as_stored, &notes,
                           v->memory ? (char *)v->memory + face * sb_image_bytes(&first) : NULL};
        char *path = sb_source_face_path(pattern, face, error);
        ok = path && visit_file(path, source, &one, error);
        if (face == 0)
            first = source->picture;
        ok = ok && check_face(path, face == 0 ? &first : &source->picture, &first, error);
        free(path);
        if (ok)
            add_notes(v->notes, &notes, sb_face_names[face]);
        alpha = SB_MAX(alpha, source->picture.alpha);
    }
    first.alpha = alpha;
    describe_cube(source, &first, first.width);
    return ok;
}

static sb_layout layout_asked_for(sb_from from, const sb_image *picture)
{
    if (from == SB_FROM_STRIP)
        return picture->height > picture->width ? SB_LAYOUT_COLUMN : SB_LAYOUT_STRIP;
    return from == SB_FROM_CROSS ? SB_LAYOUT_CROSS
           : from == SB_FROM_3X2 ? SB_LAYOUT_3X2
                                 : SB_LAYOUT_VERTICAL_CROSS;
}

static bool find_layout(const char *path, sb_from from, const sb_image_notes *notes,
                        sb_source *source, sb_error *error)
{
    const sb_image *picture = &source->picture;
    source->image = *picture;
    source->decode_bytes = sb_image_bytes(picture);
    const bool certain = notes->is_exr_cube || from >= SB_FROM_CROSS;
    source->layout = notes->is_exr_cube                 ? SB_LAYOUT_EXR
                     : certain                          ? layout_asked_for(from, picture)
                     : picture->width > picture->height ? SB_LAYOUT_CROSS
                                                        : SB_LAYOUT_VERTICAL_CROSS;
    const uint32_t size = sb_layout_face_size(source->layout, picture);
    source->may_be_panorama = size && !certain && from == SB_FROM_AUTO && notes->shape_warning;
    const sb_grid *grid = sb_layout_grid(source->layout);
    if (certain && !size)
        return sb_fail(error, SB_ERROR_BAD_DATA,
                       "cannot read %s: %ux%u is not %u by %u square faces", path, picture->width,
                       picture->height, grid->columns, grid->rows);
    if (certain || source->may_be_panorama)
        describe_cube(source, picture, size);
    return true;
}

bool sb_source_inspect(const char *path, const sb_input_options *options, sb_source *source,
                       sb_error *error)
{
    *source = (sb_source){.level_count = 1};
    sb_image_notes notes;
    const visit header = {options, &notes};
    if (sb_source_is_six_files(path)) {
        source->container = SB_SOURCE_SIX_FILES;
        return visit_six_files(path, source, &header, error);
    }
    return visit_file(path, source, &header, error) &&
           (source->container == SB_SOURCE_TEXTURE ||
            find_layout(path, (sb_from)options->from, &notes, source, error));
}

static void drop_shape_warning(sb_image_notes *notes)
{
    const uint32_t after = notes->shape_warning;
    if (after == 0)
        return;
    memmove(notes->warnings + after - 1, notes->warnings + after,
            (notes->warning_count-- - after) * sizeof notes->warnings[0]);
    notes->shape_warning = 0;
}

// Of the faces alone: what lay between them does not count.
static void clean_cube(sb_source *source, void *memory, sb_image_notes *notes)
{
    sb_image all = source->image;
    all.height = SB_FACE_COUNT;
    all.width = (uint32_t)(cube_bytes(source) / SB_FACE_COUNT / sb_pixel_bytes(all.format));
    all.pixels = memory;
    sb_image_clean(&all, notes);
    source->image.alpha = all.alpha;
}

bool sb_source_decode(const char *path, const sb_input_options *options, sb_source *source,
                      void *memory, sb_image_notes *notes, sb_error *error)
{
    const visit pixels = {options, notes, memory};
    if (source->container == SB_SOURCE_SIX_FILES)
        return visit_six_files(path, source, &pixels, error);
    if (!visit_file(path, source, &pixels, error))
        return false;
    if (source->container == SB_SOURCE_PICTURE) {
        sb_image picture = source->picture;
        picture.pixels = memory;
        if (source->may_be_panorama)
            source->is_cube = sb_layout_has_empty_corners(source->layout, &picture);
        source->may_be_panorama = false;
        if (!source->is_cube) {
            source->image = source->picture;
            return true;
        }
        drop_shape_warning(notes);
        source->image.alpha = picture.alpha;
        if (!sb_layout_take_apart(source->layout, &picture, error)) {
            sb_error_prefix(error, "cannot read %s", path);
            return false;
        }
    }
    clean_cube(source, memory, notes);
    return true;
}

bool sb_source_read(const char *path, const sb_input_options *options, sb_image *image,
                    bool *is_cube, sb_image_notes *notes, sb_error *error)
{
    *image = (sb_image){0};
    sb_source source;
    if (!sb_source_inspect(path, options, &source, error))
        return false;
    void *memory = sb_allocate_large(source.decode_bytes, error);
    if (!memory)
        sb_error_prefix(error, "cannot read %s", path);
    if (memory && sb_source_decode(path, options, &source, memory, notes, error)) {
        source.image.pixels = memory;
        if (!source.is_cube || sb_layout_put_together(&source.image, error)) {
            *image = source.image;
            *is_cube = source.is_cube;
            return true;
        }
    }
    free(memory);
    return false;
}
