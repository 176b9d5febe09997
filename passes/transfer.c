#include "passes/transfer.h"

#include <string.h>
#include <volk.h>

static size_t texel_bytes(const sb_resource *image)
{
    switch (sb_resource_describe(image)->format) {
    case VK_FORMAT_R32G32B32A32_SFLOAT:
        return 16;
    case VK_FORMAT_R16G16B16A16_SFLOAT:
    case VK_FORMAT_R16G16B16A16_UNORM:
        return 8;
    default:
        return 4;
    }
}

static uint32_t layer_count(const sb_resource *image)
{
    return sb_resource_describe(image)->cube ? 6 : 1;
}

size_t sb_transfer_bytes(const sb_resource *image, uint32_t first_mip, uint32_t mip_count)
{
    size_t texels = 0;
    for (uint32_t mip = first_mip; mip < first_mip + mip_count; mip++) {
        const VkExtent3D extent = sb_resource_extent(image, mip);
        texels += (size_t)extent.width * extent.height * extent.depth;
    }
    return texels * layer_count(image) * texel_bytes(image);
}

sb_resource *sb_staging_create(sb_graph *graph, const char *name, size_t size_bytes,
                               uint32_t copies, sb_error *error)
{
    const sb_resource_desc desc = {
        .name = name, .size_bytes = size_bytes, .host_visible = true, .copies = copies};
    return sb_resource_create(graph, &desc, error);
}

static void copy_to_image(sb_pass *pass, const void *region)
{
    const sb_binding from = sb_pass_binding(pass, 0), to = sb_pass_binding(pass, 1);
    vkCmdCopyBufferToImage(sb_pass_commands(pass), from.buffer, to.image, to.layout, 1, region);
}

void sb_add_upload(sb_graph *graph, sb_resource *staging, sb_resource *image, uint32_t first_row,
                   uint32_t row_count)
{
    const VkBufferImageCopy region = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageOffset.y = (int32_t)first_row,
        .imageExtent = {sb_resource_extent(image, 0).width, row_count, 1},
    };
    const sb_pass_desc pass = {
        .name = "upload",
        .uses = {{staging, SB_ACCESS_COPY_READ}, {image, SB_ACCESS_COPY_WRITE}},
        .run = copy_to_image,
        .data = SB_BLOB(region),
    };
    sb_graph_add_pass(graph, &pass);
    sb_graph_keep(graph, image);
}

static void copy_to_buffer(sb_pass *pass, const void *offset_bytes)
{
    const sb_binding from = sb_pass_binding(pass, 0), to = sb_pass_binding(pass, 1);
    const sb_resource *image = from.use->resource;
    VkBufferImageCopy regions[SB_MAX_MIPS];
    for (uint32_t i = 0; i < from.use->mip_count; i++) {
        const uint32_t mip = from.use->first_mip + i;
        regions[i] = (VkBufferImageCopy){
            .bufferOffset =
                *(const size_t *)offset_bytes + sb_transfer_bytes(image, from.use->first_mip, i),
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, layer_count(image)},
            .imageExtent = sb_resource_extent(image, mip),
        };
    }
    vkCmdCopyImageToBuffer(sb_pass_commands(pass), from.image, from.layout, to.buffer,
                           from.use->mip_count, regions);
}

void sb_add_readback(sb_graph *graph, sb_resource *image, uint32_t first_mip, uint32_t mip_count,
                     sb_resource *staging)
{
    sb_add_readback_at(graph, image, first_mip, mip_count, staging, 0);
}

void sb_add_readback_at(sb_graph *graph, sb_resource *image, uint32_t first_mip, uint32_t mip_count,
                        sb_resource *staging, size_t offset_bytes)
{
    const sb_pass_desc pass = {
        .name = "readback",
        .uses = {{image, SB_ACCESS_COPY_READ, first_mip, mip_count},
                 {staging, SB_ACCESS_COPY_WRITE}},
        .run = copy_to_buffer,
        .data = SB_BLOB(offset_bytes),
    };
    sb_graph_add_pass(graph, &pass);
    sb_graph_keep_for_host(graph, staging);
}

static void copy_buffer(sb_pass *pass, const void *region)
{
    vkCmdCopyBuffer(sb_pass_commands(pass), sb_pass_binding(pass, 0).buffer,
                    sb_pass_binding(pass, 1).buffer, 1, region);
}

void sb_add_buffer_copy(sb_graph *graph, const char *name, sb_resource *from, sb_resource *to,
                        size_t size_bytes)
{
    const VkBufferCopy region = {.size = size_bytes};
    const sb_pass_desc pass = {
        .name = name,
        .uses = {{from, SB_ACCESS_COPY_READ}, {to, SB_ACCESS_COPY_WRITE}},
        .run = copy_buffer,
        .data = SB_BLOB(region),
    };
    sb_graph_add_pass(graph, &pass);
}

static void fill_with_zeros(sb_pass *pass, const void *data)
{
    (void)data;
    vkCmdFillBuffer(sb_pass_commands(pass), sb_pass_binding(pass, 0).buffer, 0, VK_WHOLE_SIZE, 0);
}

void sb_add_clear(sb_graph *graph, const char *name, sb_resource *buffer)
{
    const sb_pass_desc pass = {
        .name = name, .uses = {{buffer, SB_ACCESS_COPY_WRITE}}, .run = fill_with_zeros};
    sb_graph_add_pass(graph, &pass);
}

bool sb_upload_now(sb_graph *graph, const void *pixels, sb_resource *image, sb_error *error)
{
    // Small bands: pinning memory costs more than copying through it.
    const VkExtent3D extent = sb_resource_extent(image, 0);
    const size_t row_bytes = extent.width * texel_bytes(image);
    const uint32_t band_rows = (uint32_t)SB_MIN((4U << 20) / row_bytes, extent.height);
    sb_resource *staging =
        sb_staging_create(graph, "upload", band_rows * row_bytes, SB_FRAME_SLOTS, error);

    bool ok = staging;
    for (uint32_t row = 0; ok && row < extent.height; row += band_rows) {
        const uint32_t rows = SB_MIN(band_rows, extent.height - row);
        ok = sb_graph_begin_frame(graph, error);
        if (!ok)
            break;
        memcpy(sb_resource_mapped(staging, sb_graph_frame(graph)),
               (const char *)pixels + row * row_bytes, rows * row_bytes);
        sb_add_upload(graph, staging, image, row, rows);
        ok = sb_graph_submit(graph, error);
    }
    ok = ok && sb_graph_finish(graph, error);
    sb_resource_destroy(staging);
    return ok;
}

bool sb_submit_and_read(sb_graph *graph, sb_resource *image, uint32_t first_mip, uint32_t mip_count,
                        void *pixels, sb_error *error)
{
    const size_t size_bytes = sb_transfer_bytes(image, first_mip, mip_count);
    sb_resource *staging = sb_staging_create(graph, "readback", size_bytes, 1, error);
    if (!staging)
        return false;
    sb_add_readback(graph, image, first_mip, mip_count, staging);
    const bool ok = sb_graph_submit(graph, error) && sb_graph_finish(graph, error);
    if (ok)
        memcpy(pixels, sb_resource_mapped(staging, 0), size_bytes);
    sb_resource_destroy(staging);
    return ok;
}
