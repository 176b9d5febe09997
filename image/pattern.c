#include "image/pattern.h"

#include <string.h>

#include <skybridge/base.h>
#include "base/file.h"

static const char name_field[] = "{name}";
static const char face_field[] = "{face}";

bool sb_pattern_has_name(const char *pattern)
{
    return strstr(pattern, name_field) != NULL;
}

bool sb_pattern_has_face(const char *pattern)
{
    return strstr(pattern, face_field) != NULL;
}

static bool skip(const char **text, const char *field)
{
    const bool found = strncmp(*text, field, strlen(field)) == 0;
    *text += found ? strlen(field) : 0;
    return found;
}

static sb_blob next_piece(const char **pattern, sb_blob name, const sb_pattern_field *fields)
{
    if (skip(pattern, name_field))
        return name;
    for (; fields->key; fields++)
        if (fields->text && skip(pattern, fields->key))
            return (sb_blob){fields->text, strlen(fields->text)};
    return (sb_blob){(*pattern)++, 1};
}

// Returns the length, and writes the text too unless `path` is NULL.
static size_t expand(const char *pattern, sb_blob name, const sb_pattern_field *fields, char *path)
{
    size_t length = 0;
    while (*pattern) {
        const sb_blob piece = next_piece(&pattern, name, fields);
        if (path)
            memcpy(path + length, piece.data, piece.size);
        length += piece.size;
    }
    return length;
}

char *sb_pattern_expand(const char *pattern, const char *input_path, const sb_pattern_field *fields,
                        sb_error *error)
{
    // Leading dots begin no extension, so the name of "...jpg" is never "..".
    const char *file = sb_path_name(input_path);
    const char *dot = strrchr(file + strspn(file, "."), '.');
    const sb_blob name = {file, dot ? (size_t)(dot - file) : strlen(file)};
    char *path = sb_allocate(expand(pattern, name, fields, NULL) + 1, 1, error);
    if (path)
        expand(pattern, name, fields, path);
    return path;
}
