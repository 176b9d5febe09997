// Mistakes in a frame's declaration, found before anything is compiled.
#include "graph/plan.h"

// What a pass's earlier uses have taken.
typedef struct taken {
    uint32_t color_count;
    bool has_depth, has_indices, has_counts;
    VkExtent2D size; // of its attachments
} taken;

static const char *find_attachment_misuse(const sb_frame_resource *image, const sb_frame_use *use,
                                          taken *so_far)
{
    const bool as_depth = sb_accesses[use->access].role == SB_ROLE_DEPTH;
    if (as_depth != image->is_depth)
        return as_depth ? "as depth, but its format is of colour"
                        : "as colour, but its format is of depth";
    if (image->is_3d || use->mip_count > 1)
        return "as an attachment, which is one mip of a 2D image";
    if (as_depth ? so_far->has_depth : so_far->color_count == SB_MAX_COLOR_ATTACHMENTS)
        return "as an attachment too many: there may be 8 of colour and 1 of depth";
    const VkExtent2D size = {SB_MAX(image->size.width >> use->first_mip, 1),
                             SB_MAX(image->size.height >> use->first_mip, 1)};
    if (so_far->size.width &&
        (size.width != so_far->size.width || size.height != so_far->size.height))
        return "as an attachment, but its other attachments have another size";
    so_far->size = size;
    so_far->has_depth |= as_depth;
    so_far->color_count += !as_depth;
    return NULL;
}

static const char *find_misuse(const sb_frame_resource *resource, sb_executor executor,
                               const sb_frame_use *use, taken *so_far)
{
    if (use->access == SB_ACCESS_NONE || (unsigned)use->access >= SB_ACCESS_HOST_READ)
        return "with an access that no pass can have";
    if (use->first_mip >= resource->mip_count ||
        use->mip_count > resource->mip_count - use->first_mip)
        return "by mips that it lacks";
    const sb_access_info *access = &sb_accesses[use->access];
    const VkFlags usage = resource->is_buffer ? access->buffer_usage : access->image_usage;
    if (access->role == SB_ROLE_BOUND && usage & resource->usage &&
        (executor == SB_VULKAN || resource->shared))
        return NULL; // as most are
    if (!usage)
        return resource->is_buffer ? "as an image, but it is a buffer"
                                   : "as a buffer, but it is an image";
    if (executor == SB_CUDA && !resource->shared)
        return "in CUDA, but it was not created as shared";
    if (executor == SB_CUDA && access->role != SB_ROLE_BOUND && access->role != SB_ROLE_COPY)
        return "in a way that only a Vulkan pass can";
    const char *misuse =
        sb_is_attachment(use->access) ? find_attachment_misuse(resource, use, so_far) : NULL;
    if (misuse)
        return misuse;
    if (usage & ~resource->usage)
        return "in a way that its usage flags do not allow";
    if ((use->access == SB_ACCESS_INDEX && so_far->has_indices) ||
        (use->access == SB_ACCESS_INDIRECT && so_far->has_counts))
        return "as a second index or indirect buffer";
    so_far->has_indices |= use->access == SB_ACCESS_INDEX;
    so_far->has_counts |= use->access == SB_ACCESS_INDIRECT;
    return NULL;
}

// What a pass has done with a resource so far, in one word: the pass's number from 1, whether it
// writes, and a bit for each mip.
enum {
    WRITES_BIT = 1 << SB_MAX_MIPS,
    PASS_SHIFT = SB_MAX_MIPS + 1
};

// One buffer may hold a mesh's vertices and its indices, say. Two uses of one image's mip would
// need two layouts at once.
static bool clashes(uint32_t *seen, uint32_t pass, uint32_t mips, bool writes, bool is_buffer)
{
    const uint32_t before = *seen >> PASS_SHIFT == pass + 1 ? *seen : (pass + 1) << PASS_SHIFT;
    *seen = before | mips | (writes ? WRITES_BIT : 0U);
    return before & mips && (!is_buffer || *seen & WRITES_BIT);
}

static const char *find_output_misuse(const sb_frame_resource *resource, bool written)
{
    if (resource->for_host && resource->shared)
        return "is shared, so only passes may use it";
    if (resource->for_host && !resource->is_buffer)
        return "is an image, and the host reads only buffers";
    if (resource->is_imported && resource->ownership->owner == SB_CUDA)
        return "is imported, but an earlier frame left it with CUDA: import it in every frame";
    const bool is_blank = resource->is_imported && !resource->is_buffer &&
                          resource->mips[0].write.layout == VK_IMAGE_LAYOUT_UNDEFINED;
    return (resource->for_host || is_blank) && !written
               ? "is to be read or shown, but no pass writes it"
               : NULL;
}

bool sb_frame_check(const sb_frame *frame, sb_error *error)
{
    uint32_t seen[SB_MAX_RESOURCES] = {0};
    bool written[SB_MAX_RESOURCES] = {0};
    for (uint32_t p = 0; p < frame->pass_count; p++) {
        const sb_frame_pass *pass = &frame->passes[p];
        taken so_far = {0};
        for (const sb_frame_use *use = pass->uses; use < pass->uses + pass->use_count; use++) {
            const sb_frame_resource *resource = &frame->resources[use->resource];
            const char *misuse = find_misuse(resource, pass->executor, use, &so_far);
            const bool writes = !misuse && sb_accesses[use->access].writes;
            written[use->resource] |= writes;
            if (!misuse &&
                clashes(&seen[use->resource], p, sb_mip_mask(use), writes, resource->is_buffer))
                misuse = "twice";
            if (misuse)
                return sb_fail(error, SB_ERROR_USAGE, "the pass '%s' uses '%s' %s", pass->name,
                               resource->name, misuse);
        }
    }
    for (uint32_t r = 0; r < frame->resource_count; r++) {
        const char *misuse = find_output_misuse(&frame->resources[r], written[r]);
        if (misuse)
            return sb_fail(error, SB_ERROR_USAGE, "'%s' %s", frame->resources[r].name, misuse);
    }
    return true;
}
