// probe_triton PATH ROWS COLUMNS WARPS SHARED_BYTES: runs `softmax.ptx`, from `input` to `output`.
#include "base/file.h"
#include "tests/examples/probe.h"

typedef struct softmax_job {
    sb_kernel kernel;
    uint32_t row_count, column_count;
} softmax_job;

static void launch(sb_pass *pass, const void *data)
{
    const softmax_job *job = data;
    const struct {
        uint32_t column_count;
        uint64_t scratch[2]; // Triton appends two pointers, which this kernel leaves unused
    } parameters = {job->column_count};
    sb_pass_launch(pass, &job->kernel, (VkExtent3D){job->row_count, 1, 1}, SB_BLOB(parameters));
}

bool probe_run(probe *p)
{
    const size_t size_bytes = sizeof(float) * p->numbers[0] * p->numbers[1];
    sb_resource_desc desc = {"input", .size_bytes = size_bytes, .shared = p->executor == SB_CUDA};
    sb_resource *input = probe_create(p, &desc);
    desc.name = "output";
    sb_resource *output = probe_create(p, &desc);
    sb_blob ptx = {0};
    bool ok = input && output && probe_upload(p, input) &&
              sb_file_map("softmax.ptx", &ptx, &p->error) &&
              sb_graph_begin_frame(p->graph, &p->error);
    if (ok) {
        const sb_cuda_code code = {.ptx = &ptx};
        const softmax_job job = {{&code, "softmax", {32 * p->numbers[2], 1, 1}, p->numbers[3]},
                                 p->numbers[0],
                                 p->numbers[1]};
        const sb_pass_desc pass = {
            .name = "softmax",
            .executor = p->executor,
            .uses = {{input, SB_ACCESS_STORAGE_READ}, {output, SB_ACCESS_STORAGE_WRITE}},
            .run = launch,
            .data = SB_BLOB(job),
        };
        sb_graph_add_pass(p->graph, &pass);
        sb_graph_keep(p->graph, output);
        ok = sb_graph_submit(p->graph, &p->error) && probe_download(p, output);
    }
    sb_file_unmap(&ptx);
    return ok;
}
