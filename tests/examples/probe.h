// A probe runs passes under validation, between raw files in the current folder that a Python test
// writes and reads:
//
//     probe_NAME cuda|inline|glsl [NUMBER...]
#pragma once

#include "app/engine.h"

typedef struct probe {
    sb_graph *graph;
    sb_path path;
    sb_executor executor;
    uint32_t numbers[4];
    sb_error error;
    sb_resource *resources[8];
    uint32_t resource_count;
} probe;

// Each probe defines this.
bool probe_run(probe *p);

// The resource lasts as long as the probe.
sb_resource *probe_create(probe *p, const sb_resource_desc *desc);

// The file must have exactly this size.
bool probe_read(probe *p, const char *file, void *bytes, size_t size_bytes);

// Each runs frames of its own, and takes the file that is named as the resource is.
bool probe_upload(probe *p, sb_resource *resource);
bool probe_download(probe *p, sb_resource *resource);
