// skybridge info: devices, paths and kernels.
#include "app/commands.h"
#include "app/console.h"
#include "app/engine.h"
#include "base/process.h"
#include "base/text.h"

enum {
    WAVE_FACE_SIZE = 2048
};

static const char *device_kind(const sb_adapter *adapter)
{
    static const char *const kinds[] = {"other", "integrated", "discrete", "virtual", "CPU"};
    const unsigned kind = adapter->properties.deviceType;
    return kinds[kind < SB_COUNT(kinds) ? kind : 0];
}

static void add_devices(cJSON *report, const sb_engine *engine)
{
    cJSON *devices = cJSON_AddArrayToObject(report, "devices");
    for (uint32_t i = 0; i < engine->adapters.count; i++) {
        const sb_adapter *adapter = &engine->adapters.items[i];
        cJSON *device = cJSON_CreateObject();
        cJSON_AddItemToArray(devices, device);
        cJSON_AddNumberToObject(device, "index", i);
        sb_json_add_text(device, "name", adapter->properties.deviceName);
        cJSON_AddStringToObject(device, "kind", device_kind(adapter));
        sb_json_add_text(device, "driver", adapter->driver);
        cJSON_AddBoolToObject(device, "cuda", adapter->preferred);
        cJSON_AddBoolToObject(device, "chosen", adapter->handle == engine->gpu->adapter.handle);
        if (adapter->lacks)
            cJSON_AddStringToObject(device, "lacks", adapter->lacks);
    }
}

static void add_paths(cJSON *report, const sb_engine *engine)
{
    cJSON *paths = cJSON_AddObjectToObject(report, "paths");
    for (int i = 0; i < SB_PATH_COUNT; i++) {
        cJSON *path = cJSON_AddObjectToObject(paths, sb_path_names[i]);
        const bool available = engine->paths[i].state != SB_PATH_UNAVAILABLE;
        cJSON_AddBoolToObject(path, "available", available);
        if (!available)
            sb_json_add_text(path, "reason", engine->paths[i].why_not.message);
    }
    if (sb_system_caveat())
        cJSON_AddStringToObject(report, "caveat", sb_system_caveat());
    cJSON *limits = cJSON_AddObjectToObject(report, "limits");
    cJSON_AddNumberToObject(limits, "panorama_width",
                            sb_panorama_max_width(engine->graph, SB_PIXEL_RGBA8));
    cJSON_AddNumberToObject(limits, "face_size", sb_cube_max_size(engine->graph, SB_PIXEL_RGBA8));
}

static bool add_kernel(cJSON *kernels, sb_cuda *cuda, sb_cuda_module *module, uint32_t index,
                       sb_error *error)
{
    const sb_kernel kernel = sb_cubemap_kernel(index);
    const int threads = (int)(kernel.threads.width * kernel.threads.height);
    sb_cuda_function *function = sb_cuda_function_find(cuda, module, kernel.name, error);
    sb_cuda_function_info info;
    if (!function || !sb_cuda_function_describe(cuda, function, threads, &info, error))
        return false;
    const VkExtent3D blocks = sb_cubemap_blocks(index, WAVE_FACE_SIZE, kernel.threads);
    const int resident =
        info.blocks_per_multiprocessor * sb_cuda_get_device(cuda)->multiprocessor_count;

    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(kernels, item);
    cJSON_AddStringToObject(item, "name", kernel.name);
    cJSON_AddNumberToObject(item, "registers", info.register_count);
    cJSON_AddNumberToObject(item, "occupancy", info.occupancy);
    cJSON_AddNumberToObject(item, "waves",
                            (double)blocks.width * blocks.height * blocks.depth / resident);
    cJSON_AddStringToObject(item, "source", info.from_ptx ? "compiled from PTX" : "machine code");
    return true;
}

static bool add_kernels(cJSON *report, sb_cuda *cuda, sb_error *error)
{
    cJSON *kernels = cJSON_AddArrayToObject(report, "kernels");
    if (!cuda)
        return true;
    sb_cuda_module *module = sb_cuda_module_load(cuda, cubemap_cu.fatbin, error);
    bool ok = module;
    for (uint32_t i = 0; ok && i < SB_CUBEMAP_KERNEL_COUNT; i++)
        ok = add_kernel(kernels, cuda, module, i, error);
    sb_cuda_module_unload(cuda, module);
    return ok;
}

// Leaves the text fit for a terminal.
static const char *text_of(const cJSON *object, const char *key)
{
    char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    if (text)
        sb_text_make_printable(text);
    return text;
}

static double number_of(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static void print_report(const cJSON *report)
{
    const cJSON *item;
    puts("Devices (* is in use)");
    cJSON_ArrayForEach (item, cJSON_GetObjectItem(report, "devices")) {
        printf("  %c %.0f  %s: %s, %s%s",
               cJSON_IsTrue(cJSON_GetObjectItem(item, "chosen")) ? '*' : ' ',
               number_of(item, "index"), text_of(item, "name"), text_of(item, "kind"),
               text_of(item, "driver"),
               cJSON_IsTrue(cJSON_GetObjectItem(item, "cuda")) ? ", CUDA" : "");
        if (text_of(item, "lacks"))
            printf("; unusable, as it lacks %s", text_of(item, "lacks"));
        putchar('\n');
    }
    const cJSON *limits = cJSON_GetObjectItem(report, "limits");
    printf("  It takes panoramas up to %.0f wide and faces up to %.0f.\n\nPaths\n",
           number_of(limits, "panorama_width"), number_of(limits, "face_size"));
    cJSON_ArrayForEach (item, cJSON_GetObjectItem(report, "paths")) {
        const char *reason = text_of(item, "reason");
        printf("  %-7s %s%s\n", item->string, reason ? "unavailable: " : "available",
               reason ? reason : "");
    }
    if (text_of(report, "caveat"))
        printf("  %s\n", text_of(report, "caveat"));
    const cJSON *kernels = cJSON_GetObjectItem(report, "kernels");
    if (cJSON_GetArraySize(kernels))
        printf("\nKernels                    registers  occupancy  waves at %d\n", WAVE_FACE_SIZE);
    cJSON_ArrayForEach (item, kernels) {
        printf("  %-24s %9.0f %9.0f%% %14.1f  %s\n", text_of(item, "name"),
               number_of(item, "registers"), 100 * number_of(item, "occupancy"),
               number_of(item, "waves"), text_of(item, "source"));
    }
}

int sb_command_info(int argc, char **argv)
{
    sb_engine_desc desc = {.options.path = SB_ANY_PATH, .all_paths = true, .check_cuda = true};
    bool json = false;
    const sb_cli cli = {
        .usage = "info [OPTIONS]",
        .about = "Lists the Vulkan devices, which paths work on the chosen one and why not, and\n"
                 "the CUDA kernels. It compiles the inline kernels, but does not run them.",
        .options = (sb_option[]){SB_OPTION_GPU(desc.options),
                                 SB_OPTION_VALIDATE(desc.options),
                                 {"json", .help = "print it as JSON", .flag = &json},
                                 {0}},
    };
    sb_operands operands;
    if (!sb_cli_parse(&cli, argc, argv, &operands))
        return operands.exit_status;

    sb_error error;
    sb_engine *engine = sb_engine_create(&desc, &error);
    if (!engine)
        return sb_say_error(&error);
    sb_engine_compile_inline(engine);
    cJSON *report = cJSON_CreateObject();
    add_devices(report, engine);
    add_paths(report, engine);
    const bool ok = sb_engine_destroy(engine, add_kernels(report, engine->cuda, &error), &error);
    if (ok && json) {
        sb_json_print(report);
        return SB_EXIT_DONE;
    }
    if (ok)
        print_report(report);
    cJSON_Delete(report);
    return ok ? SB_EXIT_DONE : sb_say_error(&error);
}
