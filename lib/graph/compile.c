// Where the hand-overs of bridge/ownership.h go in a frame:
//
// - Each API signals its timeline once a batch.
// - Vulkan releases a resource at the end of a batch, and acquires it at the start of one.
// - What CUDA had first in this frame goes back to it after Vulkan's last use, expecting the next
//   frame to be alike. So a steady frame needs no submission before its launch.
//
// The work is in proportion to the number of uses, however many batches there are.
#include <string.h>

#include "graph/plan.h"

typedef struct compiler {
    const sb_frame *frame;
    sb_plan *plan;
    bool has_imports;
    bool overflowed;
} compiler;

// Walks backwards, keeping the passes that write what an output or a kept pass needs. A write may
// be partial, so it does not make earlier ones needless.
static void find_needed_passes(const sb_frame *frame, bool needed[SB_MAX_PASSES])
{
    uint32_t wanted_mips[SB_MAX_RESOURCES] = {0};
    for (uint32_t r = 0; r < frame->resource_count; r++)
        wanted_mips[r] = frame->resources[r].is_output ? ~0U : 0;

    for (uint32_t p = frame->pass_count; p-- > 0;) {
        const sb_frame_use *uses = frame->passes[p].uses, *end = uses + frame->passes[p].use_count;
        needed[p] = frame->passes[p].keep;
        for (const sb_frame_use *use = uses; !needed[p] && use < end; use++)
            needed[p] =
                sb_accesses[use->access].writes && wanted_mips[use->resource] & sb_mip_mask(use);
        for (const sb_frame_use *use = uses; needed[p] && use < end; use++)
            if (sb_accesses[use->access].reads)
                wanted_mips[use->resource] |= sb_mip_mask(use);
    }
}

static void list_steps(const sb_frame *frame, sb_plan *plan)
{
    bool needed[SB_MAX_PASSES] = {0};
    find_needed_passes(frame, needed);
    for (uint32_t p = 0; p < frame->pass_count; p++) {
        if (!needed[p])
            continue;
        const uint32_t step = plan->step_count++;
        plan->steps[step] = (sb_step){.pass = p};
        for (uint32_t i = 0; i < frame->passes[p].use_count; i++) {
            sb_span *lifetime = &plan->lifetimes[frame->passes[p].uses[i].resource];
            if (lifetime->count == 0)
                lifetime->first = step;
            lifetime->count = step + 1 - lifetime->first;
        }
    }
}

static const sb_frame_pass *pass_at(const compiler *c, uint32_t step)
{
    return &c->frame->passes[c->plan->steps[step].pass];
}

// The steps from `first` on that `executor` runs without a break. There may be none.
static sb_span run_of(const compiler *c, sb_executor executor, uint32_t first)
{
    sb_span run = {first, 0};
    while (sb_span_end(run) < c->plan->step_count &&
           pass_at(c, sb_span_end(run))->executor == executor)
        run.count++;
    return run;
}

// Resources, each once.
typedef struct resource_list {
    uint32_t count;
    uint16_t items[SB_MAX_RESOURCES];
} resource_list;

static void list_used(const compiler *c, sb_span steps, resource_list *list)
{
    bool listed[SB_MAX_RESOURCES] = {0};
    list->count = 0;
    for (uint32_t step = steps.first; step < sb_span_end(steps); step++) {
        const sb_frame_pass *pass = pass_at(c, step);
        for (const sb_frame_use *use = pass->uses; use < pass->uses + pass->use_count; use++) {
            if (!listed[use->resource])
                list->items[list->count++] = (uint16_t)use->resource;
            listed[use->resource] = true;
        }
    }
}

static sb_mip_state *mips_of(const compiler *c, uint32_t r)
{
    return &c->plan->mips[c->plan->first_mips[r]];
}

static sb_executor owner_of(const compiler *c, uint32_t r)
{
    return c->plan->ownerships[r].owner;
}

static inline bool same_scope(sb_scope a, sb_scope b)
{
    return a.stages == b.stages && a.access == b.access && a.layout == b.layout;
}

// Adds to `span`, which ends the plan's barriers. Neighbouring mips share a barrier if they can.
static inline void add_barrier(compiler *c, sb_span *span, sb_barrier barrier)
{
    sb_plan *plan = c->plan;
    sb_barrier *last = span->count ? &plan->barriers[plan->barrier_count - 1] : NULL;
    if (last && last->resource == barrier.resource &&
        last->first_mip + last->mip_count == barrier.first_mip &&
        same_scope(last->before, barrier.before) && same_scope(last->after, barrier.after)) {
        last->mip_count += barrier.mip_count;
    } else if (plan->barrier_count == SB_MAX_BARRIERS) {
        c->overflowed = true;
    } else {
        span->first = plan->barrier_count - span->count++;
        plan->barriers[plan->barrier_count++] = barrier;
    }
}

static void order_uses(compiler *c, sb_span *span, const sb_frame_pass *pass)
{
    for (const sb_frame_use *use = pass->uses; use < pass->uses + pass->use_count; use++) {
        const uint32_t r = use->resource, end = use->first_mip + use->mip_count;
        const sb_touch touch =
            sb_touch_of(use->access, pass->draws,
                        sb_frame_resource_layout(&c->frame->resources[r], use->access));
        sb_mip_state *mips = mips_of(c, r);
        sb_scope before;
        for (uint32_t mip = use->first_mip; mip < end; mip++)
            if (sb_mip_state_touch(&mips[mip], &touch, &before))
                add_barrier(c, span,
                            (sb_barrier){r, mip, 1, SB_TRANSFER_NONE, before, touch.scope});
    }
}

static void acquire(compiler *c, sb_batch *batch, uint32_t r)
{
    const sb_frame_resource *resource = &c->frame->resources[r];
    const sb_scope before = sb_cuda_scope(resource->is_buffer);
    add_barrier(c, &batch->opening,
                (sb_barrier){r, 0, resource->mip_count, SB_TRANSFER_ACQUIRE, before,
                             sb_any_use(before.layout)});
    sb_ownership_acquire(&c->plan->ownerships[r], &batch->wait_value);

    // That barrier covers any use, so nothing is left pending.
    for (uint32_t mip = 0; mip < resource->mip_count; mip++)
        mips_of(c, r)[mip] = (sb_mip_state){.write.layout = before.layout};
}

// Orders all that has touched the resource before whatever follows the batch.
static void hand_on(compiler *c, sb_batch *batch, uint32_t r, sb_transfer transfer, sb_scope after)
{
    for (uint32_t mip = 0; mip < c->frame->resources[r].mip_count; mip++) {
        sb_mip_state *state = &mips_of(c, r)[mip];
        const sb_scope before = sb_mip_state_pending(state);
        if (transfer || before.stages || before.layout != after.layout)
            add_barrier(c, &batch->closing, (sb_barrier){r, mip, 1, transfer, before, after});
        *state = (sb_mip_state){.write.layout = after.layout};
    }
}

static void release(compiler *c, sb_batch *batch, uint32_t r)
{
    hand_on(c, batch, r, SB_TRANSFER_RELEASE, sb_cuda_scope(c->frame->resources[r].is_buffer));
    sb_ownership_release(&c->plan->ownerships[r], batch->signal_value);
}

static void end_import(compiler *c, sb_batch *batch, uint32_t r)
{
    sb_scope after = sb_any_use(c->frame->resources[r].leaving_layout);
    if (after.layout == VK_IMAGE_LAYOUT_PRESENT_SRC_KHR)
        after.access = 0; // presenting makes writes visible by itself
    hand_on(c, batch, r, SB_TRANSFER_NONE, after);
}

static sb_batch *open_batch(compiler *c, sb_executor executor, sb_span steps)
{
    sb_batch *batch = &c->plan->batches[c->plan->batch_count++];
    *batch = (sb_batch){
        .executor = executor, .steps = steps, .signal_value = ++c->plan->timelines[executor]};
    return batch;
}

static void end_lifetimes(compiler *c, sb_batch *batch, const resource_list *used)
{
    for (uint32_t i = 0; i < used->count; i++) {
        const uint32_t r = used->items[i];
        const sb_frame_resource *resource = &c->frame->resources[r];
        const sb_span lifetime = c->plan->lifetimes[r];
        if (!sb_span_has(batch->steps, sb_span_end(lifetime) - 1))
            continue;
        if (resource->for_host)
            order_uses(c, &batch->closing,
                       &(sb_frame_pass){.use_count = 1, {{r, SB_ACCESS_HOST_READ, 0, 1}}});
        else if (!resource->is_imported && pass_at(c, lifetime.first)->executor == SB_CUDA)
            release(c, batch, r);
    }
}

// `next` is what the CUDA batch after this one uses. With none, this ends the frame.
static void plan_vulkan_batch(compiler *c, sb_span steps, const resource_list *next)
{
    sb_batch *batch = open_batch(c, SB_VULKAN, steps);
    const uint32_t ending = !next && c->has_imports ? c->frame->resource_count : 0;
    resource_list used;
    list_used(c, steps, &used);
    for (uint32_t i = 0; i < used.count; i++)
        if (owner_of(c, used.items[i]) == SB_CUDA)
            acquire(c, batch, used.items[i]);
    for (uint32_t r = 0; r < ending; r++)
        if (c->frame->resources[r].is_imported && owner_of(c, r) == SB_CUDA)
            acquire(c, batch, r);

    for (uint32_t step = steps.first; step < sb_span_end(steps); step++)
        order_uses(c, &c->plan->steps[step].barriers, pass_at(c, step));

    end_lifetimes(c, batch, &used);
    for (uint32_t i = 0; next && i < next->count; i++)
        if (owner_of(c, next->items[i]) == SB_VULKAN)
            release(c, batch, next->items[i]);
    for (uint32_t r = 0; r < ending; r++)
        if (c->frame->resources[r].is_imported)
            end_import(c, batch, r);
}

// A stream runs in order, so CUDA's passes need nothing between them.
static void plan_cuda_batch(compiler *c, sb_span steps, const resource_list *used)
{
    sb_batch *batch = open_batch(c, SB_CUDA, steps);
    for (uint32_t i = 0; i < used->count; i++)
        sb_ownership_use_in_cuda(&c->plan->ownerships[used->items[i]], batch->signal_value,
                                 &batch->wait_value);
}

static void plan_batches(compiler *c)
{
    for (uint32_t step = 0;;) {
        const sb_span vulkan = run_of(c, SB_VULKAN, step);
        const sb_span cuda = run_of(c, SB_CUDA, sb_span_end(vulkan));
        if (cuda.count == 0) {
            if (vulkan.count || c->has_imports)
                plan_vulkan_batch(c, vulkan, NULL);
            return;
        }
        // With no passes, a Vulkan batch still goes first if CUDA needs what Vulkan owns.
        resource_list used;
        list_used(c, cuda, &used);
        bool vulkan_first = vulkan.count;
        for (uint32_t i = 0; !vulkan_first && i < used.count; i++)
            vulkan_first = owner_of(c, used.items[i]) == SB_VULKAN;
        if (vulkan_first)
            plan_vulkan_batch(c, vulkan, &used);
        plan_cuda_batch(c, cuda, &used);
        step = sb_span_end(cuda);
    }
}

// If CUDA uses it first, that is the batch before, which releases it.
static uint32_t find_entering_batch(const sb_plan *plan, sb_span lifetime)
{
    uint32_t b = 0;
    while (b + 1 < plan->batch_count &&
           !(lifetime.count && sb_span_has(plan->batches[b].steps, lifetime.first)))
        b++;
    return b - (plan->batches[b].executor == SB_CUDA);
}

bool sb_plan_compile(const sb_frame *frame, sb_plan *plan, sb_error *error)
{
    compiler c = {frame, plan};
    plan->batch_count = plan->step_count = plan->barrier_count = 0;
    memcpy(plan->timelines, frame->timelines, sizeof plan->timelines);
    for (uint32_t r = 0, mip_count = 0; r < frame->resource_count; r++) {
        const sb_frame_resource *resource = &frame->resources[r];
        plan->ownerships[r] = *resource->ownership;
        plan->first_mips[r] = (uint16_t)mip_count;
        for (uint32_t mip = 0; mip < resource->mip_count; mip++)
            plan->mips[mip_count++] = resource->mips[mip];
        plan->lifetimes[r] = (sb_span){0};
        c.has_imports |= resource->is_imported;
    }
    list_steps(frame, plan);
    plan_batches(&c);
    for (uint32_t r = 0; c.has_imports && r < frame->resource_count; r++)
        if (frame->resources[r].is_imported)
            plan->entering_batches[r] = find_entering_batch(plan, plan->lifetimes[r]);
    return !c.overflowed ||
           sb_fail(error, SB_ERROR_LIMIT, "the frame needs over %d barriers", SB_MAX_BARRIERS);
}
