#include "app/engine.h"

#include <stdlib.h>

#include "app/console.h"
#include "base/clock.h"
#include "base/thread.h"
#include "passes/known_answer.h"

static void say_validation_error(const char *message)
{
    sb_say("validation: %s", message);
}

static bool wants(const sb_engine_desc *desc, sb_path path)
{
    return desc->all_paths || desc->options.path == (int)path;
}

// Marks the Vulkan devices that CUDA has too. False if there is no CUDA to ask.
static bool match_cuda_devices(sb_engine *engine)
{
    const int64_t begin_ns = sb_clock_ns();
    sb_error *why_not = &engine->paths[SB_PATH_CUDA].why_not;
    bool ok = sb_cuda_load(why_not);
    engine->start_up.cuda_driver_ns = sb_clock_ns() - begin_ns;
    for (uint32_t i = 0; ok && i < engine->adapters.count; i++) {
        sb_adapter *adapter = &engine->adapters.items[i];
        adapter->preferred = sb_adapter_can(adapter, &engine->instance, SB_ABILITY_CUDA, why_not);
        ok = adapter->preferred || why_not->status == SB_ERROR_UNSUPPORTED;
    }
    return ok;
}

static void consider_inline(sb_engine *engine)
{
    sb_error *why_not = &engine->paths[SB_PATH_INLINE].why_not;
    if (cubemap_cu.ptx->size == 0)
        sb_error_set(why_not, SB_ERROR_UNSUPPORTED, "this program was built without nvcc");
    else if (engine->gpu->refused_inline)
        sb_error_set(why_not, SB_ERROR_UNSUPPORTED,
                     "the driver would not enable VK_NVX_binary_import; is nvidia-uvm loaded?");
    else if (!(engine->gpu->for_bridge.abilities & SB_ABILITY_INLINE_KERNELS))
        sb_error_set(why_not, SB_ERROR_UNSUPPORTED, "the device lacks VK_NVX_binary_import");
    else
        engine->paths[SB_PATH_INLINE].state = SB_PATH_PENDING;
}

static bool start_device(sb_engine *engine, const sb_engine_desc *desc, sb_error *error)
{
    const int64_t begin_ns = sb_clock_ns();
    const sb_instance_desc instance = {desc->window_extensions, desc->window_extension_count,
                                       desc->options.validate, say_validation_error};
    if (!sb_instance_init(&engine->instance, &instance, error) ||
        !sb_adapter_list_init(&engine->adapters, &engine->instance, error))
        return false;
    const bool has_cuda = wants(desc, SB_PATH_CUDA) && match_cuda_devices(engine);
    sb_gpu_desc gpu = {
        .instance = &engine->instance,
        .adapter = sb_adapter_choose(&engine->adapters, desc->options.gpu, error),
        .swapchain = desc->window_extension_count > 0,
        .abilities = SB_ABILITY_HOST_MEMORY,
    };
    if (!gpu.adapter)
        return false;
    if (has_cuda && sb_adapter_can(gpu.adapter, gpu.instance, SB_ABILITY_CUDA,
                                   &engine->paths[SB_PATH_CUDA].why_not))
        gpu.abilities |= SB_ABILITY_CUDA;
    if (wants(desc, SB_PATH_INLINE))
        gpu.abilities |= SB_ABILITY_INLINE_KERNELS;
    engine->gpu = sb_gpu_create(&gpu, error);
    if (!engine->gpu)
        return false;
    engine->start_up.vulkan_ns = sb_clock_ns() - begin_ns - engine->start_up.cuda_driver_ns;

    engine->paths[SB_PATH_GLSL].state = SB_PATH_READY;
    if (wants(desc, SB_PATH_INLINE))
        consider_inline(engine);
    return true;
}

// Returns false if Ctrl-C cut that short.
static bool stop_graph(sb_engine *engine)
{
    sb_thread_join(engine->compiler);
    sb_cuda_destroy(engine->cuda);
    engine->abandoned |= !sb_runner_destroy(&engine->runner);
    engine->compiler = NULL;
    engine->cuda = NULL;
    engine->bridge = NULL;
    engine->graph = NULL;
    return !engine->abandoned;
}

static bool start_runner(sb_engine *engine, uint32_t left_out, sb_error *error)
{
    sb_bridge_desc desc = engine->gpu->for_bridge;
    desc.abilities &= ~left_out;
    const bool ok =
        sb_runner_init(&engine->runner, &desc, engine->gpu->queue, engine->trace, error);
    engine->bridge = engine->runner.bridge;
    engine->graph = engine->runner.graph;
    return ok;
}

static void try_with_cuda(sb_engine *engine)
{
    sb_error *why_not = &engine->paths[SB_PATH_CUDA].why_not;
    const int64_t begin_ns = sb_clock_ns();
    if (start_runner(engine, 0, why_not)) {
        const sb_bridge_desc *bridge = sb_bridge_describe(engine->bridge);
        engine->cuda = sb_cuda_create(bridge->cuda_context, bridge->cuda_stream, why_not);
    }
    engine->start_up.cuda_context_ns = sb_clock_ns() - begin_ns;
    if (engine->cuda)
        engine->paths[SB_PATH_CUDA].state = SB_PATH_READY;
    else
        stop_graph(engine);
}

static bool start_graph(sb_engine *engine, bool may_use_cuda, sb_error *error)
{
    if (may_use_cuda && engine->gpu->for_bridge.abilities & SB_ABILITY_CUDA)
        try_with_cuda(engine);
    return (engine->graph || start_runner(engine, SB_ABILITY_CUDA, error)) &&
           sb_runner_match_clocks(&engine->runner, error);
}

// Its frames are none of the command's, and would add to the idle time that a trace shows.
static bool check_untraced(sb_engine *engine, sb_path path, sb_error *error)
{
    engine->runner.trace = NULL;
    const bool ok = sb_check_known_answer(engine->graph, path, error);
    engine->runner.trace = engine->trace;
    return ok;
}

// A fault that lies with CUDA costs only its path.
static bool check_cuda(sb_engine *engine, sb_error *error)
{
    if (!engine->cuda || check_untraced(engine, SB_PATH_CUDA, error))
        return true;
    const sb_error cause = *error;
    return (cause.status == SB_ERROR_CHECK || cause.status == SB_ERROR_CUDA ||
            cause.status == SB_ERROR_UNSUPPORTED) &&
           sb_engine_drop_cuda(engine, &cause, error);
}

bool sb_engine_require_path(sb_engine *engine, int path, sb_error *error)
{
    if (path == SB_PATH_INLINE)
        sb_engine_check_inline(engine);
    if (path == SB_ANY_PATH || engine->paths[path].state == SB_PATH_READY)
        return true;
    *error = engine->paths[path].why_not;
    sb_error_prefix(error, "the %s path is unavailable", sb_path_names[path]);
    return false;
}

sb_engine *sb_engine_create(const sb_engine_desc *desc, sb_error *error)
{
    sb_engine *engine = sb_allocate(1, sizeof *engine, error);
    if (!engine)
        return NULL;
    engine->trace = desc->trace;
    for (sb_path path = 0; path < SB_PATH_COUNT; path++)
        if (path != SB_PATH_GLSL && !wants(desc, path))
            sb_error_set(&engine->paths[path].why_not, SB_ERROR_USAGE, "it was not asked for");
    sb_range_begin(engine->trace, "start GPU");
    const bool ok = start_device(engine, desc, error) && start_graph(engine, true, error) &&
                    (!desc->check_cuda || check_cuda(engine, error)) &&
                    sb_engine_require_path(engine, desc->options.path, error);
    sb_range_end(engine->trace);
    if (ok)
        return engine;
    sb_engine_destroy(engine, false, error);
    return NULL;
}

bool sb_engine_destroy(sb_engine *engine, bool ok, sb_error *error)
{
    if (!engine)
        return ok;
    ok = ok && sb_graph_finish(engine->graph, error) &&
         sb_runner_match_clocks(&engine->runner, error);
    if (stop_graph(engine)) {
        sb_gpu_destroy(engine->gpu);
        sb_instance_destroy(&engine->instance);
    }
    const unsigned mistakes = engine->instance.validation_error_count;
    free(engine);
    return ok && (mistakes == 0 || sb_fail(error, SB_ERROR_CHECK,
                                           "the validation layer reported %u errors", mistakes));
}

static void compile_inline(void *data)
{
    sb_engine *engine = data;
    sb_trace_name_thread(engine->trace, "inline compiler");
    sb_range_begin(engine->trace, "compile inline kernels");
    const int64_t begin_ns = sb_clock_ns();
    for (uint32_t i = 0; i < SB_CUBEMAP_KERNEL_COUNT; i++) {
        const sb_kernel kernel = sb_cubemap_kernel(i);
        if (!sb_graph_prepare_inline(engine->graph, &kernel,
                                     &engine->paths[SB_PATH_INLINE].why_not))
            break;
    }
    engine->start_up.inline_compile_ns = sb_clock_ns() - begin_ns;
    sb_range_end(engine->trace);
}

void sb_engine_prepare_inline(sb_engine *engine)
{
    if (engine->paths[SB_PATH_INLINE].state != SB_PATH_PENDING || engine->compiler)
        return;
    engine->compiler = sb_thread_start("inline compiler", compile_inline, engine,
                                       &engine->paths[SB_PATH_INLINE].why_not);
    if (!engine->compiler)
        engine->paths[SB_PATH_INLINE].state = SB_PATH_UNAVAILABLE;
}

void sb_engine_compile_inline(sb_engine *engine)
{
    sb_engine_prepare_inline(engine);
    sb_thread_join(engine->compiler);
    engine->compiler = NULL;
    if (engine->paths[SB_PATH_INLINE].why_not.status != SB_OK)
        engine->paths[SB_PATH_INLINE].state = SB_PATH_UNAVAILABLE;
}

void sb_engine_check_inline(sb_engine *engine)
{
    sb_engine_compile_inline(engine);
    if (engine->paths[SB_PATH_INLINE].state != SB_PATH_PENDING)
        return;
    const bool works =
        check_untraced(engine, SB_PATH_INLINE, &engine->paths[SB_PATH_INLINE].why_not);
    engine->paths[SB_PATH_INLINE].state = works ? SB_PATH_READY : SB_PATH_UNAVAILABLE;
}

bool sb_engine_drop_cuda(sb_engine *engine, const sb_error *cause, sb_error *error)
{
    if (!stop_graph(engine))
        return sb_fail(error, SB_ERROR_INTERRUPTED, "interrupted");
    engine->paths[SB_PATH_CUDA].state = SB_PATH_UNAVAILABLE;
    engine->paths[SB_PATH_CUDA].why_not = *cause;
    // The inline kernels went with the graph.
    if (engine->paths[SB_PATH_INLINE].state == SB_PATH_READY)
        engine->paths[SB_PATH_INLINE].state = SB_PATH_PENDING;
    return start_graph(engine, false, error);
}
