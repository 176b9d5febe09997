// Thousands of random graphs, each over several frames, against the simulator. Then the simulator
// against plans that have been damaged.
#include "tests/graph/world.h"
#include "tests/test.h"

enum {
    WORLD_COUNT = 5000,
    FRAMES_PER_WORLD = 12,
    DAMAGED_WORLD_COUNT = 1000,
};

static uint32_t count_transfers(const sb_plan *plan)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->barrier_count; i++)
        count += plan->barriers[i].transfer != SB_TRANSFER_NONE;
    return count;
}

static void count_uses(const sb_graph *graph, unsigned by_access[])
{
    for (uint32_t step = 0; step < graph->plan.step_count; step++) {
        const sb_frame_pass *pass = &graph->frame.passes[graph->plan.steps[step].pass];
        for (uint32_t i = 0; i < pass->use_count; i++)
            by_access[pass->uses[i].access]++;
    }
}

static const sb_plan *sound_frame(world *w, unsigned seed)
{
    const sb_plan *plan = world_compile(w);
    const char *fault = world_simulate(w, plan);
    if (fault)
        fail_msg("seed %u, frame %u: %s", seed, (unsigned)sb_graph_frame(w->graph), fault);
    return plan;
}

static void random_graphs_are_sound(void **state)
{
    (void)state;
    unsigned uses[SB_ACCESS_HOST_READ] = {0};
    unsigned steps = 0, culled = 0, barriers = 0, transfers = 0, release_only = 0, most_batches = 0;
    for (unsigned seed = 0; seed < WORLD_COUNT; seed++) {
        world *w = world_create(seed, NULL);
        for (int frame = 0; frame < FRAMES_PER_WORLD; frame++) {
            const sb_plan *plan = sound_frame(w, seed);
            steps += plan->step_count;
            culled += w->graph->frame.pass_count - plan->step_count;
            barriers += plan->barrier_count;
            transfers += count_transfers(plan);
            release_only += plan->batch_count && plan->batches[0].steps.count == 0;
            most_batches = SB_MAX(most_batches, plan->batch_count);
            count_uses(w->graph, uses);
            world_change(w);
        }
        world_destroy(w);
    }
    for (sb_access access = SB_ACCESS_SAMPLED; access < SB_ACCESS_HOST_READ; access++)
        assert_true(uses[access] > 1000);
    print_message("%u passes run, %u culled, %u barriers, %u transfers, %u release-only batches, "
                  "up to %u batches a frame\n",
                  steps, culled, barriers, transfers, release_only, most_batches);
    assert_true(culled && transfers && release_only && most_batches > 6);
}

// Once each copy of each ring has had its turn, an unchanging frame has settled.
static const sb_plan *settle(world *w, unsigned seed)
{
    for (int frame = 0; frame < SB_MAX_COPIES; frame++)
        sound_frame(w, seed);
    return sound_frame(w, seed);
}

static void steady_frames_have_no_needless_batch_or_transfer(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < WORLD_COUNT / 4; seed++) {
        world *w = world_create(seed, NULL);
        const sb_plan *plan = settle(w, seed);
        // Vulkan owns an import at both ends of a frame, which may take batches of its own.
        bool unusual = w->graph->import_count;
        for (uint32_t i = 0; i < w->resource_count; i++) // nor is one copy used alike each time
            unusual |= world_reads_previous(w, i);
        for (uint32_t i = 0; !unusual && i < plan->batch_count; i++)
            assert_true(plan->batches[i].steps.count > 0);

        for (uint32_t i = 0; i < w->pass_count; i++)
            w->passes[i].is_cuda = false;
        plan = settle(w, seed);
        assert_int_equal(count_transfers(plan), 0);
        assert_true(plan->batch_count == 0 ||
                    (plan->batch_count == 1 && plan->batches[0].wait_value == 0));
        world_destroy(w);
    }
}

typedef enum damage {
    DROP_BARRIER,
    NARROW_MIPS,
    CLEAR_SOURCE_STAGES,
    CLEAR_SOURCE_ACCESS,
    CLEAR_DESTINATION_STAGES,
    CLEAR_DESTINATION_ACCESS,
    DISCARD_CONTENTS,
    SKIP_TRANSITION,
    KEEP_OWNERSHIP,
    WAIT_FOR_LESS,
    WAIT_FOR_THE_FUTURE,
    REPEAT_SIGNAL,
    DROP_PASS,
    DAMAGE_COUNT,
} damage;

static bool clear(uint64_t *mask)
{
    const bool was_set = *mask;
    *mask = 0;
    return was_set;
}

// Each of these two returns false if this damage would be harmless here.
static bool damage_barrier(sb_barrier *barrier, damage how)
{
    const sb_barrier was = *barrier;
    switch (how) {
    case DROP_BARRIER:
        barrier->mip_count = 0;
        return true;
    case NARROW_MIPS:
        return --barrier->mip_count > 0;
    case CLEAR_SOURCE_STAGES:
        return clear(&barrier->before.stages);
    case CLEAR_SOURCE_ACCESS:
        // A transition from a layout that is only written follows its write directly. Elsewhere a
        // barrier for an earlier read may have made the write available already.
        return clear(&barrier->before.access) &&
               (was.before.layout == VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL ||
                was.before.layout == VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    case CLEAR_DESTINATION_STAGES:
        return was.after.access && clear(&barrier->after.stages);
    case CLEAR_DESTINATION_ACCESS:
        // What has only been read needs no more than an execution dependency.
        return clear(&barrier->after.access) &&
               (was.before.access || was.transfer || was.before.layout != was.after.layout);
    case DISCARD_CONTENTS:
        barrier->before.layout = VK_IMAGE_LAYOUT_UNDEFINED;
        return was.before.layout != VK_IMAGE_LAYOUT_UNDEFINED;
    case SKIP_TRANSITION:
        barrier->after.layout = was.before.layout;
        return was.before.layout != was.after.layout &&
               was.before.layout != VK_IMAGE_LAYOUT_GENERAL;
    default:
        barrier->transfer = SB_TRANSFER_NONE;
        return was.transfer != SB_TRANSFER_NONE;
    }
}

static bool damage_batch(sb_plan *plan, uint32_t index, const simulator *before, damage how)
{
    sb_batch *batch = &plan->batches[index];
    uint64_t awaited = before->awaited[batch->executor];
    for (uint32_t i = 0; i < index; i++)
        if (plan->batches[i].executor == batch->executor)
            awaited = SB_MAX(awaited, plan->batches[i].wait_value);
    switch (how) {
    case WAIT_FOR_LESS:
        return batch->wait_value-- > awaited;
    case WAIT_FOR_THE_FUTURE:
        batch->wait_value = plan->timelines[!batch->executor] + 1;
        return true;
    case REPEAT_SIGNAL:
        batch->signal_value--;
        return true;
    default:
        return plan->step_count-- && plan->batches[plan->batch_count - 1].steps.count--;
    }
}

static bool damage_plan(world *w, sb_plan *plan, damage how)
{
    if (how < WAIT_FOR_LESS) {
        if (plan->barrier_count == 0)
            return false;
        sb_barrier *barrier = &plan->barriers[test_random_below(&w->seed, plan->barrier_count)];
        // An import may be acquired only to change its layout, which needs no access of its own.
        if (how == CLEAR_DESTINATION_ACCESS && barrier->transfer &&
            w->graph->frame.resources[barrier->resource].is_imported)
            return false;
        return damage_barrier(barrier, how);
    }
    return plan->batch_count &&
           damage_batch(plan, test_random_below(&w->seed, plan->batch_count), &w->simulator, how);
}

static void the_simulator_catches_damaged_plans(void **state)
{
    (void)state;
    for (damage how = 0; how < DAMAGE_COUNT; how++) {
        unsigned tried = 0, caught = 0;
        for (unsigned seed = 0; seed < DAMAGED_WORLD_COUNT; seed++) {
            world *w = world_create(seed, NULL);
            for (unsigned frame = 0; frame < seed % 4; frame++) {
                sound_frame(w, seed);
                world_change(w);
            }
            sb_plan *plan = world_compile(w);
            if (damage_plan(w, plan, how)) {
                tried++;
                caught += world_simulate(w, plan) != NULL;
            }
            world_destroy(w);
        }
        print_message("damage %2d: caught %u of %u\n", how, caught, tried);
        assert_true(tried >= 50);
        assert_int_equal(caught, tried);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_are_sound),
        cmocka_unit_test(steady_frames_have_no_needless_batch_or_transfer),
        cmocka_unit_test(the_simulator_catches_damaged_plans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
