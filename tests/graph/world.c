#include "tests/graph/world.h"

#include <string.h>

#include "tests/test.h"

static uint32_t below(world *w, uint32_t limit)
{
    return test_random_below(&w->seed, limit);
}

static void replace_resource(world *w, world_resource *resource, sb_resource_desc desc)
{
    sb_error error;
    sb_resource_destroy(resource->handle);
    memset(resource->copies, 0, sizeof resource->copies);
    desc.copies = below(w, 2) ? 1 : 1 + below(w, SB_MAX_COPIES);
    resource->handle = sb_resource_create(w->graph, &desc, &error);
    assert_ok(resource->handle, &error);
}

static void invent_resource(world *w, uint32_t index)
{
    world_resource *resource = &w->resources[index];
    resource->name[0] = (char)('a' + index);
    resource->kept = below(w, 3) == 0;
    sb_resource_desc desc = {resource->name, .shared = below(w, 3) != 0};
    if (below(w, 3) == 0) {
        desc.size_bytes = 256;
        desc.host_visible = !desc.shared;
    } else {
        desc.format = VK_FORMAT_R8G8B8A8_UNORM;
        desc.width = desc.height = 64;
        desc.mip_count = 1 + below(w, 5);
        desc.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    }
    replace_resource(w, resource, desc);
}

static bool is_attachment(sb_access access)
{
    return access == SB_ACCESS_COLOR_WRITE || access == SB_ACCESS_COLOR_BLEND;
}

static bool clash(const sb_frame_use *a, const sb_frame_use *b)
{
    return (is_attachment(a->access) && is_attachment(b->access)) ||
           (a->resource == b->resource && a->first_mip < b->first_mip + b->mip_count &&
            b->first_mip < a->first_mip + a->mip_count);
}

// Adds a random use, if it happens to be a legal one.
static void invent_use(world *w, world_pass *pass)
{
    sb_frame_use use = {below(w, w->resource_count)};
    const sb_resource_desc *desc = sb_resource_describe(w->resources[use.resource].handle);
    use.access =
        1 + below(w, pass->could_be_cuda ? SB_ACCESS_STORAGE_READ_WRITE : SB_ACCESS_COPY_WRITE);
    use.first_mip = below(w, desc->mip_count);
    use.mip_count = 1 + below(w, desc->mip_count - use.first_mip);

    bool legal = desc->shared || !pass->could_be_cuda;
    legal &= !desc->size_bytes || (use.access != SB_ACCESS_SAMPLED && !is_attachment(use.access));
    for (uint32_t i = 0; i < pass->use_count; i++)
        legal &= !clash(&use, &pass->uses[i]);
    if (legal)
        pass->uses[pass->use_count++] = use;
}

static void invent_pass(world *w, world_pass *pass)
{
    *pass = (world_pass){.enabled = true, .could_be_cuda = below(w, 2)};
    pass->is_cuda = pass->could_be_cuda && below(w, 4);
    for (uint32_t tries = 1 + below(w, SB_MAX_USES); tries > 0; tries--)
        invent_use(w, pass);
}

world *world_create(uint64_t seed)
{
    sb_error error;
    world *w = sb_allocate(1, sizeof *w, &error);
    assert_ok(w, &error);
    w->seed = seed;
    w->graph = sb_graph_create(&(sb_graph_desc){0}, &error);
    assert_ok(w->graph, &error);
    w->resource_count = 1 + below(w, WORLD_RESOURCES);
    w->pass_count = 1 + below(w, WORLD_PASSES);
    w->presents = below(w, 2);
    for (uint32_t i = 0; i < w->resource_count; i++)
        invent_resource(w, i);
    for (uint32_t i = 0; i < w->pass_count; i++)
        invent_pass(w, &w->passes[i]);
    return w;
}

void world_destroy(world *w)
{
    for (uint32_t i = 0; i < w->resource_count; i++)
        sb_resource_destroy(w->resources[i].handle);
    sb_graph_destroy(w->graph);
    free(w);
}

void world_change(world *w)
{
    while (below(w, 2)) {
        world_pass *pass = &w->passes[below(w, w->pass_count)];
        world_resource *resource = &w->resources[below(w, w->resource_count)];
        switch (below(w, 5)) {
        case 0:
            pass->enabled = !pass->enabled;
            break;
        case 1:
            pass->is_cuda = pass->could_be_cuda && !pass->is_cuda;
            break;
        case 2:
            invent_pass(w, pass);
            break;
        case 3:
            resource->kept = !resource->kept;
            break;
        default:
            replace_resource(w, resource, *sb_resource_describe(resource->handle));
        }
    }
}

static void never_runs(sb_pass *pass, const void *data)
{
    (void)pass, (void)data;
    fail();
}

static void declare_pass(world *w, const world_pass *pass)
{
    sb_pass_desc desc = {"random", pass->is_cuda ? SB_CUDA : SB_VULKAN, .run = never_runs};
    for (uint32_t i = 0; i < pass->use_count; i++) {
        const sb_frame_use *use = &pass->uses[i];
        desc.uses[i] = (sb_use){w->resources[use->resource].handle, use->access, use->first_mip,
                                use->mip_count};
    }
    sb_graph_add_pass(w->graph, &desc);
}

static bool is_written(const world *w, uint32_t resource)
{
    for (const world_pass *pass = w->passes; pass < w->passes + w->pass_count; pass++)
        for (uint32_t i = 0; pass->enabled && i < pass->use_count; i++)
            if (pass->uses[i].resource == resource &&
                sb_access_describe(pass->uses[i].access)->writes)
                return true;
    return false;
}

const sb_plan *world_compile(world *w)
{
    sb_error error;
    assert_ok(sb_graph_begin_frame(w->graph, &error), &error);
    for (uint32_t i = 0; i < w->pass_count; i++)
        if (w->passes[i].enabled)
            declare_pass(w, &w->passes[i]);
    if (w->presents) {
        sb_resource *screen = sb_graph_import_swapchain_image(w->graph, &(sb_swapchain_image){0});
        sb_graph_add_pass(w->graph,
                          &(sb_pass_desc){"present",
                                          .uses = {{w->resources[0].handle, SB_ACCESS_COPY_READ},
                                                   {screen, SB_ACCESS_COPY_WRITE}},
                                          .run = never_runs});
    }
    for (uint32_t i = 0; i < w->resource_count; i++) {
        const world_resource *r = &w->resources[i];
        if (r->kept && sb_resource_describe(r->handle)->host_visible && is_written(w, i))
            sb_graph_keep_for_host(w->graph, r->handle);
        else if (r->kept)
            sb_graph_keep(w->graph, r->handle);
    }
    assert_ok(sb_graph_submit(w->graph, &error), &error);
    return sb_graph_plan(w->graph);
}

const char *world_simulate(world *w, const sb_plan *plan)
{
    const sb_frame *frame = sb_graph_declaration(w->graph);
    simulated_copy *copies[SB_MAX_RESOURCES];
    for (uint32_t i = 0; i < frame->resource_count; i++) {
        copies[i] = &w->swapchain;
        for (world_resource *r = w->resources; r < w->resources + w->resource_count; r++)
            if (frame->resources[i].name == r->name)
                copies[i] =
                    &r->copies[sb_graph_frame(w->graph) % sb_resource_describe(r->handle)->copies];
    }
    return simulate(&w->simulator, frame, plan, copies);
}
