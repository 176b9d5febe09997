#include "passes/difference.h"

#include <volk.h>

#include "passes/transfer.h"

extern const sb_blob difference_comp, difference_max_comp;

static sb_shader shader_for(const sb_difference_job *job, const sb_blob *code)
{
    return (sb_shader){.compute = code, .constants = {job->cubes[0].format == SB_PIXEL_RGBA16F}};
}

static void dispatch_view(sb_pass *pass, const void *data)
{
    const sb_difference_job *job = data;
    const sb_shader shader = shader_for(job, &difference_comp);
    const VkExtent3D size = sb_resource_extent(job->target, 0);
    sb_pass_dispatch(pass, &shader, sb_groups_for(size.width, size.height, (VkExtent3D){16, 8}),
                     SB_BLOB(job->rays));
}

static void dispatch_maximum(sb_pass *pass, const void *data)
{
    const sb_difference_job *job = data;
    const sb_shader shader = shader_for(job, &difference_max_comp);
    const uint32_t size = job->cubes[0].size;
    sb_pass_dispatch(pass, &shader, sb_groups_for(size, size, (VkExtent3D){16, 8}), (sb_blob){0});
}

static void copy_maximum(sb_pass *pass, const void *data)
{
    (void)data;
    vkCmdCopyBuffer(sb_pass_commands(pass), sb_pass_binding(pass, 0).buffer,
                    sb_pass_binding(pass, 1).buffer, 1, &(VkBufferCopy){.size = sizeof(uint32_t)});
}

static sb_use texels_of(const sb_cube *cube, bool as_cube)
{
    return (sb_use){cube->image, SB_ACCESS_SAMPLED, cube->first_mip, .nearest = true,
                    .as_cube = as_cube};
}

void sb_add_difference(sb_graph *graph, const sb_difference_job *job)
{
    const sb_pass_desc view = {
        .name = "difference",
        .uses = {texels_of(&job->cubes[0], true),
                 texels_of(&job->cubes[1], true),
                 {job->target, SB_ACCESS_STORAGE_WRITE}},
        .run = dispatch_view,
        .data = SB_BLOB(*job),
    };
    const sb_pass_desc maximum = {
        .name = "maximum",
        .uses = {texels_of(&job->cubes[0], false),
                 texels_of(&job->cubes[1], false),
                 {job->largest, SB_ACCESS_STORAGE_READ_WRITE}},
        .run = dispatch_maximum,
        .data = SB_BLOB(*job),
    };
    const sb_pass_desc readback = {
        .name = "read maximum",
        .uses = {{job->largest, SB_ACCESS_COPY_READ}, {job->readback, SB_ACCESS_COPY_WRITE}},
        .run = copy_maximum,
    };
    sb_graph_add_pass(graph, &view);
    sb_add_clear(graph, "clear maximum", job->largest);
    sb_graph_add_pass(graph, &maximum);
    sb_graph_add_pass(graph, &readback);
    sb_graph_keep_for_host(graph, job->readback);
}
