#include "graph/programs.h"

#include <string.h>

#include "gpu/inline_kernel.h"

const sb_gpu_pipeline *sb_programs_pipeline(sb_programs *programs, const char *name,
                                            const sb_gpu_pipeline_desc *desc, sb_error *error)
{
    uint32_t i = 0;
    for (; i < programs->pipeline_count; i++)
        if (memcmp(&programs->descs[i], desc, sizeof *desc) == 0)
            return &programs->pipelines[i];
    if (i == SB_MAX_PIPELINES) {
        sb_error_set(error, SB_ERROR_LIMIT, "the graph holds at most %d pipelines",
                     SB_MAX_PIPELINES);
        return NULL;
    }
    if (!sb_gpu_pipeline_init(&programs->pipelines[i], programs->gpu, name, desc, error)) {
        sb_gpu_pipeline_destroy(&programs->pipelines[i], programs->gpu);
        return NULL;
    }
    programs->descs[programs->pipeline_count++] = *desc;
    return &programs->pipelines[i];
}

static void *load_module(sb_programs *programs, sb_executor executor, const sb_cuda_code *code,
                         sb_error *error)
{
    if (executor == SB_CUDA)
        return sb_cuda_module_load(programs->cuda, code->fatbin, error);
    VkCuModuleNVX module;
    return sb_inline_module_create(programs->gpu, code->ptx, &module, error) ? module : NULL;
}

static sb_loaded_code *load_code(sb_programs *programs, sb_executor executor,
                                 const sb_cuda_code *code, sb_error *error)
{
    for (size_t i = 0; i < SB_MAX_MODULES; i++) {
        sb_loaded_code *loaded = &programs->loaded[executor][i];
        if (!loaded->code) {
            loaded->module = load_module(programs, executor, code, error);
            if (!loaded->module)
                return NULL;
            loaded->code = code;
        }
        if (loaded->code == code)
            return loaded;
    }
    sb_error_set(error, SB_ERROR_LIMIT, "the graph holds at most %d .cu files", SB_MAX_MODULES);
    return NULL;
}

static void *find_function(sb_programs *programs, sb_executor executor, void *module,
                           const char *name, sb_error *error)
{
    if (executor == SB_CUDA)
        return sb_cuda_function_find(programs->cuda, module, name, error);
    VkCuFunctionNVX function;
    return sb_inline_function_create(programs->gpu, module, name, &function, error) ? function
                                                                                    : NULL;
}

void *sb_programs_function(sb_programs *programs, sb_executor executor, const sb_kernel *kernel,
                           sb_error *error)
{
    sb_loaded_code *loaded = load_code(programs, executor, kernel->code, error);
    if (!loaded)
        return NULL;
    for (size_t i = 0; i < SB_MAX_FUNCTIONS; i++) {
        if (!loaded->functions[i]) {
            loaded->names[i] = kernel->name;
            loaded->functions[i] =
                find_function(programs, executor, loaded->module, kernel->name, error);
        }
        if (strcmp(loaded->names[i], kernel->name) == 0)
            return loaded->functions[i];
    }
    sb_error_set(error, SB_ERROR_LIMIT, "a .cu file may have at most %d kernels", SB_MAX_FUNCTIONS);
    return NULL;
}

void sb_programs_destroy(sb_programs *programs)
{
    for (uint32_t i = 0; i < programs->pipeline_count; i++)
        sb_gpu_pipeline_destroy(&programs->pipelines[i], programs->gpu);
    for (size_t i = 0; i < SB_MAX_MODULES; i++) {
        sb_cuda_module_unload(programs->cuda, programs->loaded[SB_CUDA][i].module);
        const sb_loaded_code *inlined = &programs->loaded[SB_VULKAN][i];
        for (size_t f = 0; f < SB_MAX_FUNCTIONS && inlined->functions[f]; f++)
            vkDestroyCuFunctionNVX(programs->gpu->device, inlined->functions[f], NULL);
        if (inlined->module)
            vkDestroyCuModuleNVX(programs->gpu->device, inlined->module, NULL);
    }
}
