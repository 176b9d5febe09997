// Counts what the project makes and destroys, on the host, in Vulkan and in CUDA, and makes any one
// call fail on request. Linking it in is enough: it puts itself between the project and the
// drivers.
#pragma once

#include <stdatomic.h>

#include "os/os.h"

typedef enum ledger_kind {
    LEDGER_HOST,
    LEDGER_VULKAN,
    LEDGER_INLINE, // VK_NVX_binary_import
    LEDGER_HANDLE, // exported, and neither taken by CUDA nor closed yet
    LEDGER_CUDA,
    LEDGER_KIND_COUNT,
} ledger_kind;

typedef struct ledger_book {
    atomic_long alive[LEDGER_KIND_COUNT];
    atomic_long made; // ever, of all kinds
    const char *_Atomic last_maker;
    atomic_long submissions, launches, imports;
    atomic_long bad_closes; // of handles that were closed already, or that CUDA had taken

    const char *_Atomic refused; // the call that was made to fail, once it has
} ledger_book;

extern ledger_book ledger;

// Of the calls that can fail and whose kind has its bit in `kinds`, the nth from now will, from 1.
// With 0, none will.
void ledger_refuse_call(unsigned kinds, long nth);

// The process's descriptors or handles, whoever opened them, as the system counts them.
long ledger_count_open_handles(void);

// For the ledger's own files.

bool ledger_refuses(ledger_kind kind, const char *call);
void ledger_add(ledger_kind kind, const char *call, int change);
void ledger_gain_handle(sb_os_handle handle, const char *call);
void ledger_lose_handle(sb_os_handle handle);

// Names for the two sides of the linker's --wrap.
#define LEDGER_REAL(name) __asm__("__real_" #name)
#define LEDGER_WRAPPER(name) __asm__("__wrap_" #name)
