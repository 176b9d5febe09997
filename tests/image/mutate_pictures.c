// mutate_pictures ROUNDS FILE...: reads seeded mutations of each file. Whatever the bytes, a reader
// must give a named error, or a picture that keeps the promises of image/read.h. The sanitizers see
// the rest. tests/convert/test_convert_mutations.py makes the files.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "image/source.h"
#include "image/texture.h"
#include "image/unfinished.h"
#include "tests/test.h"

enum {
    MAX_PIXELS = 1 << 16,
    MAX_EDITS = 4,
    MAX_PIECE_BYTES = 16
};

#define require(condition)                                             \
    do {                                                               \
        if (!(condition)) {                                            \
            fprintf(stderr, "%s: not so that %s\n", name, #condition); \
            abort();                                                   \
        }                                                              \
    } while (0)

// Most edits keep the length, since a file whose offsets still hold goes furthest.
static size_t mutate(uint8_t *bytes, size_t size, uint64_t *seed)
{
    static const uint8_t edges[] = {0, 1, 2, 3, 4, 8, 16, 32, 64, 127, 128, 129, 255};
    static const char *const pieces[] = {"", "-", ".", "0", "e9", "e-9", "nan", "\n", "4294967296"};
    size_t at = test_random_below(seed, (uint32_t)size);
    const uint32_t kind = test_random_below(seed, 16);
    if (kind >= 10)
        while (at + 1 < size && !isdigit(bytes[at]))
            at++;
    if (kind == 0)
        return at + 1;
    if (kind < 5) {
        bytes[at] ^= (uint8_t)(1 << test_random_below(seed, 8));
    } else if (kind < 10) {
        bytes[at] = edges[test_random_below(seed, SB_COUNT(edges))];
    } else if (kind < 14) {
        bytes[at] = (uint8_t) "0123456789-.e"[test_random_below(seed, 13)];
    } else {
        const char *piece = pieces[test_random_below(seed, SB_COUNT(pieces))];
        const size_t added = strlen(piece);
        memmove(bytes + at + added, bytes + at + 1, size - at - 1);
        for (size_t i = 0; i < added; i++)
            bytes[at + i] = (uint8_t)piece[i];
        return SB_MAX(size + added - 1, 1);
    }
    return size;
}

static sb_input_options random_options(uint64_t *seed)
{
    sb_input_options options = {.pose = test_random_below(seed, 2)};
    if (test_random_below(seed, 4) == 0)
        options.from = (int)test_random_below(seed, SB_FROM_3X2 + 1);
    if (test_random_below(seed, 4) == 0)
        options.eye = (sb_eye)test_random_below(seed, SB_EYE_RIGHT + 1);
    if (test_random_below(seed, 8) == 0)
        options.layer = "albedo";
    if (test_random_below(seed, 8) == 0)
        options.span =
            (struct sb_field){1 + test_random_below(seed, 360), 1 + test_random_below(seed, 180)};
    return options;
}

static void check_picture(const char *name, const sb_image *image, const sb_image_notes *notes)
{
    require(isfinite(notes->largest_value + notes->tilt.pitch_degrees + notes->tilt.roll_degrees));
    const size_t count = (size_t)4 * image->width * image->height;
    const float *floats = image->pixels;
    const uint16_t *halves = image->pixels, half_infinity = 0x7C00;
    for (size_t i = 0; image->format == SB_PIXEL_RGBA32F && i < count; i++)
        require(floats[i] >= 0 && isfinite(floats[i]));
    for (size_t i = 0; image->format == SB_PIXEL_RGBA16F && i < count; i++)
        require(halves[i] < half_infinity);
}

static bool is_small(const sb_image *image)
{
    return (size_t)image->width * image->height <= MAX_PIXELS;
}

static bool read_picture(const char *name, sb_blob file, const sb_input_options *options,
                         sb_error *error)
{
    sb_image image = {0};
    sb_image_notes notes;
    bool read = sb_image_inspect(name, file, options, &image, &notes, error);
    if (read && is_small(&image)) {
        void *pixels = image.pixels = sb_allocate(sb_image_bytes(&image), 1, error);
        require(pixels);
        read = sb_image_decode(name, file, options, &image, &notes, error);
        if (read)
            check_picture(name, &image, &notes);
        free(pixels);
    }
    require(read || strstr(error->message, name));
    return read;
}

static bool read_texture(const char *name, sb_blob file, sb_error *error)
{
    sb_host_cube cube;
    bool read = sb_texture_inspect(file, &cube, error);
    if (read && is_small(&cube.face)) {
        void *pixels = sb_allocate(sb_host_cube_bytes(&cube.face, cube.level_count), 1, error);
        require(pixels);
        cube = sb_host_cube_packed(&cube.face, cube.level_count, pixels);
        read = sb_texture_decode(file, &cube, error);
        free(pixels);
    }
    return read;
}

// The file and the pixels are each given exactly their size, so that a step past either is seen.
static bool try_to_read(const char *name, sb_blob mutated, const sb_input_options *options)
{
    sb_error error = {0};
    void *bytes = sb_allocate(mutated.size, 1, &error);
    require(bytes);
    const sb_blob file = {memcpy(bytes, mutated.data, mutated.size), mutated.size};
    const bool read = sb_texture_is_recognised(file) ? read_texture(name, file, &error)
                                                     : read_picture(name, file, options, &error);
    require(read || error.status != SB_OK);
    free(bytes);
    return read;
}

static void save(const char *name, const char *path, sb_blob mutated)
{
    remove(path); // some file systems flush a file that is rewritten
    FILE *stream = fopen(path, "wb");
    require(stream && fwrite(mutated.data, mutated.size, 1, stream) == 1 && fclose(stream) == 0);
}

// What can be read goes on through the code that takes cubes apart, which wants a real file.
static void try_as_source(const char *name, const char *path, const sb_input_options *options)
{
    sb_source source;
    sb_image image;
    sb_image_notes notes;
    sb_error error;
    if (sb_source_inspect(path, options, &source, &error) && source.is_cube &&
        is_small(&source.image) &&
        sb_source_read(path, options, &image, &(bool){0}, &notes, &error)) {
        check_picture(name, &image, &notes);
        free(image.pixels);
    }
}

static void mutate_file(const char *name, uint32_t rounds)
{
    sb_blob file;
    sb_error error;
    require(sb_file_map(name, &file, &error) && try_to_read(name, file, &(sb_input_options){0}));
    require(!sb_file_is_unfinished(name));
    uint8_t *bytes = sb_allocate(file.size + (size_t)MAX_EDITS * MAX_PIECE_BYTES, 1, &error);
    char *copy_path = sb_text_format(&error, "%s.mutated", name);
    require(bytes && copy_path);
    uint32_t read_count = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        uint64_t seed = round;
        size_t size = file.size;
        memcpy(bytes, file.data, size);
        for (uint32_t edits = 1 + test_random_below(&seed, MAX_EDITS); edits > 0; edits--)
            size = mutate(bytes, size, &seed);
        char label[64];
        snprintf(label, sizeof label, "%.40s, round %u", sb_path_name(name), round);
        const sb_input_options options = random_options(&seed);
        save(label, copy_path, (sb_blob){bytes, size});
        sb_file_is_unfinished(copy_path); // either answer will do
        if (try_to_read(label, (sb_blob){bytes, size}, &options)) {
            try_as_source(label, copy_path, &options);
            read_count++;
        }
    }
    printf("%u\n", read_count);
    free(copy_path);
    free(bytes);
    sb_file_unmap(&file);
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++)
        mutate_file(argv[i], (uint32_t)strtoul(argv[1], NULL, 10));
    return 0;
}
