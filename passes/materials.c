#include "passes/materials.h"

#include "base/macros.h"

extern const sb_blob materials_comp;

const sb_light_desc sb_materials_specular = {
    .kind = SB_LIGHT_SPECULAR, .size = 128, .format = SB_PIXEL_RGBA16F, .level_count = 5};

typedef struct balls {
    sb_view_rays rays;
    uint32_t columns, pitch_pixels;
} balls;

static void dispatch_balls(sb_pass *pass, const void *data)
{
    const balls *b = data;
    const VkExtent3D groups =
        sb_groups_for(b->columns * b->pitch_pixels, 2 * b->pitch_pixels, (VkExtent3D){16, 8});
    sb_pass_dispatch(pass, &(sb_shader){.compute = &materials_comp}, groups, SB_BLOB(*b));
}

void sb_add_materials(sb_graph *graph, const sb_materials_job *job)
{
    const VkExtent3D size = sb_resource_extent(job->target, 0);
    const uint32_t columns = job->specular->desc.level_count;
    const balls b = {job->rays, columns, SB_MIN(size.width / (columns + 1), size.height / 3)};
    const sb_pass_desc pass = {
        .name = "materials",
        .uses = {{job->specular->image, SB_ACCESS_SAMPLED, 0, columns, .as_cube = true},
                 {job->brdf->image, SB_ACCESS_SAMPLED},
                 {job->target, SB_ACCESS_STORAGE_READ_WRITE}},
        .run = dispatch_balls,
        .data = SB_BLOB(b),
    };
    if (b.pitch_pixels > 0)
        sb_graph_add_pass(graph, &pass);
}
