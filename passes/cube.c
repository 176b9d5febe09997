#include "passes/cube.h"

enum {
    MAX_AREA_TAPS = 24
};

static const VkImageUsageFlags cube_usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;

VkFormat sb_vk_format(sb_pixel_format format)
{
    static const VkFormat formats[] = {
        [SB_PIXEL_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
        [SB_PIXEL_RGBA16] = VK_FORMAT_R16G16B16A16_UNORM,
        [SB_PIXEL_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [SB_PIXEL_RGBA32F] = VK_FORMAT_R32G32B32A32_SFLOAT,
    };
    return formats[format];
}

uint32_t sb_panorama_max_width(const sb_graph *graph, sb_pixel_format format)
{
    const sb_resource_desc image = {.format = sb_vk_format(format),
                                    .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
    return SB_MIN(sb_resource_max_extent(graph, &image), SB_MAX_PANORAMA_WIDTH);
}

uint32_t sb_cube_max_size(const sb_graph *graph, sb_pixel_format format)
{
    const sb_resource_desc image = {
        .format = sb_vk_format(format), .cube = true, .usage = cube_usage};
    return SB_MIN(sb_resource_max_extent(graph, &image), SB_MAX_FACE_SIZE);
}

static sb_resource *create_panorama(sb_graph *graph, const sb_image *image,
                                    VkImageUsageFlags more_usage, sb_error *error)
{
    const sb_resource_desc desc = {
        .name = "panorama",
        .format = sb_vk_format(image->format),
        .width = image->width,
        .height = image->height,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | more_usage,
        .shared = true,
    };
    return sb_resource_create(graph, &desc, error);
}

sb_resource *sb_panorama_create(sb_graph *graph, const sb_image *image, sb_error *error)
{
    return create_panorama(graph, image, 0, error);
}

sb_resource *sb_panorama_create_writable(sb_graph *graph, const sb_image *image, sb_error *error)
{
    return create_panorama(graph, image, VK_IMAGE_USAGE_STORAGE_BIT, error);
}

// The most that the area filter takes each way for a texel, away from the poles.
static uint32_t area_taps(uint32_t panorama_width, uint32_t face_size)
{
    return SB_DIVIDE_UP(3 * panorama_width, 2 * face_size);
}

bool sb_cube_init(sb_cube *cube, sb_graph *graph, const sb_cube_desc *desc, sb_error *error)
{
    *cube = (sb_cube){
        .size = desc->size, .mip_count = 1, .format = desc->format, .filter = desc->filter};
    while (desc->mips && desc->size >> cube->mip_count)
        cube->mip_count++;
    while (desc->filter == SB_FILTER_AREA &&
           area_taps(desc->panorama_width, desc->size << cube->first_mip) > MAX_AREA_TAPS)
        cube->first_mip++;

    const sb_resource_desc image = {
        .name = desc->name ? desc->name : "cube",
        .format = sb_vk_format(desc->format),
        .width = desc->size << cube->first_mip,
        .height = desc->size << cube->first_mip,
        .mip_count = cube->first_mip + cube->mip_count,
        .cube = true,
        .usage = cube_usage,
        .shared = true,
        .copies = desc->copies,
    };
    cube->image = sb_resource_create(graph, &image, error);
    if (!cube->image)
        *cube = (sb_cube){0};
    return cube->image;
}

void sb_cube_destroy(sb_cube *cube)
{
    sb_resource_destroy(cube->image);
    *cube = (sb_cube){0};
}
