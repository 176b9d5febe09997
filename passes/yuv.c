#include "passes/yuv.h"

#include "shaders/yuv_parameters.h"

extern const sb_blob yuv_cube_comp, yuv_picture_comp;

enum {
    GROUP_THREADS = 256,
    GROUPS_ACROSS = 1024 // one row of groups could pass Vulkan's limit of 65,535
};

static sb_grid grid_of(const sb_yuv_job *job)
{
    return sb_resource_describe(job->image)->cube ? *sb_layout_grid(job->layout) : (sb_grid){1, 1};
}

static uint32_t sample_bytes(const sb_yuv_job *job)
{
    return job->color.bits > 8 ? 2 : 1;
}

VkExtent2D sb_yuv_size(const sb_yuv_job *job)
{
    const sb_grid grid = grid_of(job);
    const VkExtent3D cell = sb_resource_extent(job->image, job->mip);
    return (VkExtent2D){grid.columns * cell.width, grid.rows * cell.height};
}

size_t sb_yuv_bytes(const sb_yuv_job *job)
{
    const size_t width = sb_yuv_size(job).width, height = sb_yuv_size(job).height;
    return (width * height + 2 * ((width + 1) / 2) * ((height + 1) / 2)) * sample_bytes(job);
}

static void dispatch(sb_pass *pass, const void *data)
{
    const sb_yuv_job *job = data;
    const sb_grid grid = grid_of(job);
    const VkExtent2D size = sb_yuv_size(job);
    const sb_video_levels levels = sb_video_color_levels(&job->color);
    struct sb_yuv_parameters p = {
        .width = (int)size.width,
        .height = (int)size.height,
        .cell_width = (int)(size.width / grid.columns),
        .cell_height = (int)(size.height / grid.rows),
        .columns = (int)grid.columns,
        .red_share = job->color.red_share,
        .blue_share = job->color.blue_share,
        .black = levels.black,
        .luma_range = levels.luma_range,
        .chroma_zero = levels.chroma_zero,
        .chroma_range = levels.chroma_range,
        .largest = 2 * levels.chroma_zero - 1,
    };
    for (size_t i = 0; i < SB_COUNT(p.cells); i++)
        p.cells[i] = SB_YUV_GAP;
    for (int face = 0; face < (grid.columns > 1 ? SB_FACE_COUNT : 1); face++) {
        const struct sb_grid_cell cell = grid.faces[face];
        p.cells[cell.row * grid.columns + cell.column] =
            face + (cell.upside_down ? SB_YUV_UPSIDE_DOWN : 0);
    }
    const sb_shader shader = {
        .compute = sb_resource_describe(job->image)->cube ? &yuv_cube_comp : &yuv_picture_comp,
        .constants = {4 / sample_bytes(job), job->linear},
    };
    const uint32_t groups = (uint32_t)SB_DIVIDE_UP(sb_yuv_bytes(job), (size_t)4 * GROUP_THREADS);
    sb_pass_dispatch(
        pass, &shader,
        (VkExtent3D){SB_MIN(groups, GROUPS_ACROSS), SB_DIVIDE_UP(groups, GROUPS_ACROSS), 1},
        SB_BLOB(p));
}

void sb_add_yuv(sb_graph *graph, const sb_yuv_job *job)
{
    const sb_pass_desc pass = {
        .name = "yuv",
        .uses = {{job->image, SB_ACCESS_SAMPLED, job->mip, .nearest = true},
                 {job->planes, SB_ACCESS_STORAGE_WRITE}},
        .run = dispatch,
        .data = SB_BLOB(*job),
    };
    sb_graph_add_pass(graph, &pass);
}
