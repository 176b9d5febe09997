#include "tests/faults/ledger.h"

ledger_book ledger;

static atomic_uint refused_kinds;
static atomic_long calls_until_refusal;
static bool is_ours[65536]; // by handle

void ledger_refuse_call(unsigned kinds, long nth)
{
    ledger.refused = NULL;
    refused_kinds = kinds;
    calls_until_refusal = nth;
}

bool ledger_refuses(ledger_kind kind, const char *call)
{
    if (!(refused_kinds >> kind & 1) || --calls_until_refusal != 0)
        return false;
    ledger.refused = call;
    return true;
}

void ledger_add(ledger_kind kind, const char *call, int change)
{
    ledger.alive[kind] += change;
    if (change > 0) {
        ledger.made++;
        ledger.last_maker = call;
    }
}

void ledger_gain_handle(sb_os_handle handle, const char *call)
{
    is_ours[(size_t)handle % SB_COUNT(is_ours)] = true;
    ledger_add(LEDGER_HANDLE, call, 1);
}

void ledger_lose_handle(sb_os_handle handle)
{
    bool *ours = &is_ours[(size_t)handle % SB_COUNT(is_ours)];
    ledger.alive[LEDGER_HANDLE] -= *ours;
    ledger.bad_closes += !*ours;
    *ours = false;
}

void real_close(sb_os_handle handle) LEDGER_REAL(sb_os_handle_close);
void *real_calloc(size_t count, size_t item_bytes) LEDGER_REAL(calloc);
void *real_realloc(void *memory, size_t size_bytes) LEDGER_REAL(realloc);
void real_free(void *memory) LEDGER_REAL(free);

void counted_close(sb_os_handle handle) LEDGER_WRAPPER(sb_os_handle_close);
void *counted_calloc(size_t count, size_t item_bytes) LEDGER_WRAPPER(calloc);
void *counted_malloc(size_t size_bytes) LEDGER_WRAPPER(malloc);
void *counted_realloc(void *memory, size_t size_bytes) LEDGER_WRAPPER(realloc);
void counted_free(void *memory) LEDGER_WRAPPER(free);

void counted_close(sb_os_handle handle)
{
    ledger_lose_handle(handle);
    real_close(handle);
}

void *counted_calloc(size_t count, size_t item_bytes)
{
    void *memory = ledger_refuses(LEDGER_HOST, "calloc") ? NULL : real_calloc(count, item_bytes);
    ledger_add(LEDGER_HOST, "calloc", memory != NULL);
    return memory;
}

void *counted_malloc(size_t size_bytes)
{
    return counted_realloc(NULL, size_bytes);
}

void *counted_realloc(void *memory, size_t size_bytes)
{
    void *moved = ledger_refuses(LEDGER_HOST, "malloc") ? NULL : real_realloc(memory, size_bytes);
    ledger_add(LEDGER_HOST, "realloc", moved != NULL);
    ledger_add(LEDGER_HOST, "realloc", -(moved && memory));
    return moved;
}

void counted_free(void *memory)
{
    ledger_add(LEDGER_HOST, "free", -(memory != NULL));
    real_free(memory);
}
