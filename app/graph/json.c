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
static cJSON *append_subject(cJSON *array, const sb_plan_item *item)
{
    cJSON *object = append_object(array);
    cJSON_AddStringToObject(object, "resource", item->name);
    if (!item->all_mips) {
        cJSON_AddNumberToObject(object, "first_mip", item->first_mip);
        cJSON_AddNumberToObject(object, "mip_count", item->mip_count);
    }
    return object;
}

static void append_barrier(cJSON *array, const char *kind, const sb_plan_item *item)
{
    cJSON *object = append_subject(array, item);
    cJSON_AddStringToObject(object, "kind", kind);
    add_scope(object, "before", item->before, item->is_buffer);
    add_scope(object, "after", item->after, item->is_buffer);
}

static void append_use(cJSON *uses, const sb_plan_item *item)
{
    cJSON *object = append_subject(uses, item);
    cJSON_AddStringToObject(object, "access", item->access);
    cJSON_AddBoolToObject(object, "reads", item->reads);
    cJSON_AddBoolToObject(object, "writes", item->writes);
}

// Where the next items go.
typedef struct writer {
    cJSON *batches, *culled;
    cJSON *batch, *uses;
    cJSON *barriers; // until it is known what they precede: a pass, or the batch's signal
} writer;

static cJSON *append_pass(writer *w, cJSON *passes, const sb_plan_item *item)
{
    cJSON *object = append_object(passes);
    cJSON_AddStringToObject(object, "name", item->name);
    w->uses = cJSON_AddArrayToObject(object, "uses");
    return object;
}

static void place_barriers(writer *w, cJSON *object, const char *key)
{
    cJSON_AddItemToObject(object, key, w->barriers);
    w->barriers = cJSON_CreateArray();
}

static void write_item(void *user, const sb_plan_item *item)
{
    writer *w = user;
    switch (item->kind) {
    case SB_PLAN_BATCH:
        w->batch = append_object(w->batches);
        cJSON_AddStringToObject(w->batch, "executor",
                                item->executor == SB_CUDA ? "cuda" : "vulkan");
        cJSON_AddNumberToObject(w->batch, "wait", (double)item->value);
        cJSON_AddArrayToObject(w->batch, "opening");
        cJSON_AddArrayToObject(w->batch, "passes");
        break;
    case SB_PLAN_ACQUIRE:
        append_barrier(cJSON_GetObjectItem(w->batch, "opening"), "acquire", item);
        break;
    case SB_PLAN_RELEASE:
    case SB_PLAN_BARRIER:
        append_barrier(w->barriers, item->kind == SB_PLAN_RELEASE ? "release" : "barrier", item);
        break;
    case SB_PLAN_PASS:
        place_barriers(w, append_pass(w, cJSON_GetObjectItem(w->batch, "passes"), item),
                       "barriers");
        break;
    case SB_PLAN_CULLED:
        append_pass(w, w->culled, item);
        break;
    case SB_PLAN_USE:
        append_use(w->uses, item);
        break;
    case SB_PLAN_SIGNAL:
        place_barriers(w, w->batch, "closing");
        cJSON_AddNumberToObject(w->batch, "signal", (double)item->value);
        break;
    }
}

void sb_describe_frame(cJSON *report, const sb_graph *graph)
{
    writer w = {.batches = cJSON_AddArrayToObject(report, "batches")};
    w.culled = cJSON_AddArrayToObject(report, "culled");
    w.barriers = cJSON_CreateArray();
    sb_graph_explain(graph, write_item, &w);
    cJSON_Delete(w.barriers);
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
