#include "graph/programs.h"

#include <stdlib.h>
#include <string.h>

#include "cuda/kernel.h"
#include "vulkan/inline_kernel.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

static uint64_t hash_of(const sb_blob *blob)
{
    if (!blob || blob->hash)
        return blob ? blob->hash : 0;
    const char *bytes = blob->data;
    uint64_t hash = mix(1, blob->size), word = 0;
    size_t at = 0;
    for (; at + sizeof word <= blob->size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        hash = mix(hash, word);
    }
    for (; at < blob->size; at++)
        hash = mix(hash, (unsigned char)bytes[at]);
    return hash;
}

struct sb_cached_pipeline {
    struct sb_cached_pipeline *next;
    uint64_t hashes[3];
    sb_shader shader; // with no blobs; it has no padding
    sb_vk_interface uses;
    sb_vk_pipeline pipeline;
};

static bool is_spirv(const sb_blob *code)
{
    const uint32_t magic = 0x07230203;
    return !code || (code->size >= 20 && code->size % 4 == 0 && (uintptr_t)code->data % 4 == 0 &&
                     memcmp(code->data, &magic, sizeof magic) == 0);
}

const sb_vk_pipeline *sb_programs_pipeline(sb_programs *programs, const char *name,
                                           const sb_shader *shader, const sb_vk_interface *uses,
                                           sb_error *error)
{
    const uint64_t hashes[] = {hash_of(shader->compute), hash_of(shader->vertex),
                               hash_of(shader->fragment)};
    sb_shader settings = *shader;
    settings.compute = settings.vertex = settings.fragment = NULL;
    struct sb_cached_pipeline **list =
        &programs->pipelines[(hashes[0] ^ hashes[1] ^ hashes[2]) % SB_COUNT(programs->pipelines)];
    for (struct sb_cached_pipeline *known = *list; known; known = known->next)
        if (memcmp(known->hashes, hashes, sizeof hashes) == 0 &&
            memcmp(&known->shader, &settings, sizeof settings) == 0 &&
            memcmp(&known->uses, uses, sizeof *uses) == 0)
            return &known->pipeline;

    if (!is_spirv(shader->compute) || !is_spirv(shader->vertex) || !is_spirv(shader->fragment)) {
        sb_error_set(error, SB_ERROR_USAGE, "a shader is not SPIR-V, aligned to 4 bytes");
        return NULL;
    }
    struct sb_cached_pipeline *made = sb_calloc(1, sizeof *made, error);
    if (!made)
        return NULL;
    *made = (struct sb_cached_pipeline){*list, {hashes[0], hashes[1], hashes[2]}, settings, *uses};
    if (!sb_vk_pipeline_init(&made->pipeline, &programs->bridge->vk, name, shader, uses, error)) {
        sb_vk_pipeline_destroy(&made->pipeline, &programs->bridge->vk);
        free(made);
        return NULL;
    }
    *list = made;
    return &made->pipeline;
}

// Some PTX as one executor loaded it.
struct sb_loaded_code {
    struct sb_loaded_code *next;
    uint64_t hash;
    void *module; // an sb_module or a VkCuModuleNVX
    sb_loaded_kernel *kernels;
    char ptx[]; // with a zero after it
};

static void *load_module(sb_bridge *bridge, sb_executor executor, const sb_blob *fatbin,
                         const char *ptx, sb_error *error)
{
    if (executor == SB_CUDA)
        return sb_module_load(bridge->stream, fatbin && fatbin->size ? fatbin->data : NULL, ptx,
                              error);
    VkCuModuleNVX module;
    return sb_inline_module_create(&bridge->vk, ptx, &module, error) ? module : NULL;
}

static struct sb_loaded_code *load_code(sb_programs *programs, sb_executor executor,
                                        const sb_cuda_code *code, sb_error *error)
{
    const uint64_t hash = hash_of(code->ptx);
    struct sb_loaded_code *loaded = programs->codes[executor];
    for (; loaded; loaded = loaded->next)
        if (loaded->hash == hash)
            return loaded;

    loaded = sb_calloc(1, sizeof *loaded + code->ptx->size + 1, error);
    if (!loaded)
        return NULL;
    memcpy(loaded->ptx, code->ptx->data, code->ptx->size);
    loaded->module = load_module(programs->bridge, executor, code->fatbin, loaded->ptx, error);
    if (!loaded->module) {
        free(loaded);
        return NULL;
    }
    loaded->hash = hash;
    loaded->next = programs->codes[executor];
    programs->codes[executor] = loaded;
    return loaded;
}

static void *find_function(sb_bridge *bridge, sb_executor executor, void *module, const char *name,
                           sb_error *error)
{
    if (executor == SB_CUDA)
        return sb_module_find(bridge->stream, module, name, error);
    VkCuFunctionNVX function;
    return sb_inline_function_create(&bridge->vk, module, name, &function, error) ? function : NULL;
}

const sb_loaded_kernel *sb_programs_kernel(sb_programs *programs, sb_executor executor,
                                           const sb_kernel *kernel, sb_error *error)
{
    if (!kernel->name || !kernel->code || !kernel->code->ptx) {
        sb_error_set(error, SB_ERROR_USAGE, "a kernel needs a name and PTX");
        return NULL;
    }
    // Where it could not run anyway, the device's lack is the thing to report.
    if (kernel->code->ptx->size == 0 &&
        (executor == SB_CUDA || programs->bridge->vk.abilities & SB_ABILITY_INLINE_KERNELS)) {
        sb_error_set(error, SB_ERROR_UNSUPPORTED,
                     "the kernel %s has no PTX: the program was built without nvcc", kernel->name);
        return NULL;
    }
    struct sb_loaded_code *code = SB_CHECK_RESERVED(kernel, "sb_kernel", error)
                                      ? load_code(programs, executor, kernel->code, error)
                                      : NULL;
    if (!code)
        return NULL;
    sb_loaded_kernel *loaded = code->kernels;
    for (; loaded; loaded = loaded->next)
        if (strcmp(loaded->name, kernel->name) == 0)
            return loaded;

    const size_t name_bytes = strlen(kernel->name) + 1;
    loaded = sb_calloc(1, sizeof *loaded + name_bytes, error);
    if (loaded && sb_signature_read(&loaded->signature, code->ptx, kernel->name, error))
        loaded->function =
            find_function(programs->bridge, executor, code->module, kernel->name, error);
    if (!loaded || !loaded->function) {
        free(loaded);
        return NULL;
    }
    memcpy(loaded->name, kernel->name, name_bytes);
    loaded->next = code->kernels;
    code->kernels = loaded;
    return loaded;
}

static void unload(sb_bridge *bridge, sb_executor executor, struct sb_loaded_code *code)
{
    const sb_vk *vk = &bridge->vk;
    for (sb_loaded_kernel *kernel = code->kernels, *next; kernel; kernel = next) {
        next = kernel->next;
        if (executor == SB_VULKAN)
            vk->vkDestroyCuFunctionNVX(vk->device, kernel->function, NULL);
        free(kernel);
    }
    if (executor == SB_VULKAN)
        vk->vkDestroyCuModuleNVX(vk->device, code->module, NULL);
    else
        sb_module_unload(bridge->stream, code->module);
    free(code);
}

void sb_programs_destroy(sb_programs *programs)
{
    for (size_t i = 0; i < SB_COUNT(programs->pipelines); i++) {
        for (struct sb_cached_pipeline *known = programs->pipelines[i], *next; known;
             known = next) {
            next = known->next;
            sb_vk_pipeline_destroy(&known->pipeline, &programs->bridge->vk);
            free(known);
        }
    }
    for (sb_executor executor = SB_VULKAN; executor <= SB_CUDA; executor++) {
        for (struct sb_loaded_code *code = programs->codes[executor], *next; code; code = next) {
            next = code->next;
            unload(programs->bridge, executor, code);
        }
    }
}
