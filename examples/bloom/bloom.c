#include "examples/bloom/bloom.h"

#include <stdlib.h>

#include "examples/bloom/kernels.h"

enum {
    FORWARD,
    INVERSE,
    PLAN_COUNT
};

struct bloom {
    sb_graph *graph;
    int radius;

    // Vulkan never touches what is below, so it is plain CUDA memory and not the graph's.
    bool started, has_glare;
    int device;
    bloom_planes planes;
    cufftComplex *spectrum, *glare_spectrum;
    cufftHandle plans[PLAN_COUNT];
    int plan_count;
};

// What a pass is given.
typedef struct job {
    bloom *bloom;
} job;

static bool check_cuda(sb_pass *pass, cudaError_t result, const char *call)
{
    if (result != cudaSuccess)
        sb_pass_fail(pass, SB_ERROR_CUDA, "%s answered %s", call, cudaGetErrorName(result));
    return result == cudaSuccess;
}

static bool check_cufft(sb_pass *pass, cufftResult result, const char *call)
{
    if (result != CUFFT_SUCCESS)
        sb_pass_fail(pass, SB_ERROR_CUDA, "%s answered cufftResult %d", call, result);
    return result == CUFFT_SUCCESS;
}

#define CUDA(pass, call, ...) check_cuda(pass, call(__VA_ARGS__), #call)
#define CUFFT(pass, call, ...) check_cufft(pass, call(__VA_ARGS__), #call)

// cuFFT is fastest on even lengths whose prime factors are small.
static int fast_length(uint32_t at_least)
{
    for (int length = (int)(at_least + at_least % 2);; length += 2) {
        int rest = length;
        for (int factor = 2; factor <= 7; factor++)
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return length;
    }
}

// The product of spectra is a circular convolution. A dark margin of one radius keeps the light at
// one edge from coming back in at the other. The glare must fit too.
static int padded(uint32_t length, uint32_t radius)
{
    return fast_length((length > radius ? length : radius + 1) + radius);
}

bloom *bloom_create(sb_graph *graph, VkExtent3D size, uint32_t radius, sb_error *error)
{
    bloom *b = malloc(sizeof *b);
    if (b)
        *b = (bloom){graph, (int)radius,
                     .planes = {padded(size.width, radius), padded(size.height, radius)}};
    else
        sb_error_set(error, SB_ERROR_OUT_OF_MEMORY, "there is no memory for the bloom");
    return b;
}

void bloom_destroy(bloom *b)
{
    if (b && b->started && sb_graph_come_to_rest(b->graph)) {
        cudaSetDevice(b->device);
        for (int i = 0; i < b->plan_count; i++)
            cufftDestroy(b->plans[i]);
        cudaFree(b->planes.values);
        cudaFree(b->spectrum);
        cudaFree(b->glare_spectrum);
    }
    free(b);
}

static bool add_plan(bloom *b, sb_pass *pass, cufftType type)
{
    int lengths[] = {b->planes.height, b->planes.width};
    return CUFFT(pass, cufftPlanMany, &b->plans[b->plan_count], 2, lengths, NULL, 1, 0, NULL, 1, 0,
                 type, BLOOM_CHANNELS) &&
           CUFFT(pass, cufftSetStream, b->plans[b->plan_count++], sb_pass_stream(pass));
}

// Done in a pass, because there the context of the graph's GPU is current.
static bool start(bloom *b, sb_pass *pass)
{
    const size_t planes_bytes =
        sizeof(float) * BLOOM_CHANNELS * (size_t)b->planes.width * (size_t)b->planes.height;
    const size_t spectrum_bytes =
        sizeof(cufftComplex) * BLOOM_CHANNELS * (size_t)bloom_frequency_count(b->planes);
    b->started = true;
    return CUDA(pass, cudaGetDevice, &b->device) &&
           CUDA(pass, cudaMalloc, (void **)&b->planes.values, planes_bytes) &&
           CUDA(pass, cudaMalloc, (void **)&b->spectrum, spectrum_bytes) &&
           CUDA(pass, cudaMalloc, (void **)&b->glare_spectrum, spectrum_bytes) &&
           add_plan(b, pass, CUFFT_R2C) && add_plan(b, pass, CUFFT_C2R);
}

static bloom_image image_of(sb_pass *pass, uint32_t use_index)
{
    const sb_binding binding = sb_pass_binding(pass, use_index);
    const VkExtent3D size = sb_resource_extent(binding.use->resource, 0);
    return (bloom_image){(int)size.width, (int)size.height, binding.cuda->texture,
                         binding.cuda->surface};
}

// Of the pass's first use.
static bool transform(bloom *b, sb_pass *pass, cufftComplex *spectrum)
{
    return CUDA(pass, bloom_split, sb_pass_stream(pass), image_of(pass, 0), b->planes) &&
           CUFFT(pass, cufftExecR2C, b->plans[FORWARD], b->planes.values, spectrum);
}

static void transform_glare(sb_pass *pass, const void *data)
{
    bloom *b = ((const job *)data)->bloom;
    const bool ready = b->started ? b->plan_count == PLAN_COUNT : start(b, pass);
    b->has_glare = ready && transform(b, pass, b->glare_spectrum);
}

static void convolve(sb_pass *pass, const void *data)
{
    bloom *b = ((const job *)data)->bloom;
    cudaStream_t stream = sb_pass_stream(pass);
    if (!b->has_glare)
        sb_pass_fail(pass, SB_ERROR_USAGE, "no glare has been set");
    else if (transform(b, pass, b->spectrum) &&
             CUDA(pass, bloom_multiply, stream, b->spectrum, b->glare_spectrum, b->planes) &&
             CUFFT(pass, cufftExecC2R, b->plans[INVERSE], b->spectrum, b->planes.values))
        CUDA(pass, bloom_merge, stream, b->planes, b->radius, image_of(pass, 1));
}

void bloom_set_glare(bloom *b, sb_resource *glare)
{
    const sb_pass_desc pass = {
        .name = "glare's spectrum",
        .executor = SB_CUDA,
        .uses = {{glare, SB_ACCESS_SAMPLED, .nearest = true}},
        .run = transform_glare,
        .data = SB_BLOB((job){b}),
        .keep = true, // as the graph sees it, it writes nothing
    };
    sb_graph_add_pass(b->graph, &pass);
}

void bloom_add(bloom *b, sb_resource *scene, sb_resource *result)
{
    const sb_pass_desc pass = {
        .name = "bloom",
        .executor = SB_CUDA,
        .uses = {{scene, SB_ACCESS_SAMPLED, .nearest = true}, {result, SB_ACCESS_STORAGE_WRITE}},
        .run = convolve,
        .data = SB_BLOB((job){b}),
    };
    sb_graph_add_pass(b->graph, &pass);
}
