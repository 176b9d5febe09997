// Shared libraries that few runs need. Linking one would slow every start, so each is loaded by the
// first call that wants it:
//
//   #define ZIP_FUNCTIONS(X) X(zip_open) X(zip_close)
//   SB_LIBRARY(zip, "libzip.so.4", ZIP_FUNCTIONS)
//   ...
//   if (load_zip(error))
//       zip.zip_open(...);
//
// The library's own header gives each function its type.
#pragma once

#include <threads.h>

#include "base/error.h"

typedef struct sb_library_function {
    const char *name;
    void *pointer; // to the function pointer that is to be filled in
} sb_library_function;

// Loads the library for the life of the process. Fails with SB_ERROR_UNSUPPORTED if the library, or
// any of the functions, is missing.
bool sb_library_load(const char *file, const sb_library_function *functions, size_t count,
                     sb_error *error);

// Defines the table `name` and `bool load_name(sb_error *)`, both static. Any thread may call it,
// and every call gives the first one's answer.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define SB_LIBRARY(name, file, FUNCTIONS)                                           \
    static struct name##_functions {                                                \
        FUNCTIONS(SB_LIBRARY_MEMBER)                                                \
    } name;                                                                         \
    static sb_error name##_failure;                                                 \
    static void load_##name##_once(void)                                            \
    {                                                                               \
        struct name##_functions *table = &(name);                                   \
        const sb_library_function functions[] = {FUNCTIONS(SB_LIBRARY_ENTRY)};      \
        sb_library_load(file, functions, SB_COUNT(functions), &name##_failure);     \
    }                                                                               \
    static bool load_##name(sb_error *error)                                        \
    {                                                                               \
        static once_flag once = ONCE_FLAG_INIT;                                     \
        call_once(&once, load_##name##_once);                                       \
        return name##_failure.status == SB_OK ||                                    \
               sb_fail(error, name##_failure.status, "%s", name##_failure.message); \
    }
// NOLINTEND(bugprone-macro-parentheses)

// A header may rename a function with a macro, which the second step lets expand.
#define SB_LIBRARY_MEMBER(function) __typeof__(function) *(function);
#define SB_LIBRARY_ENTRY(function) {SB_LIBRARY_QUOTE(function), &table->function},
#define SB_LIBRARY_QUOTE(function) #function
