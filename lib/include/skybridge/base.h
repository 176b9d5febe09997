// What holds for all of the library, unless a function says otherwise:
//
// Errors     A function that can fail takes an sb_error last, which must not be NULL, and returns
//            false or NULL having filled it in. Misuse is SB_ERROR_USAGE, and leaves the object
//            usable.
// Ownership  What a function creates is the caller's to destroy, and destructors accept NULL.
//            Descriptors are copied. Their names and handles are borrowed, and must outlive the
//            object.
// Threads    A bridge, and all that was made from it, may be used by any one thread at a time.
//            Separate bridges are independent. Callbacks run on the thread that made the call.
// Growth     A zeroed field takes its default. Later versions take new fields out of `reserved`,
//            which must be zero, so a compiled program keeps working.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

#if defined(_WIN32) && defined(SB_SHARED_LIBRARY)
#ifdef SB_BUILDING_LIBRARY
#define SB_VISIBLE __declspec(dllexport)
#else
#define SB_VISIBLE __declspec(dllimport)
#endif
#elif defined(__GNUC__) && !defined(_WIN32)
#define SB_VISIBLE __attribute__((visibility("default")))
#else
#define SB_VISIBLE
#endif

#ifdef __cplusplus
#define SB_API extern "C" SB_VISIBLE
#else
#define SB_API SB_VISIBLE
#endif

#if defined(__MINGW32__) && !defined(__clang__) // where plain `printf` is one that predates C99
#define SB_PRINTF(format_index) \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define SB_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define SB_PRINTF(format_index)
#endif

typedef enum sb_status {
    SB_OK,
    SB_ERROR_USAGE,         // the request makes no sense, whatever the machine
    SB_ERROR_IO,            // the operating system refused
    SB_ERROR_BAD_DATA,      // input is damaged or cut short
    SB_ERROR_UNSUPPORTED,   // a format, driver or feature that the library or this machine lacks
    SB_ERROR_LIMIT,         // larger than the library or the device allows
    SB_ERROR_OUT_OF_MEMORY, // on the host or on the GPU
    SB_ERROR_VULKAN,
    SB_ERROR_DEVICE_LOST,
    SB_ERROR_CUDA,        // a CUDA call or kernel failed, or CUDA never signalled
    SB_ERROR_CHECK,       // a result was checked, and was wrong
    SB_ERROR_INTERRUPTED, // the caller ended a wait
} sb_status;

// The message is one line: what was tried, on what, and the answer.
typedef struct sb_error {
    sb_status status;
    char message[1024];
} sb_error;

// For code that reports its errors as the library does. Any thread may call these three.
SB_API void sb_error_set(sb_error *error, sb_status status, const char *format, ...) SB_PRINTF(3);

// Puts "CONTEXT: " before the message.
SB_API void sb_error_prefix(sb_error *error, const char *format, ...) SB_PRINTF(2);

// Fails if `result` is an error, naming it and `call`. VK_TIMEOUT and its like are not errors.
SB_API bool sb_check_vulkan(VkResult result, const char *call, sb_error *error);

// Bytes that someone else owns.
typedef struct sb_blob {
    const void *data;
    size_t size;
    // Shaders and kernels are cached by a hash of their bytes, which is computed at each use if
    // this is 0. CMake's sb_add_shaders and sb_add_kernels fill it in.
    uint64_t hash;
} sb_blob;

// The bytes of a variable.
#ifdef __cplusplus
#define SB_BLOB(variable) (sb_blob{&(variable), sizeof(variable), 0})
#else
#define SB_BLOB(variable) ((sb_blob){&(variable), sizeof(variable), 0})
#endif
