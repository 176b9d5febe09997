#include "passes/nvjpeg.h"

#include <nvjpeg.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/library.h"
#include "base/thread.h"

#define NVJPEG_FUNCTIONS(X)                  \
    X(nvjpegCreateEx)                        \
    X(nvjpegDecode)                          \
    X(nvjpegDecodeBatched)                   \
    X(nvjpegDecodeBatchedInitialize)         \
    X(nvjpegDecodeBatchedSupported)          \
    X(nvjpegDestroy)                         \
    X(nvjpegEncodeRetrieveBitstream)         \
    X(nvjpegEncodeYUV)                       \
    X(nvjpegEncoderParamsCreate)             \
    X(nvjpegEncoderParamsDestroy)            \
    X(nvjpegEncoderParamsSetQuality)         \
    X(nvjpegEncoderParamsSetSamplingFactors) \
    X(nvjpegEncoderStateCreate)              \
    X(nvjpegEncoderStateDestroy)             \
    X(nvjpegGetHardwareDecoderInfo)          \
    X(nvjpegJpegStateCreate)                 \
    X(nvjpegJpegStateDestroy)                \
    X(nvjpegJpegStreamCreate)                \
    X(nvjpegJpegStreamDestroy)               \
    X(nvjpegJpegStreamParseHeader)
SB_LIBRARY(nv, SB_NVJPEG_LIBRARY, NVJPEG_FUNCTIONS)

#define CALL(error, function, ...) check(nv.function(__VA_ARGS__), #function, error)

enum {
    LANE_COUNT = 4,
    LEAST_PINNED_BYTES = 4 << 20, // freeing waits for the whole GPU, so it should be rare
};

// A thread with a stream, for the calls that wait for the GPU.
typedef struct lane {
    sb_nvjpeg *codec;
    sb_thread *thread;
    sb_cuda_stream stream;
    nvjpegEncoderState_t encoder;
    nvjpegEncoderParams_t settings;
    nvjpegJpegState_t decoder; // where there is no hardware
    void *pinned;
    size_t pinned_bytes;
} lane;

typedef struct job_list {
    sb_nvjpeg_job *first, *last;
} job_list;

struct sb_nvjpeg {
    sb_nvjpeg_desc desc;
    nvjpegHandle_t handle;
    uint32_t decoder_count;
    nvjpegJpegState_t batches[2]; // one for each frame in flight
    sb_cuda_stream uploads;
    lane lanes[LANE_COUNT];

    sb_monitor *admitting; // guards the header
    nvjpegJpegStream_t header;

    sb_monitor *monitor; // guards all below
    job_list to_decode, to_encode;
    uint32_t undecoded_count;
    bool stopping;
};

static bool check(nvjpegStatus_t status, const char *call, sb_error *error)
{
    static const char *const names[] = {"SUCCESS",
                                        "NOT_INITIALIZED",
                                        "INVALID_PARAMETER",
                                        "BAD_JPEG",
                                        "JPEG_NOT_SUPPORTED",
                                        "ALLOCATOR_FAILURE",
                                        "EXECUTION_FAILED",
                                        "ARCH_MISMATCH",
                                        "INTERNAL_ERROR",
                                        "IMPLEMENTATION_NOT_SUPPORTED"};
    return status == NVJPEG_STATUS_SUCCESS ||
           sb_fail(error, SB_ERROR_CUDA, "%s returned NVJPEG_STATUS_%s (%d)", call,
                   status < SB_COUNT(names) ? names[status] : "OTHER", status);
}

bool sb_nvjpeg_load(sb_error *error)
{
    return load_nv(error);
}

static nvjpegImage_t image_of(const sb_planes *planes)
{
    nvjpegImage_t image = {0};
    for (int i = 0; i < 3; i++) {
        image.channel[i] = (uint8_t *)planes->first_sample[i];
        image.pitch[i] = i == 0 ? planes->luma_row_bytes : planes->chroma_row_bytes;
    }
    return image;
}

static void push(sb_nvjpeg *codec, job_list *list, sb_nvjpeg_job *job)
{
    job->next = NULL;
    *(list->first ? &list->last->next : &list->first) = job;
    list->last = job;
    sb_monitor_notify_all(codec->monitor);
}

static bool decode_alone(const lane *l, const sb_nvjpeg_job *job, sb_error *error)
{
    nvjpegImage_t planes = image_of(&job->source);
    return CALL(error, nvjpegDecode, l->codec->handle, l->decoder, job->upload->file,
                job->upload->file_bytes, NVJPEG_OUTPUT_YUV, &planes, l->stream) &&
           sb_cuda_stream_finish(l->stream, error);
}

// A copy to ordinary memory would hold a lock of the driver's for as long as it waited.
static bool retrieve(lane *l, size_t *size_bytes, sb_error *error)
{
    const sb_nvjpeg *codec = l->codec;
    if (!CALL(error, nvjpegEncodeRetrieveBitstream, codec->handle, l->encoder, NULL, size_bytes,
              l->stream))
        return false;
    if (*size_bytes > l->pinned_bytes) {
        const size_t wanted_bytes = SB_MAX(2 * *size_bytes, LEAST_PINNED_BYTES);
        sb_cuda_free(codec->desc.cuda, SB_CUDA_PINNED, l->pinned);
        l->pinned = sb_cuda_allocate(codec->desc.cuda, SB_CUDA_PINNED, wanted_bytes, error);
        l->pinned_bytes = l->pinned ? wanted_bytes : 0;
    }
    return l->pinned &&
           CALL(error, nvjpegEncodeRetrieveBitstream, codec->handle, l->encoder, l->pinned,
                size_bytes, l->stream) &&
           sb_cuda_stream_finish(l->stream, error);
}

static bool encode_picture(lane *l, sb_nvjpeg_picture *picture, sb_error *error)
{
    const nvjpegImage_t planes = image_of(&picture->planes);
    if (!CALL(error, nvjpegEncodeYUV, l->codec->handle, l->encoder, l->settings, &planes,
              NVJPEG_CSS_420, (int)picture->planes.width, (int)picture->planes.height, l->stream) ||
        !sb_cuda_stream_finish(l->stream, error) || !retrieve(l, &picture->file_bytes, error))
        return false;
    if (picture->file_bytes > picture->capacity_bytes) {
        const size_t wanted_bytes = picture->file_bytes + picture->file_bytes / 4;
        free(picture->file);
        picture->file = sb_allocate(wanted_bytes, 1, error);
        picture->capacity_bytes = picture->file ? wanted_bytes : 0;
    }
    if (picture->file)
        memcpy(picture->file, l->pinned, picture->file_bytes);
    return picture->file;
}

static void encode(lane *l, sb_nvjpeg_job *job)
{
    bool ok =
        sb_cuda_event_wait(job->packed, &job->error) && job->error.status == SB_OK &&
        (job->upload->is_whole || sb_fail(&job->error, SB_ERROR_BAD_DATA, "a scan may be damaged"));
    for (uint32_t i = 0; ok && i < job->picture_count; i++)
        ok = encode_picture(l, &job->pictures[i], &job->error);
    l->codec->desc.finished(l->codec->desc.user, job);
}

static void run_lane(void *data)
{
    lane *l = data;
    sb_nvjpeg *codec = l->codec;
    sb_cuda_join(codec->desc.cuda);
    sb_monitor_lock(codec->monitor);
    while (!codec->stopping) {
        const bool encodes = codec->to_encode.first;
        job_list *list = encodes ? &codec->to_encode : &codec->to_decode;
        sb_nvjpeg_job *job = list->first;
        if (!job) {
            sb_monitor_wait(codec->monitor, SB_SECOND);
            continue;
        }
        list->first = job->next;
        sb_monitor_unlock(codec->monitor);
        if (encodes)
            encode(l, job);
        else
            decode_alone(l, job, &job->error);
        sb_monitor_lock(codec->monitor);
        if (!encodes && --codec->undecoded_count == 0)
            sb_monitor_notify_all(codec->monitor);
    }
    sb_monitor_unlock(codec->monitor);
}

static bool start_lane(sb_nvjpeg *codec, lane *l, sb_error *error)
{
    l->codec = codec;
    l->stream = sb_cuda_stream_create(error);
    if (l->stream && CALL(error, nvjpegEncoderStateCreate, codec->handle, &l->encoder, l->stream) &&
        CALL(error, nvjpegEncoderParamsCreate, codec->handle, &l->settings, l->stream) &&
        CALL(error, nvjpegEncoderParamsSetQuality, l->settings, (int)codec->desc.quality,
             l->stream) &&
        CALL(error, nvjpegEncoderParamsSetSamplingFactors, l->settings, NVJPEG_CSS_420,
             l->stream) &&
        (codec->decoder_count || CALL(error, nvjpegJpegStateCreate, codec->handle, &l->decoder)))
        l->thread = sb_thread_start("nvJPEG", run_lane, l, error);
    return l->thread;
}

static void destroy_lane(const lane *l)
{
    sb_thread_join(l->thread);
    if (l->decoder)
        nv.nvjpegJpegStateDestroy(l->decoder);
    if (l->settings)
        nv.nvjpegEncoderParamsDestroy(l->settings);
    if (l->encoder)
        nv.nvjpegEncoderStateDestroy(l->encoder);
    sb_cuda_stream_destroy(l->stream);
    if (l->pinned)
        sb_cuda_free(l->codec->desc.cuda, SB_CUDA_PINNED, l->pinned);
}

static bool start_decoder(sb_nvjpeg *codec, sb_error *error)
{
    if (nv.nvjpegCreateEx(NVJPEG_BACKEND_HARDWARE, NULL, NULL, 0, &codec->handle)) {
        codec->handle = NULL;
        return CALL(error, nvjpegCreateEx, NVJPEG_BACKEND_DEFAULT, NULL, NULL, 0, &codec->handle);
    }
    unsigned engines, cores;
    if (!CALL(error, nvjpegGetHardwareDecoderInfo, codec->handle, &engines, &cores))
        return false;
    codec->decoder_count = engines * cores;
    return CALL(error, nvjpegJpegStreamCreate, codec->handle, &codec->header) &&
           CALL(error, nvjpegJpegStateCreate, codec->handle, &codec->batches[0]) &&
           CALL(error, nvjpegJpegStateCreate, codec->handle, &codec->batches[1]);
}

sb_nvjpeg *sb_nvjpeg_create(const sb_nvjpeg_desc *desc, sb_error *error)
{
    sb_nvjpeg *codec = load_nv(error) ? sb_allocate(1, sizeof *codec, error) : NULL;
    if (!codec)
        return NULL;
    codec->desc = *desc;
    codec->monitor = sb_monitor_create(error);
    codec->admitting = sb_monitor_create(error);
    codec->uploads = sb_cuda_stream_create(error);
    bool ok = codec->monitor && codec->admitting && codec->uploads && start_decoder(codec, error);
    for (int i = 0; ok && i < LANE_COUNT; i++)
        ok = start_lane(codec, &codec->lanes[i], error);
    if (ok)
        return codec;
    sb_nvjpeg_destroy(codec);
    return NULL;
}

void sb_nvjpeg_destroy(sb_nvjpeg *codec)
{
    if (!codec)
        return;
    if (codec->monitor) {
        sb_monitor_lock(codec->monitor);
        codec->stopping = true;
        sb_monitor_notify_all(codec->monitor);
        sb_monitor_unlock(codec->monitor);
    }
    for (int i = 0; i < LANE_COUNT; i++)
        destroy_lane(&codec->lanes[i]);
    for (size_t i = 0; i < SB_COUNT(codec->batches); i++)
        if (codec->batches[i])
            nv.nvjpegJpegStateDestroy(codec->batches[i]);
    if (codec->header)
        nv.nvjpegJpegStreamDestroy(codec->header);
    if (codec->handle)
        nv.nvjpegDestroy(codec->handle);
    sb_cuda_stream_destroy(codec->uploads);
    sb_monitor_destroy(codec->admitting);
    sb_monitor_destroy(codec->monitor);
    free(codec);
}

uint32_t sb_nvjpeg_decoder_count(const sb_nvjpeg *codec)
{
    return codec->decoder_count;
}

// Copies take their turn across streams. One in the graph's stream would wait there for the frame
// before, and hold up nvJPEG's own.
bool sb_nvjpeg_admit(sb_nvjpeg *codec, const sb_jpeg_upload *upload)
{
    sb_error ignored;
    int refused = 0;
    sb_monitor_lock(codec->admitting);
    bool ok = sb_jpeg_upload_send(upload, codec->uploads, &ignored);
    if (codec->decoder_count > 0)
        ok = ok &&
             !nv.nvjpegJpegStreamParseHeader(codec->handle, upload->file, upload->file_bytes,
                                             codec->header) &&
             !nv.nvjpegDecodeBatchedSupported(codec->handle, codec->header, &refused) && !refused;
    sb_monitor_unlock(codec->admitting);
    return sb_cuda_stream_finish(codec->uploads, &ignored) && ok;
}

typedef struct coding {
    sb_nvjpeg *codec;
    sb_nvjpeg_job *jobs[SB_JPEG_MAX_BATCH];
    uint32_t count;
    nvjpegJpegState_t batch;
} coding;

static void decode_in_hardware(sb_pass *pass, const void *data)
{
    const coding *c = data;
    const uint8_t *files[SB_JPEG_MAX_BATCH];
    size_t sizes[SB_JPEG_MAX_BATCH];
    nvjpegImage_t planes[SB_JPEG_MAX_BATCH];
    for (uint32_t i = 0; i < c->count; i++) {
        files[i] = c->jobs[i]->upload->file;
        sizes[i] = c->jobs[i]->upload->file_bytes;
        planes[i] = image_of(&c->jobs[i]->source);
    }
    nvjpegHandle_t handle = c->codec->handle;
    sb_error error;
    const bool ok = CALL(&error, nvjpegDecodeBatchedInitialize, handle, c->batch, (int)c->count, 1,
                         NVJPEG_OUTPUT_YUV) &&
                    CALL(&error, nvjpegDecodeBatched, handle, c->batch, files, sizes, planes,
                         sb_pass_stream(pass));
    for (uint32_t i = 0; !ok && i < c->count; i++)
        c->jobs[i]->error = error;
}

// The planes are whole before this returns, so the stream has nothing to wait for.
static void decode_in_lanes(sb_pass *pass, const void *data)
{
    (void)pass;
    const coding *c = data;
    sb_nvjpeg *codec = c->codec;
    sb_monitor_lock(codec->monitor);
    codec->undecoded_count = c->count;
    for (uint32_t i = 0; i < c->count; i++)
        push(codec, &codec->to_decode, c->jobs[i]);
    while (codec->undecoded_count > 0)
        sb_monitor_wait(codec->monitor, SB_SECOND);
    sb_monitor_unlock(codec->monitor);
}

void sb_add_nvjpeg_decode(sb_graph *graph, sb_nvjpeg *codec, sb_nvjpeg_job *const *jobs,
                          uint32_t count)
{
    coding c = {codec, .count = count, codec->batches[sb_graph_frame(graph) % 2]};
    sb_jpeg_upload *uploads[SB_JPEG_MAX_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        c.jobs[i] = jobs[i];
        uploads[i] = jobs[i]->upload;
    }
    // First, so that it runs while the decoders do.
    sb_add_jpeg_check(graph, uploads, count);
    sb_graph_add_pass(graph, &(sb_pass_desc){"decode JPEG", SB_CUDA,
                                             .run = c.batch ? decode_in_hardware : decode_in_lanes,
                                             SB_BLOB(c), true});
}

static void start_encoding(sb_pass *pass, const void *data)
{
    const coding *c = data;
    sb_error error;
    if (!sb_cuda_event_record(c->jobs[0]->packed, sb_pass_stream(pass), &error)) {
        sb_pass_fail(pass, error.status, "%s", error.message);
        return;
    }
    sb_monitor_lock(c->codec->monitor);
    push(c->codec, &c->codec->to_encode, c->jobs[0]);
    sb_monitor_unlock(c->codec->monitor);
}

void sb_add_nvjpeg_encode(sb_graph *graph, sb_nvjpeg *codec, sb_nvjpeg_job *job)
{
    const coding c = {codec, {job}};
    sb_graph_add_pass(
        graph, &(sb_pass_desc){"encode JPEG", SB_CUDA, .run = start_encoding, SB_BLOB(c), true});
}
