#include "passes/cross.h"

extern const sb_blob cross_comp;

sb_cross_place sb_cross_fit(uint32_t width, uint32_t height)
{
    const int32_t face = (int32_t)SB_MAX(SB_MIN(width / 4, height / 3) * 15 / 16, 1);
    return (sb_cross_place){((int32_t)width - 4 * face) / 2, ((int32_t)height - 3 * face) / 2,
                            face};
}

VkOffset2D sb_cross_face_corner(sb_cross_place place, uint32_t layer)
{
    static const VkOffset2D cells[6] = {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}};
    return (VkOffset2D){place.left + cells[layer].x * place.face_size,
                        place.top + cells[layer].y * place.face_size};
}

static void dispatch_cross(sb_pass *pass, const void *data)
{
    const sb_cross_job *job = data;
    struct {
        VkOffset2D corners[6];
        int32_t face_size;
    } faces = {.face_size = job->place.face_size};
    for (uint32_t layer = 0; layer < 6; layer++)
        faces.corners[layer] = sb_cross_face_corner(job->place, layer);
    const VkExtent3D size = sb_resource_extent(job->target, 0);
    sb_pass_dispatch(pass, &(sb_shader){.compute = &cross_comp},
                     sb_groups_for(size.width, size.height, (VkExtent3D){16, 8}), SB_BLOB(faces));
}

void sb_add_cross(sb_graph *graph, const sb_cross_job *job)
{
    const sb_pass_desc pass = {
        .name = "cross",
        .uses = {{job->cube.image, SB_ACCESS_SAMPLED, job->cube.first_mip, job->cube.mip_count,
                  .srgb = true},
                 {job->target, SB_ACCESS_STORAGE_WRITE}},
        .run = dispatch_cross,
        .data = SB_BLOB(*job),
    };
    sb_graph_add_pass(graph, &pass);
}
