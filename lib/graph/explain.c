// A plan as a list of items, for the caller to print or to check.
#include "graph/internal.h"

typedef struct visitor {
    const sb_frame *frame;
    const sb_plan *plan;
    void (*visit)(void *user, const sb_plan_item *item);
    void *user;
} visitor;

static sb_plan_item item_for(const sb_frame_resource *resource, uint32_t first_mip,
                             uint32_t mip_count)
{
    return (sb_plan_item){.name = resource->name,
                          .is_buffer = resource->is_buffer,
                          .all_mips = mip_count == resource->mip_count,
                          .first_mip = first_mip,
                          .mip_count = mip_count};
}

static void visit_barriers(const visitor *v, sb_span span)
{
    static const sb_plan_kind kinds[] = {[SB_TRANSFER_NONE] = SB_PLAN_BARRIER,
                                         [SB_TRANSFER_RELEASE] = SB_PLAN_RELEASE,
                                         [SB_TRANSFER_ACQUIRE] = SB_PLAN_ACQUIRE};
    for (uint32_t i = span.first; i < sb_span_end(span); i++) {
        const sb_barrier *b = &v->plan->barriers[i];
        sb_plan_item item = item_for(&v->frame->resources[b->resource], b->first_mip, b->mip_count);
        item.kind = kinds[b->transfer];
        item.before = b->before;
        item.after = b->after;
        v->visit(v->user, &item);
    }
}

static void visit_pass(const visitor *v, sb_plan_kind kind, const sb_frame_pass *pass)
{
    v->visit(v->user, &(sb_plan_item){kind, pass->executor, .name = pass->name});
    for (const sb_frame_use *use = pass->uses; use < pass->uses + pass->use_count; use++) {
        const sb_access_info *access = &sb_accesses[use->access];
        sb_plan_item item =
            item_for(&v->frame->resources[use->resource], use->first_mip, use->mip_count);
        item.kind = SB_PLAN_USE;
        item.executor = pass->executor;
        item.access = access->name;
        item.reads = access->reads;
        item.writes = access->writes;
        v->visit(v->user, &item);
    }
}

void sb_graph_explain(const sb_graph *graph, void (*visit)(void *user, const sb_plan_item *item),
                      void *user)
{
    if (graph->phase != SB_PHASE_SUBMITTED)
        return;
    const sb_plan *plan = &graph->plan;
    const visitor v = {&graph->frame, plan, visit, user};
    for (const sb_batch *b = plan->batches; b < plan->batches + plan->batch_count; b++) {
        visit(user, &(sb_plan_item){SB_PLAN_BATCH, b->executor, b->wait_value});
        visit_barriers(&v, b->opening);
        for (uint32_t i = b->steps.first; i < sb_span_end(b->steps); i++) {
            visit_barriers(&v, plan->steps[i].barriers);
            visit_pass(&v, SB_PLAN_PASS, &v.frame->passes[plan->steps[i].pass]);
        }
        visit_barriers(&v, b->closing);
        visit(user, &(sb_plan_item){SB_PLAN_SIGNAL, b->executor, b->signal_value});
    }
    for (uint32_t pass = 0, step = 0; pass < v.frame->pass_count; pass++) {
        if (step < plan->step_count && plan->steps[step].pass == pass)
            step++;
        else
            visit_pass(&v, SB_PLAN_CULLED, &v.frame->passes[pass]);
    }
}
