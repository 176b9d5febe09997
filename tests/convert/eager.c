// Linked into the sabotaged program, which then takes nvJPEG for a batch however small. With the
// stand-in for CUDA it takes the one for nvJPEG, and checks scans on the CPU.
// - NVJPEG_WEIGHED keeps the program's own judgement of the batch.
// - NVJPEG_NO_HARDWARE makes the GPU seem to have no JPEG decoder.
// - GPU_FREE_BYTES is what the GPU seems to have left.
// - SHORTEN names a file to cut in half, once its markers have been found good.
// - FLUSH_FAILS makes every wait for the disk fail.
#include <errno.h>
#include <nvjpeg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/convert/jpeg_survey.h"
#include "base/library.h"
#include "tests/convert/standin_nvjpeg.h"
#include "tests/faults/standin.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names
#define WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name
WRAPPED(sb_jpeg_repays_start);
WRAPPED(sb_jpeg_wins_without_hardware);
WRAPPED(sb_library_load);
WRAPPED(sb_baseline_find_end);
WRAPPED(sb_cuda_free_bytes);
WRAPPED(sb_cuda_allocate);
WRAPPED(sb_cuda_free);
WRAPPED(sb_cuda_stream_copy);
WRAPPED(sb_pass_launch);
WRAPPED(fsync);

int __wrap_fsync(int descriptor)
{
    errno = EIO;
    return getenv("FLUSH_FAILS") ? -1 : __real_fsync(descriptor);
}

bool __wrap_sb_jpeg_repays_start(const sb_jpeg_survey *survey, const sb_convert_plan *plan)
{
    return getenv("NVJPEG_WEIGHED") ? __real_sb_jpeg_repays_start(survey, plan)
                                    : survey->file_count > 0;
}

bool __wrap_sb_jpeg_wins_without_hardware(const sb_jpeg_survey *survey)
{
    return !getenv("NVJPEG_WEIGHED") || __real_sb_jpeg_wins_without_hardware(survey);
}

static __typeof__(nvjpegCreateEx) *create_any;

static nvjpegStatus_t create_without_hardware(nvjpegBackend_t backend, nvjpegDevAllocator_t *device,
                                              nvjpegPinnedAllocator_t *pinned, unsigned flags,
                                              nvjpegHandle_t *handle)
{
    return backend == NVJPEG_BACKEND_HARDWARE ? NVJPEG_STATUS_ARCH_MISMATCH
                                              : create_any(backend, device, pinned, flags, handle);
}

bool __wrap_sb_library_load(const char *file, const sb_library_function *functions, size_t count,
                            sb_error *error)
{
    const bool stands_in = standin_enabled && strcmp(file, SB_NVJPEG_LIBRARY) == 0;
    if (!stands_in && !__real_sb_library_load(file, functions, count, error))
        return false;
    for (const sb_library_function *f = functions; f < functions + count; f++) {
        if (stands_in)
            memcpy(f->pointer, &(any_function){standin_nvjpeg_find(f->name)}, sizeof(any_function));
        if (getenv("NVJPEG_NO_HARDWARE") && strcmp(f->name, "nvjpegCreateEx") == 0) {
            __typeof__(create_any) *create = f->pointer;
            create_any = *create;
            *create = create_without_hardware;
        }
    }
    return true;
}

bool __wrap_sb_baseline_find_end(sb_blob file, sb_baseline *jpeg)
{
    const bool found = __real_sb_baseline_find_end(file, jpeg);
    const char *victim = getenv("SHORTEN");
    struct stat status;
    if (victim && stat(victim, &status) == 0 && (size_t)status.st_size == file.size &&
        truncate(victim, status.st_size / 2) != 0)
        abort();
    return found;
}

size_t __wrap_sb_cuda_free_bytes(void)
{
    const char *claimed = getenv("GPU_FREE_BYTES");
    return claimed           ? strtoull(claimed, NULL, 10)
           : standin_enabled ? 1 << 30
                             : __real_sb_cuda_free_bytes();
}

void *__wrap_sb_cuda_allocate(sb_cuda *cuda, sb_cuda_place place, size_t size_bytes,
                              sb_error *error)
{
    return __real_sb_cuda_allocate(cuda, standin_enabled ? SB_CUDA_PINNED : place, size_bytes,
                                   error);
}

void __wrap_sb_cuda_free(sb_cuda *cuda, sb_cuda_place place, void *memory)
{
    __real_sb_cuda_free(cuda, standin_enabled ? SB_CUDA_PINNED : place, memory);
}

bool __wrap_sb_cuda_stream_copy(sb_cuda_stream stream, void *to, const void *from,
                                size_t size_bytes, sb_error *error)
{
    if (standin_enabled)
        memcpy(to, from, size_bytes);
    return __real_sb_cuda_stream_copy(stream, to, from, size_bytes, error);
}

// Backwards, so that a round carries a correction no further than the kernel's is sure to.
static void check_scan(const sb_scan *scan)
{
    for (uint32_t index = 0; index < scan->chunk_count; index++)
        scan_guess(scan, index);
    bool moved = true;
    for (int round = 0; moved && round < SB_SCAN_MAX_ROUNDS; round++) {
        moved = false;
        for (uint32_t index = scan->chunk_count; index-- > 0;)
            moved |= scan_correct(scan, index);
    }
    uint64_t sum = 0;
    for (uint32_t index = 0; index < scan->chunk_count; index++)
        sum += scan_tally(scan, index);
    *scan->is_whole = !moved && sum == scan->block_count;
}

void __wrap_sb_pass_launch(sb_pass *pass, const sb_kernel *kernel, VkExtent3D blocks,
                           sb_blob parameters)
{
    if (standin_enabled && strcmp(kernel->name, "settle_scans") == 0)
        for (uint32_t i = 0; i < blocks.height; i++)
            check_scan(((const struct sb_scan_list *)parameters.data)->scans[i]);
    __real_sb_pass_launch(pass, kernel, blocks, parameters);
}
// NOLINTEND(bugprone-reserved-identifier)
