#include <windows.h>

#include "tests/faults/ledger.h"

// Wine's GetProcessHandleCount is always 0. Handles are multiples of 4, and the lowest comes first.
long ledger_count_open_handles(void)
{
    long count = 0;
    for (LONG handle = 4; handle <= 512; handle += 4)
        count += GetHandleInformation(LongToHandle(handle), &(DWORD){0}) != 0;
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
