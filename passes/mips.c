#include "passes/mips.h"

#include "shaders/cube_parameters.h"

extern const sb_blob mip_comp;

typedef struct reduction {
    uint32_t size, flags;
} reduction;

static void reduce(sb_pass *pass, const void *data)
{
    const reduction *r = data;
    const uint32_t groups = SB_DIVIDE_UP(r->size, 8);
    sb_pass_dispatch(pass, &(sb_shader){.compute = &mip_comp, .constants = {r->flags}},
                     (VkExtent3D){groups, groups, 6}, (sb_blob){0});
}

void sb_add_mips(sb_graph *graph, sb_resource *cube, bool linear, sb_alpha alpha)
{
    const bool halves = sb_resource_describe(cube)->format == VK_FORMAT_R16G16B16A16_SFLOAT;
    const uint32_t flags = (linear ? 0U : SB_FLAG_DECODE | SB_FLAG_ENCODE) |
                           (halves ? SB_FLAG_HALVES : 0U) |
                           (alpha == SB_ALPHA_STRAIGHT ? SB_FLAG_WEIGH_ALPHA : 0U);
    for (uint32_t mip = 1; mip < sb_resource_describe(cube)->mip_count; mip++) {
        const reduction r = {sb_resource_extent(cube, mip).width, flags};
        const sb_pass_desc pass = {
            .name = "mips",
            .uses = {{cube, SB_ACCESS_SAMPLED, mip - 1, .nearest = true},
                     {cube, SB_ACCESS_STORAGE_WRITE, mip}},
            .run = reduce,
            .data = SB_BLOB(r),
        };
        sb_graph_add_pass(graph, &pass);
    }
}
