// A clean run under the validation layer means something only if the layer would have objected.
// Here one barrier is removed on purpose: `within` a submission, or `across` two.
#include <string.h>

#include "bridge/bridge.h"
#include "tests/graph/scene.h"
#include "tests/passes/rig.h"

static sb_engine *engine;
static PFN_vkCmdPipelineBarrier2 real_barrier;
static VkAccessFlags2 removed_access;
static unsigned hazard_count;

// Leaves out the barriers that protect `removed_access`, but not their layout changes, whose loss
// even a layer with no synchronisation checks would notice.
static VKAPI_ATTR void VKAPI_CALL weaken_barriers(VkCommandBuffer commands,
                                                  const VkDependencyInfo *dependency)
{
    VkImageMemoryBarrier2 images[SB_MAX_USES];
    VkDependencyInfo weakened = *dependency;
    weakened.pImageMemoryBarriers = images;
    for (uint32_t i = 0; i < dependency->imageMemoryBarrierCount; i++) {
        images[i] = dependency->pImageMemoryBarriers[i];
        if (images[i].dstAccessMask == removed_access)
            images[i].srcStageMask = images[i].srcAccessMask = 0;
    }
    real_barrier(commands, &weakened);
}

static void count_hazard(const char *message)
{
    if ((strstr(message, "hazard") || strstr(message, "HAZARD")) && hazard_count++ == 0)
        print_message("the layer said: %.200s\n", message);
}

static void the_layer_catches_the_missing_barrier(void **state)
{
    (void)state;
    scene s;
    sb_error error;
    bool ok = scene_init(&s, engine->graph, &(scene_desc){512, {16, SB_PIXEL_RGBA8}}, &error) &&
              scene_draw(&s, SB_PATH_GLSL, 8, &error) && scene_finish(&s, &error);
    const unsigned errors_before = engine->instance.validation_error_count;

    engine->instance.on_validation = count_hazard;
    sb_vk *vk = &engine->bridge->vk;
    real_barrier = vk->vkCmdPipelineBarrier2;
    vk->vkCmdPipelineBarrier2 = weaken_barriers;
    // Nothing may wait between the two frames, or the layer would rightly count that as order.
    for (int i = 0; ok && i < 2; i++) {
        ok = sb_graph_begin_frame(engine->graph, &error);
        scene_declare(&s, SB_PATH_GLSL);
        ok = ok && sb_graph_submit(engine->graph, &error);
    }
    vk->vkCmdPipelineBarrier2 = real_barrier;
    scene_destroy(&s);

    assert_ok(ok, &error);
    assert_int_equal(errors_before, 0);
    assert_true(hazard_count > 0);
    engine->instance.validation_error_count -= hazard_count;
}

static uint32_t layer_version(void)
{
    VkLayerProperties layers[64];
    uint32_t count = SB_COUNT(layers);
    vkEnumerateInstanceLayerProperties(&count, layers);
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(layers[i].layerName, "VK_LAYER_KHRONOS_validation") == 0)
            return layers[i].specVersion;
    return 0;
}

int main(int argc, char **argv)
{
    // The skybox reads the cube in the frame that filled it. The next frame's fill overwrites it.
    const bool across = argc > 1 && strcmp(argv[1], "across") == 0;
    removed_access =
        across ? VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT : VK_ACCESS_2_SHADER_SAMPLED_READ_BIT;
    sb_path path;
    engine = rig_start("glsl", true, &path);
    if (across && layer_version() < VK_MAKE_API_VERSION(0, 1, 4, 0)) {
        puts("skipped: this validation layer is too old to find hazards across submissions");
        return rig_stop(engine, 0) ? EXIT_FAILURE : TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_layer_catches_the_missing_barrier)};
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
