#include "video/nvdec.h"

#if SB_HAVE_CUDA

#include <libavutil/hwcontext_cuda.h>
#include <stdlib.h>

#define CUDA_FUNCTIONS(X) \
    X(cuCtxPushCurrent)   \
    X(cuCtxPopCurrent)    \
    X(cuEventCreate)      \
    X(cuEventDestroy)     \
    X(cuEventRecord)      \
    X(cuEventSynchronize) \
    X(cuGetErrorName)     \
    X(cuMemGetInfo)       \
    X(cuMemcpyDtoH)       \
    X(cuStreamCreate)     \
    X(cuStreamDestroy)
SB_LIBRARY(cuda, "libcuda.so.1", CUDA_FUNCTIONS)

struct sb_nvdec {
    CUcontext context;
    CUstream stream;
    CUevent written; // waiting for it sleeps, where waiting for the stream would spin
    AVBufferRef *device, *pool;
};

static void enter(const sb_nvdec *nvdec)
{
    cuda.cuCtxPushCurrent(nvdec->context);
}

static bool leave(CUresult result, const char *what, sb_error *error)
{
    cuda.cuCtxPopCurrent(&(CUcontext){0});
    const char *name = NULL;
    cuda.cuGetErrorName(result, &name);
    return result == CUDA_SUCCESS ||
           sb_fail(error, SB_ERROR_CUDA, "cannot %s: %s", what, name ? name : "CUDA failed");
}

static bool create_stream(sb_nvdec *nvdec, sb_error *error)
{
    enter(nvdec);
    CUresult result = cuda.cuStreamCreate(&nvdec->stream, CU_STREAM_NON_BLOCKING);
    if (result == CUDA_SUCCESS)
        result =
            cuda.cuEventCreate(&nvdec->written, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);
    return leave(result, "make a stream for NVDEC", error);
}

static bool create_device(sb_nvdec *nvdec, sb_error *error)
{
    nvdec->device = av.av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    if (!nvdec->device)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "this FFmpeg was built without CUDA");
    AVCUDADeviceContext *device = ((AVHWDeviceContext *)nvdec->device->data)->hwctx;
    device->cuda_ctx = nvdec->context;
    device->stream = nvdec->stream;
    sb_av_listen(NULL);
    const int result = av.av_hwdevice_ctx_init(nvdec->device);
    return result >= 0 || sb_av_fail(error, result, "FFmpeg cannot use CUDA");
}

sb_nvdec *sb_nvdec_create(void *cuda_context, sb_error *error)
{
    sb_nvdec *nvdec = load_cuda(error) ? sb_allocate(1, sizeof *nvdec, error) : NULL;
    if (!nvdec)
        return NULL;
    nvdec->context = cuda_context;
    if (create_stream(nvdec, error) && create_device(nvdec, error))
        return nvdec;
    sb_nvdec_destroy(nvdec);
    return NULL;
}

void sb_nvdec_destroy(sb_nvdec *nvdec)
{
    if (!nvdec)
        return;
    av.av_buffer_unref(&nvdec->pool);
    av.av_buffer_unref(&nvdec->device);
    if (nvdec->written)
        cuda.cuEventDestroy(nvdec->written);
    if (nvdec->stream)
        cuda.cuStreamDestroy(nvdec->stream);
    free(nvdec);
}

AVBufferRef *sb_nvdec_device(const sb_nvdec *nvdec)
{
    return nvdec->device;
}

size_t sb_nvdec_free_bytes(const sb_nvdec *nvdec)
{
    size_t free_bytes = 0, total_bytes;
    sb_error ignored;
    enter(nvdec);
    leave(cuda.cuMemGetInfo(&free_bytes, &total_bytes), "ask for free memory", &ignored);
    return free_bytes;
}

static int fit_pool(sb_nvdec *nvdec, const AVHWFramesContext *like)
{
    AVHWFramesContext *pool = nvdec->pool ? (AVHWFramesContext *)nvdec->pool->data : NULL;
    if (pool && pool->width == like->width && pool->height == like->height &&
        pool->sw_format == like->sw_format)
        return 0;
    av.av_buffer_unref(&nvdec->pool);
    nvdec->pool = av.av_hwframe_ctx_alloc(nvdec->device);
    if (!nvdec->pool)
        return AVERROR(ENOMEM);
    pool = (AVHWFramesContext *)nvdec->pool->data;
    pool->format = AV_PIX_FMT_CUDA;
    pool->sw_format = like->sw_format;
    pool->width = like->width;
    pool->height = like->height;
    return av.av_hwframe_ctx_init(nvdec->pool);
}

// The surface is free at once: whatever fills it next comes after the copy, in the same stream.
bool sb_nvdec_move_to_pool(sb_nvdec *nvdec, AVFrame **frame, sb_error *error)
{
    AVFrame *surface = *frame, *copy = av.av_frame_alloc();
    if (!sb_av_allocated(copy, error))
        return false;
    sb_av_listen(NULL);
    int result = fit_pool(nvdec, (const AVHWFramesContext *)surface->hw_frames_ctx->data);
    if (result >= 0)
        result = av.av_hwframe_get_buffer(nvdec->pool, copy, 0);
    copy->width = surface->width;
    copy->height = surface->height;
    if (result >= 0)
        result = av.av_frame_copy_props(copy, surface);
    if (result >= 0)
        result = av.av_hwframe_transfer_data(copy, surface, 0);
    av.av_frame_free(&surface);
    *frame = copy;
    return result >= 0 || sb_av_fail(error, result, "cannot keep a frame on the GPU");
}

bool sb_nvdec_finish(const sb_nvdec *nvdec, sb_error *error)
{
    enter(nvdec);
    CUresult result = cuda.cuEventRecord(nvdec->written, nvdec->stream);
    if (result == CUDA_SUCCESS)
        result = cuda.cuEventSynchronize(nvdec->written);
    return leave(result, "wait for NVDEC", error);
}

bool sb_nvdec_read(const sb_nvdec *nvdec, const void *device_bytes, void *bytes, size_t size_bytes,
                   sb_error *error)
{
    enter(nvdec);
    return leave(cuda.cuMemcpyDtoH(bytes, (uintptr_t)device_bytes, size_bytes),
                 "read NVDEC's frame", error);
}

#else // No context can be had, so nothing else can be called.

static bool refuse(sb_error *error)
{
    return sb_fail(error, SB_ERROR_UNSUPPORTED, "this program was built without nvcc");
}

sb_nvdec *sb_nvdec_create(void *cuda_context, sb_error *error)
{
    (void)cuda_context;
    refuse(error);
    return NULL;
}

void sb_nvdec_destroy(sb_nvdec *nvdec)
{
    (void)nvdec;
}

AVBufferRef *sb_nvdec_device(const sb_nvdec *nvdec)
{
    (void)nvdec;
    return NULL;
}

size_t sb_nvdec_free_bytes(const sb_nvdec *nvdec)
{
    (void)nvdec;
    return 0;
}

bool sb_nvdec_move_to_pool(sb_nvdec *nvdec, AVFrame **frame, sb_error *error)
{
    (void)nvdec, (void)frame;
    return refuse(error);
}

bool sb_nvdec_finish(const sb_nvdec *nvdec, sb_error *error)
{
    (void)nvdec;
    return refuse(error);
}

bool sb_nvdec_read(const sb_nvdec *nvdec, const void *device_bytes, void *bytes, size_t size_bytes,
                   sb_error *error)
{
    (void)nvdec, (void)device_bytes, (void)bytes, (void)size_bytes;
    return refuse(error);
}

#endif
