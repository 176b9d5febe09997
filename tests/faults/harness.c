#include "tests/faults/harness.h"

#include <string.h>

sb_engine *harness_start(const char *name, bool validate, sb_path *path)
{
    standin_enabled = name && strcmp(name, "standin") == 0;
    return rig_start(standin_enabled ? "cuda" : name, validate, path);
}

holdings harness_holdings(void)
{
    holdings now = {0};
    for (int kind = 0; kind < LEDGER_KIND_COUNT; kind++)
        now.alive[kind] = ledger.alive[kind];
    now.descriptors = ledger_count_open_handles();
    return now;
}

void harness_expect_holdings(const holdings *before, const char *when)
{
    static const char *const kinds[LEDGER_KIND_COUNT] = {
        "blocks of memory", "Vulkan objects", "inline kernels", "exported handles", "CUDA objects"};
    const holdings now = harness_holdings();
    for (int kind = 0; kind < LEDGER_KIND_COUNT; kind++)
        if (now.alive[kind] != before->alive[kind])
            fail_msg("%s: %+ld %s", when, now.alive[kind] - before->alive[kind], kinds[kind]);
    if (ledger.bad_closes)
        fail_msg("%s: a handle was closed that was no longer ours", when);
}

void harness_expect_right(const scene *s, sb_path path)
{
    if (s->wrong && !(standin_enabled && path == SB_PATH_CUDA))
        fail_msg("%u of %u frames were wrong, by up to %.3f", s->wrong, s->checked,
                 s->largest_error);
}
