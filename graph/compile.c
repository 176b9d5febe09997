// The rules of sharing, all in one place:
//
// - Each API signals a timeline of its own, once a batch, and waits on the other's.
// - Vulkan releases a resource at the end of a batch. CUDA waits for that batch's value.
// - Vulkan acquires it at the start of a batch that waits for CUDA's last use.
// - What CUDA had first in this frame goes back to it after Vulkan's last use, expecting the next
//   frame to be alike. So a steady frame needs no submission before its launch.
#include "graph/plan.h"

typedef struct compiler {
    const sb_frame *frame;
    sb_plan *plan;
    bool overflowed;
} compiler;

int sb_frame_pass_attachment(const sb_frame_pass *pass)
{
    for (uint32_t i = 0; i < pass->use_count; i++)
        if (pass->uses[i].access == SB_ACCESS_COLOR_WRITE ||
            pass->uses[i].access == SB_ACCESS_COLOR_BLEND)
            return (int)i;
    return -1;
}

VkImageLayout sb_frame_resource_layout(const sb_frame_resource *resource, sb_access access)
{
    if (resource->is_buffer)
        return VK_IMAGE_LAYOUT_UNDEFINED;
    return resource->shared ? VK_IMAGE_LAYOUT_GENERAL : sb_access_describe(access)->layout;
}

static uint32_t mip_mask(const sb_frame_use *use)
{
    return ((1U << use->mip_count) - 1) << use->first_mip;
}

static const char *find_misuse(const sb_frame *frame, const sb_frame_pass *pass, uint32_t index)
{
    const sb_frame_use *use = &pass->uses[index];
    const sb_frame_resource *resource = &frame->resources[use->resource];
    const bool draws = use->access == SB_ACCESS_COLOR_WRITE || use->access == SB_ACCESS_COLOR_BLEND;
    if (use->access == SB_ACCESS_NONE || use->access >= SB_ACCESS_HOST_READ)
        return "with an access that no pass can have";
    if (use->mip_count == 0 || use->first_mip + use->mip_count > resource->mip_count)
        return "by mips that it lacks";
    if (resource->is_buffer && (draws || use->access == SB_ACCESS_SAMPLED))
        return "as an image, but it is a buffer";
    if (pass->executor == SB_CUDA && !resource->shared)
        return "in CUDA, but it was not created as shared";
    if (draws && (pass->executor == SB_CUDA || sb_frame_pass_attachment(pass) != (int)index))
        return "as an attachment, of which a Vulkan pass has one and a CUDA pass none";
    if (!resource->is_buffer && sb_access_describe(use->access)->usage & ~resource->usage)
        return "in a way that its usage flags do not allow";
    for (uint32_t i = 0; i < index; i++)
        if (pass->uses[i].resource == use->resource && mip_mask(&pass->uses[i]) & mip_mask(use))
            return "twice";
    return NULL;
}

static bool is_written(const sb_frame *frame, uint32_t r)
{
    for (const sb_frame_pass *pass = frame->passes; pass < frame->passes + frame->pass_count;
         pass++)
        for (uint32_t i = 0; i < pass->use_count; i++)
            if (pass->uses[i].resource == r && sb_access_describe(pass->uses[i].access)->writes)
                return true;
    return false;
}

// The barrier for a final access, and presenting's semaphores, go with the passes that write it.
static const char *find_final_misuse(const sb_frame *frame, uint32_t r)
{
    const sb_frame_resource *resource = &frame->resources[r];
    if (resource->shared)
        return "is shared, so only passes may use it";
    if (resource->final_access == SB_ACCESS_HOST_READ && !resource->is_buffer)
        return "is an image, and the host reads only buffers";
    return is_written(frame, r) ? NULL : "is to be read or shown, but no pass writes it";
}

static bool check(const sb_frame *frame, sb_error *error)
{
    for (uint32_t p = 0; p < frame->pass_count; p++) {
        const sb_frame_pass *pass = &frame->passes[p];
        for (uint32_t i = 0; i < pass->use_count; i++) {
            const char *misuse = find_misuse(frame, pass, i);
            if (misuse)
                return sb_fail(error, SB_ERROR_USAGE, "the pass '%s' uses '%s' %s", pass->name,
                               frame->resources[pass->uses[i].resource].name, misuse);
        }
    }
    for (uint32_t r = 0; r < frame->resource_count; r++) {
        const char *misuse = frame->resources[r].final_access ? find_final_misuse(frame, r) : NULL;
        if (misuse)
            return sb_fail(error, SB_ERROR_USAGE, "'%s' %s", frame->resources[r].name, misuse);
    }
    return true;
}

// Walks backwards, keeping the passes that write what an output or a kept pass needs. A write may
// be partial, so it does not make earlier ones needless.
static void find_needed_passes(const sb_frame *frame, bool needed[SB_MAX_PASSES])
{
    uint32_t wanted_mips[SB_MAX_RESOURCES] = {0};
    for (uint32_t r = 0; r < frame->resource_count; r++)
        wanted_mips[r] = frame->resources[r].is_output ? ~0U : 0;

    for (uint32_t p = frame->pass_count; p-- > 0;) {
        const sb_frame_use *uses = frame->passes[p].uses, *end = uses + frame->passes[p].use_count;
        for (const sb_frame_use *use = uses; use < end; use++)
            if (sb_access_describe(use->access)->writes &&
                wanted_mips[use->resource] & mip_mask(use))
                needed[p] = true;
        for (const sb_frame_use *use = uses; needed[p] && use < end; use++)
            if (sb_access_describe(use->access)->reads)
                wanted_mips[use->resource] |= mip_mask(use);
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

// A bit for each resource that these steps use and that `owner` has now.
static uint32_t used_and_owned(const compiler *c, sb_span steps, sb_executor owner)
{
    uint32_t mask = 0;
    for (uint32_t step = steps.first; step < sb_span_end(steps); step++) {
        const sb_frame_pass *pass = pass_at(c, step);
        for (uint32_t i = 0; i < pass->use_count; i++)
            if (c->plan->leaving[pass->uses[i].resource].owner == owner)
                mask |= 1U << pass->uses[i].resource;
    }
    return mask;
}

static bool same_scope(sb_scope a, sb_scope b)
{
    return a.stages == b.stages && a.access == b.access && a.layout == b.layout;
}

// Adds to `span`, which ends the plan's barriers. Neighbouring mips share a barrier if they can.
static void add_barrier(compiler *c, sb_span *span, const sb_barrier *barrier)
{
    sb_plan *plan = c->plan;
    sb_barrier *last = span->count ? &plan->barriers[plan->barrier_count - 1] : NULL;
    if (last && last->resource == barrier->resource &&
        last->first_mip + last->mip_count == barrier->first_mip &&
        same_scope(last->before, barrier->before) && same_scope(last->after, barrier->after)) {
        last->mip_count += barrier->mip_count;
    } else if (plan->barrier_count == SB_MAX_BARRIERS) {
        c->overflowed = true;
    } else {
        span->first = plan->barrier_count - span->count++;
        plan->barriers[plan->barrier_count++] = *barrier;
    }
}

static void order_use(compiler *c, sb_span *span, const sb_frame_use *use, bool draws)
{
    const VkImageLayout layout =
        sb_frame_resource_layout(&c->frame->resources[use->resource], use->access);
    for (uint32_t mip = use->first_mip; mip < use->first_mip + use->mip_count; mip++) {
        sb_barrier barrier = {.resource = use->resource, .first_mip = mip, .mip_count = 1};
        if (sb_mip_state_access(&c->plan->leaving[use->resource].mips[mip], use->access, draws,
                                layout, &barrier.before, &barrier.after))
            add_barrier(c, span, &barrier);
    }
}

// Semaphores are waited for and signalled at ALL_COMMANDS, so the outer side of a transfer names
// that stage to chain with them.
static sb_scope outside(const sb_frame_resource *resource)
{
    return (sb_scope){VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, 0,
                      sb_frame_resource_layout(resource, SB_ACCESS_NONE)};
}

static void acquire(compiler *c, sb_batch *batch, uint32_t r)
{
    const sb_frame_resource *resource = &c->frame->resources[r];
    sb_resource_state *state = &c->plan->leaving[r];
    sb_barrier barrier = {
        r, 0, resource->mip_count, SB_TRANSFER_ACQUIRE, outside(resource), outside(resource)};
    barrier.after.access = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;
    add_barrier(c, &batch->opening, &barrier);
    batch->wait_value = SB_MAX(batch->wait_value, state->cuda_value);

    // That barrier covers any use, so nothing is left pending.
    for (uint32_t mip = 0; mip < resource->mip_count; mip++)
        state->mips[mip] = (sb_mip_state){.write.layout = barrier.after.layout};
    state->owner = SB_VULKAN;
}

static void release(compiler *c, sb_batch *batch, uint32_t r)
{
    const sb_frame_resource *resource = &c->frame->resources[r];
    sb_resource_state *state = &c->plan->leaving[r];
    for (uint32_t mip = 0; mip < resource->mip_count; mip++)
        add_barrier(c, &batch->closing,
                    &(sb_barrier){r, mip, 1, SB_TRANSFER_RELEASE,
                                  sb_mip_state_pending(&state->mips[mip]), outside(resource)});
    state->owner = SB_CUDA;
    state->released_value = batch->signal_value;
}

static sb_batch *open_batch(compiler *c, sb_executor executor, sb_span steps)
{
    sb_batch *batch = &c->plan->batches[c->plan->batch_count++];
    *batch = (sb_batch){
        .executor = executor, .steps = steps, .signal_value = ++c->plan->timelines[executor]};
    return batch;
}

static void close_vulkan_batch(compiler *c, sb_batch *batch, sb_span next_cuda_steps)
{
    const uint32_t wanted_by_cuda = used_and_owned(c, next_cuda_steps, SB_VULKAN);
    for (uint32_t r = 0; r < c->frame->resource_count; r++) {
        const sb_frame_resource *resource = &c->frame->resources[r];
        const sb_span lifetime = c->plan->lifetimes[r];
        const bool ends_here =
            lifetime.count && sb_span_has(batch->steps, sb_span_end(lifetime) - 1);
        if (wanted_by_cuda >> r & 1 ||
            (ends_here && pass_at(c, lifetime.first)->executor == SB_CUDA))
            release(c, batch, r);
        else if (ends_here && resource->final_access)
            order_use(c, &batch->closing,
                      &(sb_frame_use){r, resource->final_access, 0, resource->mip_count}, false);
    }
}

static void plan_vulkan_batch(compiler *c, sb_span steps, sb_span next_cuda_steps)
{
    sb_batch *batch = open_batch(c, SB_VULKAN, steps);
    const uint32_t foreign = used_and_owned(c, steps, SB_CUDA);
    for (uint32_t r = 0; r < c->frame->resource_count; r++)
        if (foreign >> r & 1)
            acquire(c, batch, r);

    for (uint32_t step = steps.first; step < sb_span_end(steps); step++) {
        const sb_frame_pass *pass = pass_at(c, step);
        const bool draws = sb_frame_pass_attachment(pass) >= 0;
        for (uint32_t i = 0; i < pass->use_count; i++)
            order_use(c, &c->plan->steps[step].barriers, &pass->uses[i], draws);
    }
    close_vulkan_batch(c, batch, next_cuda_steps);
}

// A stream runs in order, so CUDA's passes need nothing between them.
static void plan_cuda_batch(compiler *c, sb_span steps)
{
    sb_batch *batch = open_batch(c, SB_CUDA, steps);
    const uint32_t used = used_and_owned(c, steps, SB_CUDA);
    for (uint32_t r = 0; r < c->frame->resource_count; r++) {
        if (used >> r & 1) {
            batch->wait_value = SB_MAX(batch->wait_value, c->plan->leaving[r].released_value);
            c->plan->leaving[r].cuda_value = batch->signal_value;
        }
    }
}

bool sb_plan_compile(const sb_frame *frame, sb_plan *plan, sb_error *error)
{
    if (!check(frame, error))
        return false;
    plan->batch_count = plan->step_count = plan->barrier_count = 0;
    plan->timelines[SB_VULKAN] = frame->timelines[SB_VULKAN];
    plan->timelines[SB_CUDA] = frame->timelines[SB_CUDA];
    for (uint32_t r = 0; r < frame->resource_count; r++) {
        plan->leaving[r] = frame->resources[r].state;
        plan->lifetimes[r] = (sb_span){0};
    }
    list_steps(frame, plan);

    compiler c = {frame, plan};
    for (uint32_t step = 0; step < plan->step_count;) {
        const sb_span vulkan = run_of(&c, SB_VULKAN, step);
        const sb_span cuda = run_of(&c, SB_CUDA, sb_span_end(vulkan));
        // With no passes, a Vulkan batch still goes first if CUDA needs what Vulkan owns.
        if (vulkan.count || used_and_owned(&c, cuda, SB_VULKAN))
            plan_vulkan_batch(&c, vulkan, cuda);
        if (cuda.count)
            plan_cuda_batch(&c, cuda);
        step = sb_span_end(cuda);
    }
    return !c.overflowed ||
           sb_fail(error, SB_ERROR_LIMIT, "the frame needs over %d barriers", SB_MAX_BARRIERS);
}
