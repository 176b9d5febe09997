// What the cube's fill does not use: kernels that write other mips than 0, and shared buffers.
#include "passes/transfer.h"
#include "tests/passes/rig.h"

extern const sb_cuda_code sharing_cu;

static sb_graph *graph;
static sb_executor executor;

typedef struct level {
    uint32_t size, texel_bytes, is_cube, first_word;
} level;

static void clear_to_zero(sb_pass *pass, const void *data)
{
    (void)data;
    const sb_binding target = sb_pass_binding(pass, 0);
    const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, target.use->mip_count, 0,
                                         VK_REMAINING_ARRAY_LAYERS};
    vkCmdClearColorImage(sb_pass_commands(pass), target.image, target.layout,
                         &(VkClearColorValue){0}, 1, &all);
}

static void number_words(sb_pass *pass, const void *data)
{
    const level *l = data;
    const sb_kernel kernel = {&sharing_cu, "number_words", {16, 16, 1}};
    VkExtent3D blocks = sb_groups_for(l->size, l->size, kernel.threads);
    blocks.depth = l->is_cube ? 6 : 1;
    sb_pass_launch(pass, &kernel, blocks, SB_BLOB(*l));
}

static uint32_t words_before(const sb_resource *image, uint32_t mip)
{
    return (uint32_t)(sb_transfer_bytes(image, 0, mip) / 4);
}

// Vulkan clears every mip, a kernel numbers every other one, and Vulkan reads them all.
static uint32_t count_wrong_words(sb_resource *image, uint32_t first_mip)
{
    sb_error error;
    const sb_resource_desc *desc = sb_resource_describe(image);
    assert_ok(sb_graph_begin_frame(graph, &error), &error);
    sb_graph_add_pass(graph, &(sb_pass_desc){"clear",
                                             SB_VULKAN,
                                             {{image, SB_ACCESS_COPY_WRITE, 0, desc->mip_count}},
                                             clear_to_zero});
    for (uint32_t mip = first_mip; mip < desc->mip_count; mip += 2) {
        const level l = {desc->width >> mip, desc->format == VK_FORMAT_R8G8B8A8_UNORM ? 4 : 8,
                         desc->cube, words_before(image, mip)};
        sb_graph_add_pass(graph, &(sb_pass_desc){"number",
                                                 executor,
                                                 {{image, SB_ACCESS_STORAGE_WRITE, mip}},
                                                 number_words,
                                                 SB_BLOB(l)});
    }
    uint32_t *words = sb_allocate(words_before(image, desc->mip_count), 4, &error);
    assert_ok(words && sb_submit_and_read(graph, image, 0, desc->mip_count, words, &error), &error);

    uint32_t wrong = 0;
    for (uint32_t mip = 0; mip < desc->mip_count; mip++) {
        const uint32_t end = words_before(image, mip + 1), wrong_before = wrong;
        for (uint32_t i = words_before(image, mip); i < end; i++)
            wrong += words[i] != (mip % 2 == first_mip ? i : 0);
        if (wrong > wrong_before)
            print_message("  mip %u: %u words wrong\n", mip, wrong - wrong_before);
    }
    free(words);
    return wrong;
}

static void a_kernel_writes_any_mip_and_no_other(void **state)
{
    (void)state;
    // Whole chains, and shorter ones, whose layers CUDA would place differently from Vulkan.
    const struct {
        uint32_t size, mip_count;
    } sizes[] = {{24, 5}, {100, 7}, {512, 10}, {1000, 10}, {100, 3}, {512, 2}};
    uint32_t wrong_in_all = 0;
    for (size_t k = 0; k < 4 * SB_COUNT(sizes); k++) {
        sb_resource_desc desc = {
            .name = "mips",
            .format = k % 2 ? VK_FORMAT_R16G16B16A16_SFLOAT : VK_FORMAT_R8G8B8A8_UNORM,
            .width = sizes[k / 4].size,
            .height = sizes[k / 4].size,
            .mip_count = sizes[k / 4].mip_count,
            .cube = k / 2 % 2,
            .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
            .shared = true,
        };
        sb_error error;
        sb_resource *image = sb_resource_create(graph, &desc, &error);
        assert_ok(image, &error);
        const uint32_t wrong = count_wrong_words(image, 1) + count_wrong_words(image, 0);
        sb_resource_destroy(image);
        print_message("%s of %u, %s, %u mips: %u words wrong\n", desc.cube ? "cube" : "square",
                      desc.width, k % 2 ? "RGBA16F" : "RGBA8", desc.mip_count, wrong);
        wrong_in_all += wrong;
    }
    assert_int_equal(wrong_in_all, 0);
}

static const uint32_t value_count = 100003;

static void fill_buffer(sb_pass *pass, const void *value)
{
    vkCmdFillBuffer(sb_pass_commands(pass), sb_pass_binding(pass, 0).buffer, 0, VK_WHOLE_SIZE,
                    *(const uint32_t *)value);
}

static void scramble(sb_pass *pass, const void *data)
{
    (void)data;
    const sb_kernel kernel = {&sharing_cu, "scramble", {256, 1, 1}};
    sb_pass_launch(pass, &kernel, sb_groups_for(value_count, 1, kernel.threads),
                   SB_BLOB(value_count));
}

static void copy_buffer(sb_pass *pass, const void *data)
{
    (void)data;
    vkCmdCopyBuffer(sb_pass_commands(pass), sb_pass_binding(pass, 0).buffer,
                    sb_pass_binding(pass, 1).buffer, 1,
                    &(VkBufferCopy){.size = value_count * sizeof(uint32_t)});
}

static void declare_round_trip(sb_resource *shared, sb_resource *staging, uint32_t frame)
{
    const sb_pass_desc passes[] = {
        {"fill", SB_VULKAN, {{shared, SB_ACCESS_COPY_WRITE}}, fill_buffer, SB_BLOB(frame)},
        {"scramble", executor, {{shared, SB_ACCESS_STORAGE_READ_WRITE}}, scramble},
        {"copy",
         SB_VULKAN,
         {{shared, SB_ACCESS_COPY_READ}, {staging, SB_ACCESS_COPY_WRITE}},
         copy_buffer},
    };
    for (size_t i = 0; i < SB_COUNT(passes); i++)
        sb_graph_add_pass(graph, &passes[i]);
    sb_graph_keep_for_host(graph, staging);
}

static void a_buffer_goes_to_a_kernel_and_back_in_every_frame(void **state)
{
    (void)state;
    sb_graph_set_frames_in_flight(graph, SB_FRAME_SLOTS);
    for (uint32_t copies = 1; copies <= 2; copies++) {
        sb_error error;
        const sb_resource_desc desc = {"values", .size_bytes = value_count * sizeof(uint32_t),
                                       .shared = true, .copies = copies};
        sb_resource *shared = sb_resource_create(graph, &desc, &error);
        sb_resource *staging =
            sb_staging_create(graph, "results", desc.size_bytes, SB_FRAME_SLOTS, &error);
        assert_ok(shared && staging, &error);
        uint32_t wrong = 0;
        for (uint32_t n = 0; n < 200 + SB_FRAME_SLOTS; n++) {
            assert_ok(sb_graph_begin_frame(graph, &error), &error);
            const uint32_t frame = (uint32_t)sb_graph_frame(graph);
            const uint32_t *values = sb_resource_mapped(staging, frame);
            for (uint32_t i = 0; n >= SB_FRAME_SLOTS && i < value_count; i++)
                wrong += values[i] != (frame - SB_FRAME_SLOTS) * 3 + i;
            declare_round_trip(shared, staging, frame);
            assert_ok(sb_graph_submit(graph, &error), &error);
        }
        sb_resource_destroy(staging);
        sb_resource_destroy(shared);
        print_message("%u copies: %u values wrong in 200 frames\n", copies, wrong);
        assert_int_equal(wrong, 0);
    }
}

int main(int argc, char **argv)
{
    (void)argc;
    sb_path path;
    sb_engine *engine = rig_start(argv[1], true, &path);
    graph = engine->graph;
    executor = path == SB_PATH_CUDA ? SB_CUDA : SB_VULKAN;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_goes_to_a_kernel_and_back_in_every_frame),
        cmocka_unit_test(a_kernel_writes_any_mip_and_no_other),
    };
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
