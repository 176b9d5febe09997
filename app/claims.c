#include "app/claims.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "image/source.h"

typedef enum claim_use {
    INPUT,
    OUTPUT,
    REPORT
} claim_use;

typedef struct sb_claim {
    claim_use use;
    const char *name; // an input's path, that of an output's input, or what a report is
    size_t input;     // which of them, counting from 1
    char *resolved;
    sb_file_id id;
} claim;

static bool add(sb_claims *claims, claim_use use, const char *name, const char *path,
                sb_error *error)
{
    if (!path)
        return true;
    if (claims->count == claims->capacity) {
        const size_t capacity = 2 * claims->capacity + 16;
        claim *items = realloc(claims->items, capacity * sizeof *items);
        if (!items)
            return sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory: cannot list %s", path);
        claims->items = items;
        claims->capacity = capacity;
    }
    char *resolved = sb_path_resolve(path, error);
    if (!resolved)
        return false;
    claims->items[claims->count++] =
        (claim){use, name, claims->input_count, resolved, sb_path_file_id(path)};
    return true;
}

bool sb_claims_add_input(sb_claims *claims, const char *path, sb_error *error)
{
    claims->last_input = path;
    claims->input_count += path != NULL;
    if (!path || !sb_source_is_six_files(path))
        return add(claims, INPUT, path, path, error);
    bool ok = true;
    for (uint32_t face = 0; ok && face < SB_FACE_COUNT; face++) {
        char *file = sb_source_face_path(path, face, error);
        ok = file && add(claims, INPUT, path, file, error);
        free(file);
    }
    return ok;
}

bool sb_claims_add_output(sb_claims *claims, const char *path, sb_error *error)
{
    return add(claims, OUTPUT, claims->last_input, path, error);
}

bool sb_claims_add_report(sb_claims *claims, const char *what, const char *path, sb_error *error)
{
    return add(claims, REPORT, what, path, error);
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_roles(const claim *a, const claim *b)
{
    return a->use != b->use ? compare_numbers(a->use, b->use) : compare_numbers(a->input, b->input);
}

static int by_path(const void *a, const void *b)
{
    const int order = sb_path_compare(((const claim *)a)->resolved, ((const claim *)b)->resolved);
    return order ? order : compare_roles(a, b);
}

static int compare_files(const claim *a, const claim *b)
{
    return a->id.volume != b->id.volume ? compare_numbers(a->id.volume, b->id.volume)
                                        : compare_numbers(a->id.number, b->id.number);
}

static int by_file(const void *a, const void *b)
{
    const int order = compare_files(a, b);
    return order ? order : compare_roles(a, b);
}

// The claims on one file are then neighbours, and inputs come first among them.
static void sort(sb_claims *claims, int (*compare)(const void *, const void *))
{
    if (claims->count > 0)
        qsort(claims->items, claims->count, sizeof *claims->items, compare);
}

static bool refuse(const sb_claims *claims, const claim *a, const claim *b, sb_error *error)
{
    if (a->use == INPUT)
        return sb_fail(error, SB_ERROR_USAGE, "%s is an input, and %s would overwrite it", a->name,
                       b->use == REPORT ? b->name : "an output");
    if (b->use == REPORT)
        return sb_fail(error, SB_ERROR_USAGE, "%s would overwrite the output %s", b->name,
                       a->resolved);
    return sb_fail(error, SB_ERROR_USAGE, "%s and %s would both be written to %s%s", a->name,
                   b->name, a->resolved, claims->advice ? claims->advice : "");
}

// A bright picture with a header in words, as Y4M and PPM have, may hold no zero. It is not UTF-8.
static bool is_text(sb_blob file)
{
    enum {
        CHECKED_BYTES = 4096,
        LONGEST_CHARACTER = 4
    };
    char start[CHECKED_BYTES + LONGEST_CHARACTER] = "";
    memcpy(start, file.data, SB_MIN(file.size, sizeof start - 1));
    for (const char *next = start; next < start + SB_MIN(file.size, CHECKED_BYTES);) {
        const char *at = next;
        if (!*at || (sb_text_next(&next) > 0x7F && next == at + 1))
            return false;
    }
    return strncmp(start, "YUV4MPEG2", strlen("YUV4MPEG2")) != 0;
}

static bool check_report(const claim *report, sb_error *error)
{
    sb_blob file;
    sb_error ignored;
    if (!report->id.number || !sb_file_map(report->resolved, &file, &ignored) || file.size == 0)
        return true;
    const char *kind = sb_image_is_picture(report->resolved) ? "is a picture"
                       : !is_text(file)                      ? "is not text"
                                                             : NULL;
    sb_file_unmap(&file);
    return !kind || sb_fail(error, SB_ERROR_USAGE, "%s %s, and %s would overwrite it",
                            report->resolved, kind, report->name);
}

bool sb_claims_check(sb_claims *claims, sb_error *error)
{
    const claim *items = claims->items;
    sort(claims, by_path);
    for (size_t i = 1; i < claims->count; i++)
        if (items[i].use != INPUT && sb_path_compare(items[i - 1].resolved, items[i].resolved) == 0)
            return refuse(claims, &items[i - 1], &items[i], error);
    // Outputs that are hard links of one another are no matter: each gets a file of its own.
    sort(claims, by_file);
    for (size_t i = 1; i < claims->count; i++)
        if (items[i - 1].use == INPUT && items[i].use != INPUT && items[i].id.number &&
            compare_files(&items[i - 1], &items[i]) == 0)
            return refuse(claims, &items[i - 1], &items[i], error);
    for (size_t i = 0; i < claims->count; i++)
        if (items[i].use == REPORT && !check_report(&items[i], error))
            return false;
    return true;
}

void sb_claims_mark_outputs_among_inputs(sb_claims *claims, bool *marks)
{
    sort(claims, by_path);
    const claim *input = NULL;
    for (size_t i = 0; i < claims->count; i++) {
        const claim *item = &claims->items[i];
        if (item->use == INPUT)
            input = item;
        else if (input && item->use == OUTPUT && item->input != input->input && input->id.number &&
                 sb_path_compare(item->resolved, input->resolved) == 0)
            marks[input->input - 1] = true;
    }
}

void sb_claims_destroy(sb_claims *claims)
{
    for (size_t i = 0; i < claims->count; i++)
        free(claims->items[i].resolved);
    free(claims->items);
}
