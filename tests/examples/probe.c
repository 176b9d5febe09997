#include "tests/examples/probe.h"

#include <stdio.h>

#include "app/console.h"
#include "passes/transfer.h"

sb_resource *probe_create(probe *p, const sb_resource_desc *desc)
{
    return p->resources[p->resource_count++] = sb_resource_create(p->graph, desc, &p->error);
}

bool probe_read(probe *p, const char *file, void *bytes, size_t size_bytes)
{
    FILE *stream = fopen(file, "rb");
    const bool ok = stream && fread(bytes, 1, size_bytes, stream) == size_bytes && getc(stream) < 0;
    if (stream)
        fclose(stream);
    return ok || sb_fail(&p->error, SB_ERROR_IO, "%s must have %zu bytes", file, size_bytes);
}

static bool write_file(probe *p, const char *file, const void *bytes, size_t size_bytes)
{
    FILE *stream = fopen(file, "wb");
    const bool ok = stream && fwrite(bytes, 1, size_bytes, stream) == size_bytes;
    return (stream && fclose(stream) == 0 && ok) ||
           sb_fail(&p->error, SB_ERROR_IO, "cannot write %s", file);
}

static bool transfer(probe *p, sb_resource *resource, bool up)
{
    const sb_resource_desc *desc = sb_resource_describe(resource);
    const size_t size = desc->size_bytes ? desc->size_bytes : sb_transfer_bytes(resource, 0, 1);
    sb_resource *staging = sb_staging_create(p->graph, "staging", size, 1, &p->error);
    void *bytes = staging ? sb_resource_mapped(staging, 0) : NULL;
    bool ok = staging && (!up || probe_read(p, desc->name, bytes, size)) &&
              sb_graph_begin_frame(p->graph, &p->error);
    if (ok) {
        if (desc->size_bytes)
            sb_add_buffer_copy(p->graph, "copy", up ? staging : resource, up ? resource : staging,
                               size);
        else if (up)
            sb_add_upload(p->graph, staging, resource, 0, desc->height);
        else
            sb_add_readback(p->graph, resource, 0, 1, staging);
        if (up)
            sb_graph_keep(p->graph, resource);
        else
            sb_graph_keep_for_host(p->graph, staging);
        ok = sb_graph_submit(p->graph, &p->error) && sb_graph_finish(p->graph, &p->error) &&
             (up || write_file(p, desc->name, bytes, size));
    }
    sb_resource_destroy(staging);
    return ok;
}

bool probe_upload(probe *p, sb_resource *resource)
{
    return transfer(p, resource, true);
}

bool probe_download(probe *p, sb_resource *resource)
{
    return transfer(p, resource, false);
}

int main(int argc, char **argv)
{
    probe p = {0};
    sb_engine_desc desc = {.options.validate = true};
    bool ok = sb_parse_choice(argc > 1 ? argv[1] : "", sb_path_names, &desc.options.path, &p.error);
    for (int i = 0; ok && i < argc - 2 && i < (int)SB_COUNT(p.numbers); i++)
        ok = sb_parse_count(argv[i + 2], 0, UINT32_MAX, &p.numbers[i], &p.error);
    sb_engine *engine = ok ? sb_engine_create(&desc, &p.error) : NULL;
    if (!engine)
        return sb_say_error(&p.error);
    p.graph = engine->graph;
    p.path = (sb_path)desc.options.path;
    p.executor = p.path == SB_PATH_CUDA ? SB_CUDA : SB_VULKAN;
    ok = probe_run(&p);
    for (uint32_t i = 0; i < p.resource_count; i++)
        sb_resource_destroy(p.resources[i]);
    return sb_engine_destroy(engine, ok, &p.error) ? SB_EXIT_DONE : sb_say_error(&p.error);
}
