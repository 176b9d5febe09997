// What the tests that use the ledger share.
#pragma once

#include "tests/faults/ledger.h"
#include "tests/faults/standin.h"
#include "tests/graph/scene.h"
#include "tests/passes/rig.h"

// As rig_start, but the name may also be `standin`: the cuda path, on standin.h's interop.
sb_engine *harness_start(const char *name, bool validate, sb_path *path);

// What the process holds.
typedef struct holdings {
    long alive[LEDGER_KIND_COUNT];
    long descriptors;
} holdings;

holdings harness_holdings(void);

// Fails if anything has been gained or lost since `before`, or a handle was closed wrongly.
void harness_expect_holdings(const holdings *before, const char *when);

// Fails unless every frame that was checked was right. Under the stand-ins no kernel runs, so only
// scenes that never used CUDA are held to that.
void harness_expect_right(const scene *s, sb_path path);
