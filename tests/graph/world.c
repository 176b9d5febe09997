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
    resource->layout = VK_IMAGE_LAYOUT_UNDEFINED;
    desc.copies = resource->imported || below(w, 2) ? 1 : 1 + below(w, SB_MAX_COPIES);
    resource->handle = sb_resource_create(w->graph, &desc, &error);
    assert_ok(resource->handle, &error);
}

static void invent_resource(world *w, uint32_t index)
{
    world_resource *resource = &w->resources[index];
    resource->name[0] = (char)('a' + index);
    resource->kept = below(w, 3) == 0;
    resource->imported = below(w, 12) == 0;
    sb_resource_desc desc = {resource->name, .shared = below(w, 3) != 0};
    const uint32_t kind = below(w, 8);
    if (kind < 3) {
        desc.size_bytes = 256;
        desc.host_visible = !desc.shared && !resource->imported;
        desc.usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                     VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    } else {
        const bool is_depth = kind == 3;
        desc.format = is_depth ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_R8G8B8A8_UNORM;
        desc.width = desc.height = 16;
        desc.depth = kind == 4 ? 4 : 0;
        desc.mip_count = 1 + below(w, 5);
        desc.usage =
            VK_IMAGE_USAGE_SAMPLED_BIT |
            (is_depth     ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
             : desc.depth ? VK_IMAGE_USAGE_STORAGE_BIT
                          : VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    }
    replace_resource(w, resource, desc);
}

static bool clash(const sb_frame_use *a, const sb_frame_use *b, bool is_buffer)
{
    const sb_access_info *x = &sb_accesses[a->access], *y = &sb_accesses[b->access];
    if (sb_is_attachment(a->access) && sb_is_attachment(b->access) &&
        (a->first_mip != b->first_mip || (x->role == SB_ROLE_DEPTH && y->role == SB_ROLE_DEPTH)))
        return true;
    if (a->access == b->access && a->access >= SB_ACCESS_INDEX)
        return true;
    return a->resource == b->resource && sb_mip_mask(a) & sb_mip_mask(b) &&
           (!is_buffer || x->writes || y->writes);
}

// Adds a random use, if it happens to be a legal one.
static void invent_use(world *w, world_pass *pass)
{
    sb_frame_use use = {below(w, w->resource_count)};
    const sb_resource *resource = w->resources[use.resource].handle;
    const sb_resource_desc *desc = &resource->desc;
    use.access =
        1 + below(w, pass->could_be_cuda ? SB_ACCESS_STORAGE_READ_WRITE : SB_ACCESS_INDIRECT);
    use.first_mip = below(w, desc->mip_count);
    use.mip_count =
        sb_is_attachment(use.access) ? 1 : 1 + below(w, desc->mip_count - use.first_mip);

    const sb_access_info *access = &sb_accesses[use.access];
    bool legal = (desc->shared || !pass->could_be_cuda) &&
                 resource->usage & (desc->size_bytes ? access->buffer_usage : access->image_usage);
    for (uint32_t i = 0; i < pass->use_count; i++)
        legal &= !clash(&use, &pass->uses[i].use, desc->size_bytes);
    if (legal)
        pass->uses[pass->use_count++] = (world_use){use, !access->writes && below(w, 6) == 0};
}

static void invent_pass(world *w, world_pass *pass)
{
    *pass = (world_pass){.enabled = true, .could_be_cuda = below(w, 2)};
    pass->is_cuda = pass->could_be_cuda && below(w, 4);
    pass->keep = below(w, 16) == 0;
    for (uint32_t tries = 1 + below(w, SB_MAX_USES); tries > 0; tries--)
        invent_use(w, pass);
}

world *world_create(uint64_t seed, world_device *device)
{
    sb_error error;
    world *w = sb_allocate(1, sizeof *w, &error);
    assert_ok(w, &error);
    w->seed = seed;
    w->device = device;
    w->graph = device ? device->graph : sb_graph_create(&(sb_graph_desc){0}, &error);
    assert_ok(w->graph, &error);
    w->resource_count = 1 + below(w, WORLD_RESOURCES);
    w->pass_count = 1 + below(w, WORLD_PASSES);
    w->presents = below(w, 2);
    w->screen = (world_resource){"S", .imported = true};
    replace_resource(w, &w->screen, (sb_resource_desc){w->screen.name, VK_FORMAT_R8_UNORM, 1, 1});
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
    sb_resource_destroy(w->screen.handle);
    if (!w->device)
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

static void add_pass(world *w, sb_pass_desc *desc)
{
    desc->run = w->device ? w->device->run : never_runs;
    sb_graph_add_pass(w->graph, desc);
}

static bool is_previous(const world *w, const world_use *use)
{
    const sb_resource_desc *desc = &w->resources[use->use.resource].handle->desc;
    return use->previous && desc->copies > 1 && !desc->host_visible;
}

bool world_reads_previous(const world *w, uint32_t resource)
{
    for (const world_pass *pass = w->passes; pass < w->passes + w->pass_count; pass++)
        for (uint32_t i = 0; pass->enabled && i < pass->use_count; i++)
            if (pass->uses[i].use.resource == resource && is_previous(w, &pass->uses[i]))
                return true;
    return false;
}

static void declare_pass(world *w, const world_pass *pass)
{
    sb_pass_desc desc = {"random", pass->is_cuda ? SB_CUDA : SB_VULKAN, .keep = pass->keep};
    for (uint32_t i = 0; i < pass->use_count; i++) {
        const sb_frame_use *use = &pass->uses[i].use;
        desc.uses[i] = (sb_use){w->resources[use->resource].handle, use->access, use->first_mip,
                                use->mip_count, .previous = is_previous(w, &pass->uses[i])};
    }
    add_pass(w, &desc);
}

static bool is_written(const world *w, uint32_t resource)
{
    for (const world_pass *pass = w->passes; pass < w->passes + w->pass_count; pass++)
        for (uint32_t i = 0; pass->enabled && i < pass->use_count; i++)
            if (pass->uses[i].use.resource == resource &&
                sb_accesses[pass->uses[i].use.access].writes)
                return true;
    return false;
}

static void import(world *w, world_resource *r, sb_import_desc desc)
{
    desc.stages = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT;
    r->copies[0].import = desc;
    sb_graph_import(w->graph, r->handle, &desc);
}

static void declare_import(world *w, world_resource *r)
{
    static const VkImageLayout layouts[] = {VK_IMAGE_LAYOUT_GENERAL,
                                            VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const bool is_image = r->handle->desc.format;
    if (is_image && !r->layout)
        add_pass(w, &(sb_pass_desc){"first", .uses = {{r->handle, SB_ACCESS_COPY_WRITE}}});
    const sb_import_desc desc = {r->layout, is_image ? layouts[below(w, 2)] : r->layout};
    r->layout = desc.leaving_layout;
    import(w, r, desc);
}

static void declare_present(world *w)
{
    sb_import_desc desc = {.leaving_layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, .wait = {(void *)w}};
    if (w->device) { // which has no swapchain
        desc.leaving_layout = VK_IMAGE_LAYOUT_GENERAL;
        desc.wait = (sb_sync_point){w->device->timeline, w->device->value};
        desc.signal = (sb_sync_point){w->device->timeline, ++w->device->value};
    }
    import(w, &w->screen, desc);
    add_pass(w, &(sb_pass_desc){"present", .uses = {{w->resources[0].handle, SB_ACCESS_COPY_READ},
                                                    {w->screen.handle, SB_ACCESS_COPY_WRITE}}});
}

sb_plan *world_compile(world *w)
{
    sb_error error;
    assert_ok(sb_graph_begin_frame(w->graph, &error), &error);
    for (uint32_t i = 0; i < w->resource_count; i++)
        if (w->resources[i].imported)
            declare_import(w, &w->resources[i]);
    for (uint32_t i = 0; i < w->pass_count; i++)
        if (w->passes[i].enabled)
            declare_pass(w, &w->passes[i]);
    if (w->presents)
        declare_present(w);
    for (uint32_t i = 0; i < w->resource_count; i++) {
        const world_resource *r = &w->resources[i];
        if (r->kept && r->handle->desc.host_visible && is_written(w, i))
            sb_graph_keep_for_host(w->graph, r->handle);
        else if (r->kept)
            sb_graph_keep(w->graph, r->handle);
    }
    assert_ok(sb_graph_submit(w->graph, &error), &error);
    return &w->graph->plan;
}

const char *world_simulate(world *w, const sb_plan *plan)
{
    const sb_frame *frame = &w->graph->frame;
    simulated_copy *copies[SB_MAX_RESOURCES];
    for (uint32_t i = 0; i < frame->resource_count; i++) {
        const char letter = frame->resources[i].name[0];
        world_resource *r = letter == 'S' ? &w->screen : &w->resources[letter - 'a'];
        copies[i] = &r->copies[frame->resources[i].copy];
    }
    return simulate(&w->simulator, frame, plan, copies);
}
