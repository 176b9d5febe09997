// Linked with skybridge's own main, this makes a program that meets the fault in its environment:
//
//     SABOTAGE=kernel SABOTAGE_AT=20 skybridge_sabotaged view --headless --frames 40
//
// sabotage.h lists the faults. With SABOTAGE_STANDIN set, the program uses standin.h's interop.
// That runs no kernel, so cuda is spared its known-answer check, unless the value is "checked".
// With SAY_CHECKS set, each such check names its path on standard error.
#include <stdlib.h>
#include <string.h>

#include "app/cli.h"
#include "app/console.h"
#include "passes/known_answer.h"
#include "tests/faults/ledger.h"
#include "tests/faults/sabotage.h"
#include "tests/faults/standin.h"

__attribute__((constructor)) static void read_environment(void)
{
    const char *name = getenv("SABOTAGE"), *at = getenv("SABOTAGE_AT");
    int kind = SABOTAGE_NONE;
    uint32_t nth = 1;
    sb_error error;
    if ((name && !sb_parse_choice(name, sabotage_names, &kind, &error)) ||
        (at && !sb_parse_count(at, 1, UINT32_MAX, &nth, &error)))
        exit(sb_say_error(&error));
    sabotage_set((sabotage_kind)kind, nth);
    standin_enabled = getenv("SABOTAGE_STANDIN");
}

bool real_check(sb_graph *graph, sb_path path, sb_error *error) LEDGER_REAL(sb_check_known_answer);
bool check(sb_graph *graph, sb_path path, sb_error *error) LEDGER_WRAPPER(sb_check_known_answer);

bool check(sb_graph *graph, sb_path path, sb_error *error)
{
    if (getenv("SAY_CHECKS"))
        sb_say("checking %s", sb_path_names[path]);
    const char *standin = getenv("SABOTAGE_STANDIN");
    const bool spared = path == SB_PATH_CUDA && standin && strcmp(standin, "checked") != 0;
    return spared || real_check(graph, path, error);
}
