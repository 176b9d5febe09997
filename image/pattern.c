#include "image/pattern.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include <skybridge/base.h>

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
    if (name.data && skip(pattern, name_field))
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

// Leading dots begin no extension, so the name of "...jpg" is never "..".
static sb_blob name_of(const char *path)
{
    const char *file = sb_path_name(path);
    const char *dot = strrchr(file + strspn(file, "."), '.');
    return (sb_blob){file, dot ? (size_t)(dot - file) : strlen(file)};
}

char *sb_pattern_expand(const char *pattern, const char *input_path, const sb_pattern_field *fields,
                        sb_error *error)
{
    const sb_blob name = input_path ? name_of(input_path) : (sb_blob){0};
    char *path = sb_allocate(expand(pattern, name, fields, NULL) + 1, 1, error);
    if (path)
        expand(pattern, name, fields, path);
    return path;
}

char *sb_pattern_without_face(const char *pattern, sb_error *error)
{
    const sb_blob name = name_of(pattern);
    const char *file = name.data, *field = strstr(file, face_field);
    if (!field || field >= file + name.size)
        return sb_text_format(error, "%s", file);
    if (name.size > strlen(face_field)) {
        const char *after = field + strlen(face_field), *separators = "_-. ";
        const bool before = field > file && strchr(separators, field[-1]);
        return sb_text_format(error, "%.*s%s", (int)(field - file) - before, file,
                              after + (field == file && strchr(separators, *after)));
    }
    char *folder = sb_text_format(error, "%.*s.", (int)(file - pattern), pattern);
    char *resolved = folder ? sb_path_resolve(folder, error) : NULL;
    char *path = resolved ? sb_text_format(error, "%s.cube", resolved) : NULL;
    free(folder);
    free(resolved);
    return path;
}
