#pragma once

#include <stdio.h>

#include "base/error.h"
#include <skybridge/base.h>

// Maps a whole regular file for reading. An empty file gives an empty blob. If another program
// shortens the file meanwhile, the bytes become zeros, so call sb_file_check_unchanged after use.
bool sb_file_map(const char *path, sb_blob *contents, sb_error *error);
void sb_file_unmap(sb_blob *contents);

// Fails if the file was written to while it was mapped. Call it after a failure to read the
// contents too: it then replaces that error with its cause. Accepts an empty blob.
bool sb_file_check_unchanged(const char *path, sb_blob contents, sb_error *error);

bool sb_path_exists(const char *path);
bool sb_path_is_folder(const char *path);

// The part of `path` after its last separator.
const char *sb_path_name(const char *path);

typedef struct sb_path_list {
    char **paths;
    size_t count;
} sb_path_list;

// Appends a copy of `path`.
bool sb_path_list_add(sb_path_list *list, const char *path, sb_error *error);

// Appends the folder's files in order of name, leaving out folders and hidden files.
bool sb_path_list_add_folder(sb_path_list *list, const char *folder, sb_error *error);
void sb_path_list_free(sb_path_list *list);

// A file that appears whole or not at all, even after a power cut: it is written under a hidden
// name beside its path and renamed by sb_output_commit. It keeps the permissions of a file that it
// replaces, and a link is written through. A device or a pipe, such as /dev/stdout, is written
// directly; Ctrl-C ends a wait for its reader.
typedef struct sb_output {
    FILE *stream;
    char *path;
    char *hidden_path;
    struct sb_sink *sink; // what `stream` writes to
    // Set it after opening, if whatever a power cut leaves of this file will be noticed and redone.
    // A file that replaces none is then published without waiting for the disk, except on Windows.
    bool can_be_redone;
} sb_output;

// Refuses a file that is read-only, even for root.
bool sb_output_open(sb_output *output, const char *path, sb_error *error);

// Fails as sb_output_open would, and leaves nothing behind: for asking before the work.
bool sb_output_check(const char *path, sb_error *error);

// Whether there is a file with something in it.
bool sb_output_exists(const char *path);

// ftell and fseek for an output's stream, with 64 bits on every system. A pipe's position is -1.
int64_t sb_output_tell(FILE *stream);
void sb_output_seek(FILE *stream, int64_t offset_bytes);

// Reports any write to `stream` that failed, or else publishes the file. Closes it either way.
bool sb_output_commit(sb_output *output, sb_error *error);

// Drops what was written. Does nothing to a zeroed or committed output.
void sb_output_discard(sb_output *output);
