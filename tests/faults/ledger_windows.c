#include <windows.h>

#include "tests/faults/ledger.h"

// Only sections count, which is what the stand-in exports: a mutex opens an event whenever it is
// first contended. Handles are multiples of 4, and Wine gives out the lowest that is free.
long ledger_count_open_handles(void)
{
    long count = 0;
    for (LONG handle = 4; handle <= 512; handle += 4) {
        const void *view = MapViewOfFile(LongToHandle(handle), FILE_MAP_READ, 0, 0, 0);
        count += view && UnmapViewOfFile(view);
    }
    return count;
}

bool real_duplicate(HANDLE handle, HANDLE *copy, sb_error *error)
    LEDGER_REAL(sb_os_handle_duplicate);
bool counted_duplicate(HANDLE handle, HANDLE *copy, sb_error *error)
    LEDGER_WRAPPER(sb_os_handle_duplicate);

bool counted_duplicate(HANDLE handle, HANDLE *copy, sb_error *error)
{
    const bool refused = ledger_refuses(LEDGER_HANDLE, "DuplicateHandle");
    const bool ok = real_duplicate(refused ? NULL : handle, copy, error);
    if (ok)
        ledger_gain_handle(*copy, "DuplicateHandle");
    return ok;
}
