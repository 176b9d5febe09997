// A compiled frame as JSON, with Vulkan's names for stages, accesses and layouts, less prefixes.
#include <stdio.h>
#include <string.h>

#include "app/graph/report.h"

typedef struct named_bit {
    VkFlags64 bit;
    const char *name;
} named_bit;

// clang-format off
#define STAGE(name) {VK_PIPELINE_STAGE_2_##name##_BIT, #name}
#define ACCESS(name) {VK_ACCESS_2_##name##_BIT, #name}
#define LAYOUT(name, suffix) case VK_IMAGE_LAYOUT_##name##suffix: return #name
// clang-format on

static cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_bits(cJSON *object, const char *key, VkFlags64 bits, const named_bit *names)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (; names->name; names++)
        if (bits & names->bit)
            cJSON_AddItemToArray(array, cJSON_CreateString(names->name));
}

static const char *layout_name(VkImageLayout layout)
{
    switch (layout) {
        LAYOUT(GENERAL, );
        LAYOUT(COLOR_ATTACHMENT, _OPTIMAL);
        LAYOUT(SHADER_READ_ONLY, _OPTIMAL);
        LAYOUT(TRANSFER_SRC, _OPTIMAL);
        LAYOUT(TRANSFER_DST, _OPTIMAL);
        LAYOUT(PRESENT_SRC, _KHR);
    default:
        return "UNDEFINED";
    }
}

static void add_scope(cJSON *barrier, const char *key, sb_scope scope, bool is_buffer)
{
    const named_bit stages[] = {
        STAGE(VERTEX_SHADER),
        STAGE(FRAGMENT_SHADER),
        STAGE(COLOR_ATTACHMENT_OUTPUT),
        STAGE(COMPUTE_SHADER),
        STAGE(ALL_TRANSFER),
        STAGE(HOST),
        STAGE(ALL_COMMANDS),
        {0},
    };
    const named_bit accesses[] = {
        ACCESS(SHADER_SAMPLED_READ),
        ACCESS(SHADER_STORAGE_READ),
        ACCESS(SHADER_STORAGE_WRITE),
        ACCESS(COLOR_ATTACHMENT_READ),
        ACCESS(COLOR_ATTACHMENT_WRITE),
        ACCESS(TRANSFER_READ),
        ACCESS(TRANSFER_WRITE),
        ACCESS(HOST_READ),
        ACCESS(MEMORY_READ),
        ACCESS(MEMORY_WRITE),
        {0},
    };
    cJSON *object = cJSON_AddObjectToObject(barrier, key);
    add_bits(object, "stages", scope.stages, stages);
    add_bits(object, "access", scope.access, accesses);
    if (!is_buffer)
        cJSON_AddStringToObject(object, "layout", layout_name(scope.layout));
}

// Mips are named only where they are not all of the resource.
static cJSON *append_subject(cJSON *array, const sb_frame *frame, uint32_t index, sb_span mips)
{
    cJSON *item = append_object(array);
    cJSON_AddStringToObject(item, "resource", frame->resources[index].name);
    if (mips.count < frame->resources[index].mip_count) {
        cJSON_AddNumberToObject(item, "first_mip", mips.first);
        cJSON_AddNumberToObject(item, "mip_count", mips.count);
    }
    return item;
}

static void add_barriers(cJSON *object, const char *key, const sb_graph *graph, sb_span span)
{
    static const char *const kinds[] = {[SB_TRANSFER_NONE] = "barrier",
                                        [SB_TRANSFER_RELEASE] = "release",
                                        [SB_TRANSFER_ACQUIRE] = "acquire"};
    const sb_frame *frame = sb_graph_declaration(graph);
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (uint32_t i = span.first; i < sb_span_end(span); i++) {
        const sb_barrier *b = &sb_graph_plan(graph)->barriers[i];
        cJSON *item =
            append_subject(array, frame, b->resource, (sb_span){b->first_mip, b->mip_count});
        cJSON_AddStringToObject(item, "kind", kinds[b->transfer]);
        add_scope(item, "before", b->before, frame->resources[b->resource].is_buffer);
        add_scope(item, "after", b->after, frame->resources[b->resource].is_buffer);
    }
}

static cJSON *append_pass(cJSON *passes, const sb_frame *frame, uint32_t index)
{
    const sb_frame_pass *pass = &frame->passes[index];
    cJSON *object = append_object(passes);
    cJSON_AddStringToObject(object, "name", pass->name);
    cJSON *uses = cJSON_AddArrayToObject(object, "uses");
    for (const sb_frame_use *use = pass->uses; use < pass->uses + pass->use_count; use++) {
        const sb_access_info *access = sb_access_describe(use->access);
        cJSON *item =
            append_subject(uses, frame, use->resource, (sb_span){use->first_mip, use->mip_count});
        cJSON_AddStringToObject(item, "access", access->name);
        cJSON_AddBoolToObject(item, "reads", access->reads);
        cJSON_AddBoolToObject(item, "writes", access->writes);
    }
    return object;
}

static void append_batch(cJSON *batches, const sb_graph *graph, const sb_batch *batch)
{
    const sb_frame *frame = sb_graph_declaration(graph);
    cJSON *object = append_object(batches);
    cJSON_AddStringToObject(object, "executor", batch->executor == SB_CUDA ? "cuda" : "vulkan");
    cJSON_AddNumberToObject(object, "wait", (double)batch->wait_value);
    add_barriers(object, "opening", graph, batch->opening);
    cJSON *passes = cJSON_AddArrayToObject(object, "passes");
    for (uint32_t i = batch->steps.first; i < sb_span_end(batch->steps); i++) {
        const sb_step *step = &sb_graph_plan(graph)->steps[i];
        add_barriers(append_pass(passes, frame, step->pass), "barriers", graph, step->barriers);
    }
    add_barriers(object, "closing", graph, batch->closing);
    cJSON_AddNumberToObject(object, "signal", (double)batch->signal_value);
}

void sb_describe_frame(cJSON *report, const sb_graph *graph)
{
    const sb_frame *frame = sb_graph_declaration(graph);
    const sb_plan *plan = sb_graph_plan(graph);
    cJSON *batches = cJSON_AddArrayToObject(report, "batches");
    for (uint32_t i = 0; i < plan->batch_count; i++)
        append_batch(batches, graph, &plan->batches[i]);

    cJSON *culled = cJSON_AddArrayToObject(report, "culled");
    for (uint32_t pass = 0, step = 0; pass < frame->pass_count; pass++) {
        if (step < plan->step_count && plan->steps[step].pass == pass)
            step++;
        else
            append_pass(culled, frame, pass);
    }
}

sb_subject sb_subject_of(const cJSON *item)
{
    const char *name = sb_json_text_at(item, "resource");
    const int first = sb_json_int_at(item, "first_mip"), count = sb_json_int_at(item, "mip_count");
    sb_subject subject;
    if (count > 1)
        snprintf(subject.text, sizeof subject.text, "%s mips %d-%d", name, first,
                 first + count - 1);
    else if (count == 1)
        snprintf(subject.text, sizeof subject.text, "%s mip %d", name, first);
    else
        snprintf(subject.text, sizeof subject.text, "%s", name);
    return subject;
}

const char *sb_api_of(const cJSON *batch, bool other)
{
    return (strcmp(sb_json_text_at(batch, "executor"), "cuda") == 0) != other ? "CUDA" : "Vulkan";
}
