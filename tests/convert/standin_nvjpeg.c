#include "tests/convert/standin_nvjpeg.h"

#include <nvjpeg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "base/macros.h"
#include "image/read.h"

// Every kind of nvJPEG's objects.
typedef struct object {
    int batch_count;
    unsigned char *file;
    unsigned long file_bytes;
} object;

static nvjpegStatus_t answer(const char *name)
{
    static atomic_int count;
    const char *failing = getenv("NVJPEG_FAILS");
    return failing && strcmp(failing, name) == 0 && ++count == 2 ? NVJPEG_STATUS_EXECUTION_FAILED
                                                                 : NVJPEG_STATUS_SUCCESS;
}

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

static nvjpegStatus_t create(void *handle, object **made)
{
    *made = calloc(1, sizeof **made);
    return *made ? answer("create") : NVJPEG_STATUS_ALLOCATOR_FAILURE;
}

static nvjpegStatus_t create_handle(int backend, void *device, void *pinned, unsigned flags,
                                    object **made)
{
    return create(NULL, made);
}

static nvjpegStatus_t destroy(object *made)
{
    free(made->file);
    free(made);
    return NVJPEG_STATUS_SUCCESS;
}

static nvjpegStatus_t do_nothing(void)
{
    return NVJPEG_STATUS_SUCCESS;
}

static nvjpegStatus_t count_decoders(void *handle, unsigned *engines, unsigned *cores)
{
    *engines = 1;
    *cores = 3;
    return NVJPEG_STATUS_SUCCESS;
}

static nvjpegStatus_t decode(void *handle, object *state, const unsigned char *file, size_t size,
                             int format, nvjpegImage_t *planes)
{
    sb_image image;
    sb_image_notes notes;
    sb_error error;
    if (sb_image_read_memory("", (sb_blob){file, size}, &image, &notes, &error))
        *planes->channel[0] = *(unsigned char *)image.pixels;
    free(image.pixels);
    return answer("decode");
}

static nvjpegStatus_t begin_batch(void *handle, object *state, int count)
{
    state->batch_count = count;
    return NVJPEG_STATUS_SUCCESS;
}

static nvjpegStatus_t decode_batch(void *handle, object *state, const unsigned char *const *files,
                                   const size_t *sizes, nvjpegImage_t *planes)
{
    nvjpegStatus_t status = NVJPEG_STATUS_SUCCESS;
    for (int i = 0; !status && i < state->batch_count; i++)
        status = decode(handle, state, files[i], sizes[i], 0, &planes[i]);
    return status;
}

static nvjpegStatus_t encode(void *handle, object *state, void *settings,
                             const nvjpegImage_t *planes, int sampling, int width, int height)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    free(state->file);
    state->file = NULL;
    jpeg_mem_dest(&jpeg, &state->file, &state->file_bytes);
    jpeg.image_width = (unsigned)width;
    jpeg.image_height = (unsigned)height;
    jpeg.input_components = 1;
    jpeg.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    JSAMPARRAY row = jpeg.mem->alloc_sarray((j_common_ptr)&jpeg, JPOOL_IMAGE, jpeg.image_width, 1);
    memset(*row, *planes->channel[0], jpeg.image_width);
    for (int y = 0; y < height; y++)
        jpeg_write_scanlines(&jpeg, row, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return answer("encode");
}

static nvjpegStatus_t retrieve(void *handle, object *state, unsigned char *file, size_t *size)
{
    *size = state->file_bytes;
    if (file)
        memcpy(file, state->file, *size);
    return NVJPEG_STATUS_SUCCESS;
}
// NOLINTEND(misc-unused-parameters)

any_function standin_nvjpeg_find(const char *name)
{
    static const struct {
        const char *ending;
        any_function function;
    } functions[] = {
        {"Create", (any_function)create},
        {"CreateEx", (any_function)create_handle},
        {"Destroy", (any_function)destroy},
        {"DecoderInfo", (any_function)count_decoders},
        {"Decode", (any_function)decode},
        {"BatchedInitialize", (any_function)begin_batch},
        {"DecodeBatched", (any_function)decode_batch},
        {"EncodeYUV", (any_function)encode},
        {"RetrieveBitstream", (any_function)retrieve},
    };
    for (size_t i = 0; i < SB_COUNT(functions); i++) {
        const char *found = strstr(name, functions[i].ending);
        if (found && strcmp(found, functions[i].ending) == 0)
            return functions[i].function;
    }
    return (any_function)do_nothing;
}
