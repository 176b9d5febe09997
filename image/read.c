#include "image/read.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "image/codec.h"

typedef bool decoder(sb_blob file, sb_decoding *decoding, sb_error *error);

static decoder *find_decoder(sb_blob file)
{
    static const struct {
        const char *magic;
        size_t length;
        decoder *decode;
    } formats[] = {
        {"\xFF\xD8\xFF", 3, sb_jpeg_decode}, {"\x89PNG", 4, sb_png_decode},
        {"II*\0", 4, sb_tiff_decode},        {"MM\0*", 4, sb_tiff_decode},
        {"II+\0", 4, sb_tiff_decode},        {"MM\0+", 4, sb_tiff_decode},
        {"#?", 2, sb_radiance_decode},       {"v/1\x01", 4, sb_exr_decode},
    };
    for (size_t i = 0; i < SB_COUNT(formats); i++)
        if (file.size >= formats[i].length &&
            memcmp(file.data, formats[i].magic, formats[i].length) == 0)
            return formats[i].decode;
    return NULL;
}

bool sb_image_is_recognised(sb_blob file)
{
    return find_decoder(file) != NULL;
}

static bool run_decoder(const char *name, sb_blob file, sb_decoding *decoding, sb_image *image,
                        sb_error *error)
{
    *decoding->notes = (sb_image_notes){0};
    decoder *decode = find_decoder(file);
    bool ok = false;
    if (file.size == 0)
        sb_error_set(error, SB_ERROR_BAD_DATA, "the file is empty");
    else if (!decode)
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "not a JPEG, PNG, TIFF, Radiance or EXR file");
    else
        ok = decode(file, decoding, error) &&
             (!decoding->target || sb_decoding_finish(decoding, error));
    sb_decoding_destroy(decoding);
    if (ok)
        *image = decoding->panorama;
    else
        sb_error_prefix(error, "cannot read %s", name);
    return ok;
}

bool sb_image_inspect(const char *name, sb_blob file, const sb_input_options *options,
                      sb_image *image, sb_error *error)
{
    sb_image_notes unused;
    return run_decoder(name, file, &(sb_decoding){options, &unused}, image, error);
}

bool sb_image_decode(const char *name, sb_blob file, const sb_input_options *options,
                     sb_image *image, sb_image_notes *notes, sb_error *error)
{
    return run_decoder(name, file, &(sb_decoding){options, notes, image}, image, error);
}

static bool read_whole(const char *name, sb_blob file, const sb_input_options *options,
                       sb_image *image, sb_image_notes *notes, sb_error *error)
{
    *image = (sb_image){0};
    if (!sb_image_inspect(name, file, options, image, error))
        return false;
    image->pixels = sb_allocate_large(sb_image_bytes(image), error);
    if (!image->pixels)
        sb_error_prefix(error, "cannot read %s", name);
    else if (sb_image_decode(name, file, options, image, notes, error))
        return true;
    free(image->pixels);
    image->pixels = NULL;
    return false;
}

bool sb_image_read_as(const char *path, const sb_input_options *options, sb_image *image,
                      sb_image_notes *notes, sb_error *error)
{
    *image = (sb_image){0};
    sb_blob file;
    if (!sb_file_map(path, &file, error))
        return false;
    bool ok = read_whole(path, file, options, image, notes, error);
    if (!sb_file_check_unchanged(path, file, error)) {
        free(image->pixels);
        image->pixels = NULL;
        ok = false;
    }
    sb_file_unmap(&file);
    return ok;
}

bool sb_image_read(const char *path, sb_image *image, sb_image_notes *notes, sb_error *error)
{
    return sb_image_read_as(path, &(sb_input_options){0}, image, notes, error);
}

bool sb_image_read_memory(const char *name, sb_blob file, sb_image *image, sb_image_notes *notes,
                          sb_error *error)
{
    return read_whole(name, file, &(sb_input_options){0}, image, notes, error);
}
