#include "graph/hazard.h"

#define STAGE(name) VK_PIPELINE_STAGE_2_##name##_BIT
#define ACCESS(name) VK_ACCESS_2_##name##_BIT

#define STORAGE(mask)                                                           \
    .access = (mask), .layout = VK_IMAGE_LAYOUT_GENERAL, .role = SB_ROLE_BOUND, \
    .image_usage = VK_IMAGE_USAGE_STORAGE_BIT, .buffer_usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
#define COPY(mask, END)                                                    \
    .stages = STAGE(ALL_TRANSFER), .access = (mask), .role = SB_ROLE_COPY, \
    .layout = VK_IMAGE_LAYOUT_TRANSFER_##END##_OPTIMAL,                    \
    .image_usage = VK_IMAGE_USAGE_TRANSFER_##END##_BIT,                    \
    .buffer_usage = VK_BUFFER_USAGE_TRANSFER_##END##_BIT
// Blending and the depth test read the attachment, even if the pass starts by clearing it.
#define COLOR(mask)                                                                    \
    .stages = STAGE(COLOR_ATTACHMENT_OUTPUT), .access = (mask), .role = SB_ROLE_COLOR, \
    .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,                                \
    .image_usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
#define DEPTH(mask, LAYOUT)                                                          \
    .stages = STAGE(EARLY_FRAGMENT_TESTS) | STAGE(LATE_FRAGMENT_TESTS),              \
    .access = ACCESS(DEPTH_STENCIL_ATTACHMENT_READ) | (mask), .role = SB_ROLE_DEPTH, \
    .layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_##LAYOUT##_OPTIMAL,                      \
    .image_usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT

const sb_access_info sb_accesses[] = {
    [SB_ACCESS_NONE] = {"nothing"},
    [SB_ACCESS_SAMPLED] = {"samples", .reads = true, .access = ACCESS(SHADER_SAMPLED_READ),
                           .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                           .role = SB_ROLE_BOUND, .image_usage = VK_IMAGE_USAGE_SAMPLED_BIT},
    [SB_ACCESS_STORAGE_READ] = {"reads", .reads = true, STORAGE(ACCESS(SHADER_STORAGE_READ))},
    [SB_ACCESS_STORAGE_WRITE] = {"writes", .writes = true, STORAGE(ACCESS(SHADER_STORAGE_WRITE))},
    [SB_ACCESS_STORAGE_READ_WRITE] = {"updates", .reads = true, .writes = true,
                                      STORAGE(ACCESS(SHADER_STORAGE_READ) |
                                              ACCESS(SHADER_STORAGE_WRITE))},
    [SB_ACCESS_COPY_READ] = {"copies from", .reads = true, COPY(ACCESS(TRANSFER_READ), SRC)},
    [SB_ACCESS_COPY_WRITE] = {"copies to", .writes = true, COPY(ACCESS(TRANSFER_WRITE), DST)},
    [SB_ACCESS_COLOR_WRITE] = {"draws", .writes = true, COLOR(ACCESS(COLOR_ATTACHMENT_WRITE))},
    [SB_ACCESS_COLOR_BLEND] = {"draws onto", .reads = true, .writes = true,
                               COLOR(ACCESS(COLOR_ATTACHMENT_READ) |
                                     ACCESS(COLOR_ATTACHMENT_WRITE))},
    [SB_ACCESS_COLOR_CLEAR] = {"clears and draws", .writes = true,
                               COLOR(ACCESS(COLOR_ATTACHMENT_READ) |
                                     ACCESS(COLOR_ATTACHMENT_WRITE))},
    [SB_ACCESS_DEPTH_CLEAR] = {"starts the depth", .writes = true,
                               DEPTH(ACCESS(DEPTH_STENCIL_ATTACHMENT_WRITE), ATTACHMENT)},
    [SB_ACCESS_DEPTH_UPDATE] = {"updates the depth", .reads = true, .writes = true,
                                DEPTH(ACCESS(DEPTH_STENCIL_ATTACHMENT_WRITE), ATTACHMENT)},
    [SB_ACCESS_DEPTH_READ] = {"tests against", .reads = true, DEPTH(0, READ_ONLY)},
    [SB_ACCESS_VERTEX] = {"takes vertices from", .reads = true,
                          .stages = STAGE(VERTEX_ATTRIBUTE_INPUT),
                          .access = ACCESS(VERTEX_ATTRIBUTE_READ),
                          .buffer_usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT},
    [SB_ACCESS_INDEX] = {"takes indices from", .reads = true, .stages = STAGE(INDEX_INPUT),
                         .access = ACCESS(INDEX_READ),
                         .buffer_usage = VK_BUFFER_USAGE_INDEX_BUFFER_BIT},
    [SB_ACCESS_INDIRECT] = {"takes counts from", .reads = true, .stages = STAGE(DRAW_INDIRECT),
                            .access = ACCESS(INDIRECT_COMMAND_READ),
                            .buffer_usage = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT},
    [SB_ACCESS_HOST_READ] = {"the host reads", .reads = true, .stages = STAGE(HOST),
                             .access = ACCESS(HOST_READ)},
};
