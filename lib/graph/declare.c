// Gathers a frame's passes and resources for the compiler, and hands its results back to them.
#include <string.h>

#include "graph/internal.h"

// Notes the frame's first mistake, and has the value false.
#define MISTAKE(graph, ...) \
    ((graph)->mistake.status == SB_OK && sb_fail(&(graph)->mistake, __VA_ARGS__))

static bool can_declare(sb_graph *graph, const char *call)
{
    if (graph->phase == SB_PHASE_DECLARING)
        return graph->mistake.status == SB_OK;
    return MISTAKE(graph, SB_ERROR_USAGE,
                   "%s was called outside sb_graph_begin_frame and sb_graph_submit", call);
}

static bool has_room(sb_graph *graph, size_t wanted, size_t limit, const char *what)
{
    return wanted <= limit ||
           MISTAKE(graph, SB_ERROR_LIMIT, "a frame may have at most %zu %s", limit, what);
}

// The host finds a buffer's copy by the frame's number. Other rings turn only when they are used,
// so that a frame in between, such as an upload's, leaves `previous` what it was.
static uint32_t current_copy(const sb_resource *resource)
{
    const sb_resource_desc *desc = &resource->desc;
    if (desc->copies == 1)
        return 0;
    return (uint32_t)((desc->host_visible ? resource->graph->begun : resource->last_copy + 1) %
                      desc->copies);
}

static void add_resource(sb_graph *graph, sb_resource *resource, sb_resource_copy *copy)
{
    const sb_resource_desc *desc = &resource->desc;
    resource->declaration = copy->declaration = graph->declaration;
    copy->index = graph->frame.resource_count++;
    graph->resources[copy->index] = (sb_declared_resource){resource, copy};
    graph->frame.resources[copy->index] = (sb_frame_resource){
        .name = desc->name,
        .copy = (uint32_t)(copy - resource->copies),
        .mip_count = desc->mip_count,
        .usage = resource->usage,
        .size = {desc->width, desc->height},
        .is_buffer = desc->size_bytes != 0,
        .is_depth = sb_vk_aspects(desc->format) != VK_IMAGE_ASPECT_COLOR_BIT,
        .is_3d = desc->depth != 0,
        .shared = desc->shared,
        .ownership = &copy->object->ownership,
        .mips = copy->mips,
    };
}

// The copy that this frame uses, which joins the frame if it must. NULL after a mistake.
static sb_resource_copy *enlist(sb_graph *graph, sb_resource *resource, bool previous)
{
    if (!resource || resource->graph != graph || resource->destroyed) {
        MISTAKE(graph, SB_ERROR_USAGE, "the frame has a resource that %s",
                !resource             ? "is NULL"
                : resource->destroyed ? "has been destroyed"
                                      : "belongs to another graph");
        return NULL;
    }
    sb_resource_copy *copy =
        &resource->copies[previous ? resource->last_copy : current_copy(resource)];
    if (copy->declaration != graph->declaration) {
        if (!has_room(graph, graph->frame.resource_count + 1, SB_MAX_RESOURCES, "resources"))
            return NULL;
        add_resource(graph, resource, copy);
    }
    return copy;
}

static bool is_access(sb_access access)
{
    return (unsigned)access < SB_ACCESS_HOST_READ;
}

// Those of a use's fields that the compiler does not see.
static const char *find_misuse(const sb_use *use, const sb_resource_copy *copy)
{
    const sb_resource_desc *desc = &use->resource->desc;
    if (use->previous && (desc->copies == 1 || desc->host_visible))
        return "as it was last frame, which needs a ring that is not host-visible";
    if (use->previous && is_access(use->access) && sb_accesses[use->access].writes)
        return "as it was last frame, and writes it";
    if (use->as_cube && (!desc->cube || use->access != SB_ACCESS_SAMPLED))
        return "as a cube, which is for sampling one";
    if (use->srgb && !(copy->object->image.info.flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT))
        return "as sRGB, which needs VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT";
    return use->reserved[0] | use->reserved[1] ? "with reserved bytes that are not zero" : NULL;
}

static bool add_use(sb_graph *graph, sb_frame_pass *pass, sb_use *use)
{
    const sb_resource_copy *copy = enlist(graph, use->resource, use->previous);
    if (!copy)
        return false;
    const sb_resource_desc *desc = &use->resource->desc;
    if (use->mip_count == VK_REMAINING_MIP_LEVELS && use->first_mip < desc->mip_count)
        use->mip_count = desc->mip_count - use->first_mip;
    use->mip_count = SB_MAX(use->mip_count, 1);
    use->srgb &= desc->format == VK_FORMAT_R8G8B8A8_UNORM && use->access == SB_ACCESS_SAMPLED;
    pass->uses[pass->use_count++] =
        (sb_frame_use){copy->index, use->access, use->first_mip, use->mip_count};
    pass->draws |= is_access(use->access) && sb_is_attachment(use->access);
    graph->reads_previous |= use->previous;
    const char *misuse = find_misuse(use, copy);
    return !misuse || MISTAKE(graph, SB_ERROR_USAGE, "the pass '%s' uses '%s' %s", pass->name,
                              desc->name, misuse);
}

static bool check_pass(sb_graph *graph, const sb_pass_desc *desc, const char *name)
{
    if (!desc->run || (desc->executor != SB_VULKAN && desc->executor != SB_CUDA) ||
        (desc->data.size && !desc->data.data))
        return MISTAKE(graph, SB_ERROR_USAGE,
                       "the pass '%s' lacks a function to run, an executor, or its data", name);
    if (desc->executor == SB_CUDA && graph->bridge && !graph->bridge->stream)
        return MISTAKE(graph, SB_ERROR_UNSUPPORTED,
                       "the pass '%s' needs CUDA, which is unavailable", name);
    return SB_CHECK_RESERVED(desc, "sb_pass_desc", &graph->mistake) &&
           has_room(graph, graph->frame.pass_count + 1, SB_MAX_PASSES, "passes") &&
           has_room(graph, desc->data.size, SB_MAX_PASS_DATA, "bytes of data in a pass");
}

void sb_graph_add_pass(sb_graph *graph, const sb_pass_desc *desc)
{
    const char *name = desc->name ? desc->name : "unnamed";
    if (!can_declare(graph, "sb_graph_add_pass") || !check_pass(graph, desc, name))
        return;
    sb_declared_pass *declared = &graph->passes[graph->frame.pass_count];
    declared->run = desc->run;
    if (desc->data.size)
        memcpy(declared->data, desc->data.data, desc->data.size);

    sb_frame_pass *pass = &graph->frame.passes[graph->frame.pass_count++];
    pass->name = name;
    pass->executor = desc->executor;
    pass->keep = desc->keep;
    pass->draws = false;
    pass->use_count = 0;
    for (size_t i = 0; i < SB_MAX_USES && desc->uses[i].resource; i++) {
        declared->uses[i] = desc->uses[i];
        if (!add_use(graph, pass, &declared->uses[i]))
            return;
    }
    for (size_t i = pass->use_count + 1; i < SB_MAX_USES; i++)
        if (desc->uses[i].resource)
            MISTAKE(graph, SB_ERROR_USAGE,
                    "the pass '%s' has no resource in use %u, but has in %zu", name,
                    pass->use_count, i);
}

static sb_frame_resource *mark_output(sb_graph *graph, sb_resource *resource, const char *call)
{
    const sb_resource_copy *copy = can_declare(graph, call) ? enlist(graph, resource, false) : NULL;
    if (!copy)
        return NULL;
    graph->frame.resources[copy->index].is_output = true;
    return &graph->frame.resources[copy->index];
}

void sb_graph_keep(sb_graph *graph, sb_resource *resource)
{
    mark_output(graph, resource, "sb_graph_keep");
}

void sb_graph_keep_for_host(sb_graph *graph, sb_resource *buffer)
{
    sb_frame_resource *output = mark_output(graph, buffer, "sb_graph_keep_for_host");
    if (!output)
        return;
    output->for_host = true;
    if (output->is_buffer && !output->shared && !buffer->desc.host_visible)
        MISTAKE(graph, SB_ERROR_USAGE, "'%s' is kept for the host, but is not host-visible",
                output->name);
}

void sb_graph_import(sb_graph *graph, sb_resource *resource, const sb_import_desc *desc)
{
    static const sb_import_desc defaults = {0};
    desc = desc ? desc : &defaults;
    sb_frame_resource *output = mark_output(graph, resource, "sb_graph_import");
    if (!output || !SB_CHECK_RESERVED(desc, "sb_import_desc", &graph->mistake))
        return;
    if (output->is_imported || resource->desc.copies > 1 || resource->desc.host_visible) {
        MISTAKE(graph, SB_ERROR_USAGE, "'%s' is imported twice, or is a ring or host-visible",
                output->name);
        return;
    }
    sb_declared_import *import = &graph->imports[graph->import_count++];
    import->resource = (uint32_t)(output - graph->frame.resources);
    import->desc = *desc;
    if (!desc->stages)
        import->desc.stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;

    // To the first barrier, what came before is a write. A semaphore has made that available.
    const sb_scope before = {import->desc.stages,
                             desc->wait.semaphore ? 0 : VK_ACCESS_2_MEMORY_WRITE_BIT,
                             output->is_buffer ? VK_IMAGE_LAYOUT_UNDEFINED : desc->entering_layout};
    for (uint32_t mip = 0; mip < output->mip_count; mip++)
        import->mips[mip] = (sb_mip_state){before};
    output->mips = import->mips;
    output->is_imported = true;
    if (!output->is_buffer)
        output->leaving_layout = desc->leaving_layout ? desc->leaving_layout
                                 : before.layout      ? before.layout
                                                      : VK_IMAGE_LAYOUT_GENERAL;
}

// What is wrapped may also have been used between the caller's sb_cuda_begin and sb_cuda_end.
static void catch_up_with_bridge(sb_graph *graph)
{
    memcpy(graph->frame.timelines, graph->bridge->enqueued, sizeof graph->frame.timelines);
    for (uint32_t r = 0; r < graph->frame.resource_count; r++) {
        sb_shared *wrapped = graph->resources[r].resource->desc.wrapped;
        if (wrapped && wrapped->ownership.owner == SB_CUDA)
            wrapped->ownership.cuda_value = graph->bridge->enqueued[SB_CUDA];
    }
}

bool sb_graph_compile(sb_graph *graph, sb_error *error)
{
    if (graph->mistake.status != SB_OK) {
        *error = graph->mistake;
        return false;
    }
    sb_frame *frame = &graph->frame;
    for (uint32_t r = 0; graph->reads_previous && r < frame->resource_count; r++) {
        const sb_resource *ring = graph->resources[r].resource;
        const uint32_t last = ring->last_copy;
        if (frame->resources[r].copy != last &&
            ring->copies[last].declaration == graph->declaration)
            frame->resources[r].is_output = true; // the next frame reads it, as this reads the last
    }
    if (graph->bridge)
        catch_up_with_bridge(graph);
    return sb_frame_check(frame, error) && sb_plan_compile(frame, &graph->plan, error);
}

void sb_graph_commit(sb_graph *graph)
{
    sb_frame *frame = &graph->frame;
    for (uint32_t r = 0; r < frame->resource_count; r++) {
        sb_resource *resource = graph->resources[r].resource;
        sb_resource_copy *copy = graph->resources[r].copy;
        copy->object->ownership = graph->plan.ownerships[r];
        for (uint32_t mip = 0; mip < resource->desc.mip_count; mip++)
            copy->mips[mip] = graph->plan.mips[graph->plan.first_mips[r] + mip];
        const uint32_t current = current_copy(resource);
        if (resource->last_frame != graph->begun &&
            resource->copies[current].declaration == graph->declaration)
            resource->last_copy = current;
        resource->last_frame = graph->begun;
    }
    memcpy(frame->timelines, graph->plan.timelines, sizeof frame->timelines);
}
