#include "tests/graph/simulator.h"

typedef struct run {
    simulator *sim;
    const sb_frame *frame;
    const sb_plan *plan;
    simulated_copy *const *copies;
    const char *fault; // the first
} run;

static void report(run *r, const char *fault)
{
    if (!r->fault)
        r->fault = fault;
}

static void require(run *r, bool holds, const char *fault)
{
    report(r, holds ? NULL : fault);
}

static bool is_among(sb_access access, unsigned set)
{
    return set >> access & 1;
}

#define BIT(name) (1U << SB_ACCESS_##name)
static const unsigned overwrites =
    BIT(STORAGE_WRITE) | BIT(COLOR_WRITE) | BIT(COLOR_CLEAR) | BIT(DEPTH_CLEAR) | BIT(COPY_WRITE);
static const unsigned updates = BIT(STORAGE_READ_WRITE) | BIT(COLOR_BLEND) | BIT(DEPTH_UPDATE);
static const unsigned attachments = BIT(COLOR_WRITE) | BIT(COLOR_BLEND) | BIT(COLOR_CLEAR) |
                                    BIT(DEPTH_CLEAR) | BIT(DEPTH_UPDATE) | BIT(DEPTH_READ);

static bool feeds(const sb_frame_use *write, const sb_frame_pass *reader)
{
    for (const sb_frame_use *use = reader->uses; use < reader->uses + reader->use_count; use++)
        if (use->resource == write->resource && !is_among(use->access, overwrites) &&
            use->first_mip < write->first_mip + write->mip_count &&
            write->first_mip < use->first_mip + use->mip_count)
            return true;
    return false;
}

// A pass runs if and only if it is kept, or writes an output, or what a later pass that runs reads.
static void check_culling(run *r)
{
    const sb_plan *plan = r->plan;
    uint32_t step = 0;
    for (uint32_t p = 0; p < r->frame->pass_count; p++) {
        const sb_frame_pass *pass = &r->frame->passes[p];
        const bool runs = step < plan->step_count && plan->steps[step].pass == p;
        step += runs;
        bool matters = pass->keep;
        for (const sb_frame_use *use = pass->uses; use < pass->uses + pass->use_count; use++) {
            if (!is_among(use->access, overwrites | updates))
                continue;
            matters |= r->frame->resources[use->resource].is_output;
            for (uint32_t later = step; later < plan->step_count; later++)
                matters |= feeds(use, &r->frame->passes[plan->steps[later].pass]);
        }
        require(r, runs == matters, runs ? "a needless pass runs" : "a needed pass was culled");
    }
    require(r, step == plan->step_count, "passes run out of order");
}

static void check_transfer(run *r, const sb_barrier *barrier)
{
    const sb_frame_resource *resource = &r->frame->resources[barrier->resource];
    const simulated_copy *copy = r->copies[barrier->resource];
    const bool acquires = barrier->transfer == SB_TRANSFER_ACQUIRE;
    require(r, resource->shared, "a transfer of what is not shared");
    require(r, copy->released == acquires, "a release or an acquire without its partner");
    require(r, resource->is_buffer || barrier->after.layout == VK_IMAGE_LAYOUT_GENERAL,
            "a transfer in another layout than GENERAL");
    if (!acquires)
        return;
    require(r, resource->is_buffer || barrier->before.layout != VK_IMAGE_LAYOUT_UNDEFINED,
            "an acquire from UNDEFINED");
    require(r, barrier->before.stages && r->sim->awaited[SB_VULKAN] >= copy->cuda_value,
            "Vulkan acquires what CUDA may still be using");
}

// One vkCmdPipelineBarrier2, whose barriers have no order among themselves.
static void run_barriers(run *r, const sb_batch *batch, sb_span span)
{
    uint32_t named[SB_MAX_RESOURCES] = {0}, transferred[SB_MAX_RESOURCES] = {0}; // a bit a mip
    require(r, span.count == 0 || batch->executor == SB_VULKAN, "a barrier in the CUDA stream");
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        const sb_barrier *barrier = &r->plan->barriers[i];
        simulated_copy *copy = r->copies[barrier->resource];
        const sb_frame_resource *resource = &r->frame->resources[barrier->resource];
        require(r,
                !resource->is_imported ||
                    batch - r->plan->batches >= r->plan->entering_batches[barrier->resource],
                "an import is touched before its semaphore is waited for");
        for (uint32_t mip = barrier->first_mip; mip < barrier->first_mip + barrier->mip_count;
             mip++) {
            require(r, mip < resource->mip_count, "no such mip");
            require(r,
                    !(named[barrier->resource] >> mip & 1) ||
                        (resource->is_buffer && !barrier->transfer),
                    "two barriers at once on a mip");
            named[barrier->resource] |= 1U << mip;
            if (barrier->transfer) {
                check_transfer(r, barrier);
                transferred[barrier->resource] |= 1U << mip;
            } else {
                require(r, !copy->released, "a barrier on what Vulkan has released");
            }
            report(r, model_barrier(&copy->mips[mip], barrier));
        }
    }
    for (uint32_t i = 0; i < r->frame->resource_count; i++) {
        if (!transferred[i])
            continue;
        require(r, transferred[i] + 1 == 1U << r->frame->resources[i].mip_count,
                "a transfer of only some mips");
        r->copies[i]->released = !r->copies[i]->released;
        r->copies[i]->release_value = batch->signal_value;
    }
}

static void run_pass(run *r, const sb_batch *batch, const sb_frame_pass *pass)
{
    require(r, pass->executor == batch->executor, "a pass is in the other executor's batch");
    const sb_frame_use *end = pass->uses + pass->use_count;
    bool draws = false;
    for (const sb_frame_use *use = pass->uses; use < end; use++)
        draws |= is_among(use->access, attachments);

    for (const sb_frame_use *use = pass->uses; use < end; use++) {
        simulated_copy *copy = r->copies[use->resource];
        require(r, copy->released == (pass->executor == SB_CUDA),
                "a pass uses what the other API owns");
        if (pass->executor == SB_CUDA) {
            require(r, r->sim->awaited[SB_CUDA] >= copy->release_value,
                    "CUDA does not wait for the release");
            copy->cuda_value = batch->signal_value;
            continue;
        }
        for (uint32_t mip = use->first_mip; mip < use->first_mip + use->mip_count; mip++)
            report(r, model_access(&copy->mips[mip], use->access, draws,
                                   !r->frame->resources[use->resource].is_buffer));
    }
}

static void run_batch(run *r, const sb_batch *batch)
{
    // Both executors run in order. If each wait is for a signal that went in earlier, then the
    // order of enqueueing is one in which everything can finish.
    simulator *sim = r->sim;
    require(r, batch->wait_value <= sim->signalled[!batch->executor],
            "a wait goes in before its signal, and may deadlock");
    require(r, batch->signal_value > sim->signalled[batch->executor], "a timeline does not rise");
    sim->awaited[batch->executor] = SB_MAX(sim->awaited[batch->executor], batch->wait_value);
    sim->signalled[batch->executor] = batch->signal_value;

    run_barriers(r, batch, batch->opening);
    for (uint32_t i = batch->steps.first; i < batch->steps.first + batch->steps.count; i++) {
        run_barriers(r, batch, r->plan->steps[i].barriers);
        run_pass(r, batch, &r->frame->passes[r->plan->steps[i].pass]);
    }
    run_barriers(r, batch, batch->closing);
}

// Work outside the graph wrote it last, and a barrier or a semaphore must chain from `stages`.
static void begin_import(simulated_copy *copy, uint32_t mip_count)
{
    const sb_import_desc *import = &copy->import;
    const model_operation write = {import->stages, VK_ACCESS_2_TRANSFER_WRITE_BIT, .writes = true};
    const model_operation semaphore = {
        .followers = import->stages, .writes = true, .available = true};
    for (uint32_t mip = 0; mip < mip_count; mip++)
        copy->mips[mip] =
            (model_mip){import->entering_layout, {import->wait.semaphore ? semaphore : write}, 1};
}

static void end_frame(run *r, uint32_t index)
{
    const sb_frame_resource *resource = &r->frame->resources[index];
    simulated_copy *copy = r->copies[index];
    if (resource->for_host)
        report(r, model_access(&copy->mips[0], SB_ACCESS_HOST_READ, false, false));
    for (uint32_t mip = 0; resource->is_imported && mip < resource->mip_count; mip++) {
        const VkImageLayout layout = copy->import.leaving_layout;
        require(r, !copy->released, "an import ends the frame with CUDA");
        require(r, copy->mips[mip].layout == layout, "an import leaves in the wrong layout");
        if (layout != VK_IMAGE_LAYOUT_PRESENT_SRC_KHR)
            report(r, model_access(&copy->mips[mip], SB_ACCESS_STORAGE_READ_WRITE, false, false));
    }
}

const char *simulate(simulator *sim, const sb_frame *frame, const sb_plan *plan,
                     simulated_copy *const *copies)
{
    run r = {sim, frame, plan, copies};
    for (uint32_t i = 0; i < frame->resource_count; i++)
        if (frame->resources[i].is_imported)
            begin_import(copies[i], frame->resources[i].mip_count);

    check_culling(&r);
    uint32_t next_step = 0;
    for (const sb_batch *batch = plan->batches; batch < plan->batches + plan->batch_count;
         batch++) {
        require(&r, batch->steps.first == next_step, "batches skip or repeat a step");
        next_step += batch->steps.count;
        run_batch(&r, batch);
    }
    require(&r, next_step == plan->step_count, "a step is in no batch");
    for (uint32_t i = 0; i < frame->resource_count; i++) {
        end_frame(&r, i);
        require(&r, copies[i]->released == (plan->ownerships[i].owner == SB_CUDA),
                "the graph is mistaken about who owns a resource");
    }
    require(&r,
            plan->timelines[SB_VULKAN] == sim->signalled[SB_VULKAN] &&
                plan->timelines[SB_CUDA] == sim->signalled[SB_CUDA],
            "the host would wait for other values than the frame's last");
    return r.fault;
}
