// Faults that begin in the middle of a run. They replace functions that the ledger calls, so they
// work on the real drivers and on the stand-ins, and only on the project's own calls.
#pragma once

#include <stdbool.h>

typedef enum sabotage_kind {
    SABOTAGE_NONE,
    SABOTAGE_MEMORY,     // vkAllocateMemory finds the GPU full, from the nth call on
    SABOTAGE_DEVICE,     // the nth submission and all after it never run, and waits say why
    SABOTAGE_HANG,       // they never run, nothing says why, and the user presses Ctrl-C
    SABOTAGE_KERNEL,     // the nth launch is of a kernel that traps
    SABOTAGE_SIGNALS,    // CUDA's nth signal and all after it are dropped
    SABOTAGE_ONE_SIGNAL, // only its nth is
    SABOTAGE_NVX,        // the extensions of inline kernels are listed, yet no device can have them
} sabotage_kind;

// By sabotage_kind, and ending with NULL.
extern const char *const sabotage_names[];

// Whether one of these keeps signals from the drivers, so that a wait may have none before it.
bool sabotage_drops_signals(void);

// Counts from now, and from 1.
void sabotage_set(sabotage_kind kind, long nth);

// For the ledger: these replace function pointers that have just been loaded.
struct sb_cuda_driver;
void sabotage_vulkan(void);
void sabotage_cuda(struct sb_cuda_driver *driver);
