// The uses of a real engine's frame, checked by their pixels; and mistakes within a pass.
#include <string.h>

#include "passes/transfer.h"
#include "tests/passes/rig.h"

extern const sb_blob mesh_vert, mesh_frag, grow_comp;

enum {
    SIZE = 4
};

static sb_engine *engine;
static sb_graph *graph;
static sb_error error;
static sb_resource *made[16];
static size_t made_count;

static sb_resource *create(sb_resource_desc desc)
{
    made[made_count] = sb_resource_create(graph, &desc, &error);
    assert_ok(made[made_count], &error);
    return made[made_count++];
}

static sb_resource *buffer_of(sb_blob bytes, VkBufferUsageFlags usage)
{
    sb_resource *buffer = create(
        (sb_resource_desc){"data", .usage = usage, .size_bytes = bytes.size, .host_visible = true});
    memcpy(sb_resource_mapped(buffer, 0), bytes.data, bytes.size);
    return buffer;
}

static int destroy_all(void **state)
{
    (void)state;
    while (made_count)
        sb_resource_destroy(made[--made_count]);
    return 0;
}

static void begin(void)
{
    assert_ok(sb_graph_begin_frame(graph, &error), &error);
}

// Ends the frame. Each texel is a digit, or a dot for 0.
static void expect_texels(sb_resource *image, float sign, const char *expected)
{
    float texels[SIZE * SIZE];
    char found[SIZE * SIZE + 1] = "";
    assert_ok(sb_submit_and_read(graph, image, 0, 1, texels, &error), &error);
    for (size_t i = 0; i < SB_COUNT(texels); i++)
        found[i] = ".123456789"[(unsigned)(sign * texels[i] + 0.5F) % 10];
    assert_string_equal(found, expected);
}

typedef struct draw {
    sb_topology topology;
    uint32_t count; // 0 for an indirect draw
} draw;

static sb_shader mesh_shader(sb_topology topology)
{
    return (sb_shader){
        .vertex = &mesh_vert,
        .fragment = &mesh_frag,
        .topology = topology,
        .attributes = {{VK_FORMAT_R32G32B32_SFLOAT, 0, 0, 16}, {VK_FORMAT_R32_SFLOAT, 0, 12, 16}}};
}

static void draw_mesh(sb_pass *pass, const void *data)
{
    const draw *d = data;
    const sb_shader shader = mesh_shader(d->topology);
    if (d->count)
        sb_pass_draw(pass, &shader, d->count, 1, (sb_blob){0});
    else
        sb_pass_indirect(pass, &shader, 4, (sb_blob){0});
}

static sb_resource *first, *second, *depth;

static int create_targets(void **state)
{
    (void)state;
    sb_resource_desc desc = {"target", VK_FORMAT_R32_SFLOAT, SIZE, SIZE,
                             .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    first = create(desc);
    second = create(desc);
    desc.format = VK_FORMAT_D32_SFLOAT;
    desc.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    depth = create(desc);
    return 0;
}

// The pass clears the colours if it clears the depth. `more` ends with a zeroed use.
static void add_draw(sb_access depth_access, bool reversed, draw d, const sb_use *more)
{
    const sb_access color =
        depth_access == SB_ACCESS_DEPTH_CLEAR ? SB_ACCESS_COLOR_CLEAR : SB_ACCESS_COLOR_BLEND;
    sb_pass_desc pass = {"mesh",
                         SB_VULKAN,
                         {{first, color},
                          {depth, depth_access, .reversed_depth = reversed},
                          {second, color, .clear = {{-9}}}},
                         draw_mesh,
                         SB_BLOB(d),
                         .keep = true};
    for (size_t i = 0; more[i].resource; i++)
        pass.uses[3 + i] = more[i];
    sb_graph_add_pass(graph, &pass);
}

static sb_use vertices_of(sb_blob bytes)
{
    return (sb_use){buffer_of(bytes, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT), SB_ACCESS_VERTEX};
}

// The left half at depth 0.25, the top half at 0.75, and all of it at 0.5.
static const float left[][4] = {{0, -3, 0.25F, 1}, {0, 3, 0.25F, 1}, {-9, 0, 0.25F, 1}};
static const float top[][4] = {{-3, 0, 0.75F, 2}, {3, 0, 0.75F, 2}, {0, -9, 0.75F, 2}};
static const float all[][4] = {{-1, -1, 0.5F, 3}, {3, -1, 0.5F, 3}, {-1, 3, 0.5F, 3}};

static void depth_decides_in_both_attachments(void **state)
{
    (void)state;
    const sb_use meshes[][2] = {
        {vertices_of(SB_BLOB(left))}, {vertices_of(SB_BLOB(top))}, {vertices_of(SB_BLOB(all))}};
    const draw triangle = {SB_TRIANGLES, 3};
    for (int reversed = 0; reversed < 2; reversed++) {
        begin();
        add_draw(SB_ACCESS_DEPTH_CLEAR, reversed, triangle, meshes[0]);
        add_draw(SB_ACCESS_DEPTH_UPDATE, reversed, triangle, meshes[1]);
        expect_texels(first, 1, reversed ? "2222222211..11.." : "1122112211..11..");
        begin();
        expect_texels(second, -1, reversed ? "2222222211991199" : "1122112211991199");
    }
    // A pass that only tests leaves the depth for the next to draw over it.
    begin();
    add_draw(SB_ACCESS_DEPTH_CLEAR, false, triangle, meshes[0]);
    add_draw(SB_ACCESS_DEPTH_READ, false, triangle, meshes[2]);
    add_draw(SB_ACCESS_DEPTH_READ, false, triangle, meshes[1]);
    expect_texels(first, 1, "1122112211331133");
}

static void points_and_lines_take_indices_and_counts_from_buffers(void **state)
{
    (void)state;
    const float corners[][4] = {
        {-0.75F, -0.75F, 0, 1}, {0.75F, 0.75F, 0, 2}, {-1.5F, 0.25F, 0, 5}, {1.5F, 0.25F, 0, 5}};
    const uint16_t short_indices[] = {2, 3};
    const uint32_t indices[] = {0, 1}, counts[] = {0, 1, 1, 1, 0, 0}; // one, from the second
    const sb_use vertices = vertices_of(SB_BLOB(corners));
    const sb_use line = {buffer_of(SB_BLOB(short_indices), VK_BUFFER_USAGE_INDEX_BUFFER_BIT),
                         SB_ACCESS_INDEX, .short_indices = true};
    const sb_use points = {buffer_of(SB_BLOB(indices), VK_BUFFER_USAGE_INDEX_BUFFER_BIT),
                           SB_ACCESS_INDEX};
    const sb_use indirect = {buffer_of(SB_BLOB(counts), VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT),
                             SB_ACCESS_INDIRECT};
    const struct {
        draw d;
        sb_use uses[4];
        const char *expected;
    } cases[] = {
        {{SB_POINTS, 2}, {vertices}, "1..............2"},
        {{SB_LINES, 2}, {vertices, line}, "........5555...."},
        {{SB_POINTS}, {vertices, indirect}, "...............2"},
        {{SB_POINTS}, {vertices, points, indirect}, "...............2"},
    };
    for (size_t i = 0; i < SB_COUNT(cases); i++) {
        begin();
        add_draw(SB_ACCESS_DEPTH_CLEAR, false, cases[i].d, cases[i].uses);
        expect_texels(first, 1, cases[i].expected);
    }
}

static void clear_image(sb_pass *pass, const void *data)
{
    (void)data;
    const sb_binding target = sb_pass_binding(pass, 0);
    vkCmdClearColorImage(sb_pass_commands(pass), target.image, target.layout,
                         &(VkClearColorValue){0}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
}

static void grow(sb_pass *pass, const void *code)
{
    sb_pass_indirect(pass, &(sb_shader){.compute = code}, 0, (sb_blob){0});
}

static sb_resource *start_volume(void)
{
    sb_resource *volume =
        create((sb_resource_desc){"volume", VK_FORMAT_R32_SFLOAT, 2, 2, .depth = 4, .copies = 2,
                                  .usage = VK_IMAGE_USAGE_STORAGE_BIT});
    begin();
    sb_graph_add_pass(graph, &(sb_pass_desc){"clear", .uses = {{volume, SB_ACCESS_COPY_WRITE}},
                                             .run = clear_image, .keep = true});
    assert_ok(sb_graph_submit(graph, &error), &error);
    return volume;
}

static void begin_growing(sb_resource *volume, sb_blob code)
{
    const VkDispatchIndirectCommand groups = {2, 2, 4};
    const sb_pass_desc pass = {
        "grow",
        SB_VULKAN,
        {{volume, SB_ACCESS_STORAGE_READ, .previous = true},
         {volume, SB_ACCESS_STORAGE_WRITE},
         {buffer_of(SB_BLOB(groups), VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT), SB_ACCESS_INDIRECT}},
        grow,
        SB_BLOB(code)};
    begin();
    sb_graph_add_pass(graph, &pass);
}

static void a_volume_grows_from_its_previous_copy(void **state)
{
    (void)state;
    sb_resource *volume = start_volume();
    begin_growing(volume, grow_comp); // nothing keeps it, but the next frame reads it
    assert_ok(sb_graph_submit(graph, &error), &error);
    begin(); // a frame that has no part in it
    assert_ok(sb_graph_submit(graph, &error), &error);
    begin_growing(volume, grow_comp);
    expect_texels(volume, 1, "2222444466668888");
}

static void a_shader_may_change_where_it_lies(void **state)
{
    (void)state;
    static uint32_t words[1024];
    assert_true(grow_comp.size <= sizeof words);
    memcpy(words, grow_comp.data, grow_comp.size);
    sb_resource *volume = start_volume();
    begin_growing(volume, (sb_blob){words, grow_comp.size});
    expect_texels(volume, 1, "1111222233334444");

    const uint32_t add_floats = 5 << 16 | 129, multiply_floats = 5 << 16 | 133; // SPIR-V's opcodes
    for (size_t i = 0; i < SB_COUNT(words); i++)
        words[i] = words[i] == add_floats ? multiply_floats : words[i];
    begin_growing(volume, (sb_blob){words, grow_comp.size});
    expect_texels(volume, 1, "1111444499996666");
}

static void note_image(sb_pass *pass, const void *image)
{
    **(VkImage *const *)image = sb_pass_binding(pass, 0).image;
}

// One resource lends its image to another, as an engine would lend one of its own.
static void an_imported_image_enters_and_leaves_as_it_is_told(void **state)
{
    (void)state;
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    const sb_use mesh[2] = {vertices_of(SB_BLOB(left))}, more[2] = {vertices_of(SB_BLOB(top))};
    sb_resource_desc desc = *sb_resource_describe(first);
    VkImage *image = &desc.image;
    begin();
    add_draw(SB_ACCESS_DEPTH_CLEAR, false, (draw){SB_TRIANGLES, 3}, mesh);
    sb_graph_add_pass(graph, &(sb_pass_desc){"lend",
                                             SB_VULKAN,
                                             {{first, SB_ACCESS_COPY_READ}},
                                             note_image,
                                             SB_BLOB(image),
                                             .keep = true});
    sb_graph_import(graph, first, &(sb_import_desc){.leaving_layout = general});
    assert_ok(sb_graph_submit(graph, &error), &error);

    sb_resource *owner = first;
    first = create(desc);
    begin();
    sb_graph_import(graph, first, &(sb_import_desc){general, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL});
    add_draw(SB_ACCESS_DEPTH_UPDATE, false, (draw){SB_TRIANGLES, 3}, more);
    assert_ok(sb_graph_submit(graph, &error), &error);

    begin();
    sb_graph_import(graph, owner, &(sb_import_desc){VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL});
    expect_texels(owner, 1, "1122112211..11..");
}

static const char *const mistakes[] = {
    "a pass with an attachment cannot dispatch",
    "a pass with an attachment cannot launch a kernel",
    "a draw needs a vertex shader, and no compute shader",
    "an attribute is of a vertex use that the pass lacks",
    "it has no indirect use to take counts from",
    "it has no use 2 to bind",
    "a shader is not SPIR-V, aligned to 4 bytes",
    "parameters may take at most 128 bytes",
    "a grid needs all three dimensions, as in {n, 1, 1}",
    "the index use holds fewer indices than are drawn",
    "its own reason",
};

static void make_mistake(sb_pass *pass, const void *which)
{
    const VkExtent3D one = {1, 1, 1};
    const sb_blob none = {0}, text = SB_BLOB("#version 450, and so on"), large = {mistakes, 132};
    const sb_shader mesh = mesh_shader(SB_POINTS), compute = {&grow_comp}, source = {NULL, &text};
    switch (*(const size_t *)which) { // clang-format off
    case 0: sb_pass_dispatch(pass, &compute, one, none); break;
    case 1: sb_pass_launch(pass, &(sb_kernel){.threads = one}, one, none); break;
    case 2: sb_pass_draw(pass, &compute, 1, 1, none); break;
    case 3: sb_pass_draw(pass, &mesh, 1, 1, none); break;
    case 4: sb_pass_indirect(pass, &mesh, 0, none); break;
    case 5: sb_pass_binding(pass, 2); break;
    case 6: sb_pass_draw(pass, &source, 1, 1, none); break;
    case 7: sb_pass_draw(pass, &mesh, 1, 1, large); break;
    case 8: sb_pass_dispatch(pass, &compute, (VkExtent3D){4, 4}, none); break;
    case 9: sb_pass_draw(pass, &mesh, 4, 1, none); break;
    default: sb_pass_fail(pass, SB_ERROR_BAD_DATA, "its own %s", "reason");
    } // clang-format on
}

static void a_pass_fails_and_the_graph_goes_on(void **state)
{
    (void)state;
    const sb_use mesh[2] = {vertices_of(SB_BLOB(left))};
    const uint32_t three[] = {0, 1, 2};
    const sb_use indices = {buffer_of(SB_BLOB(three), VK_BUFFER_USAGE_INDEX_BUFFER_BIT),
                            SB_ACCESS_INDEX};
    for (size_t i = 0; i < SB_COUNT(mistakes); i++) {
        begin();
        const uint64_t frame = sb_graph_frame(graph);
        sb_graph_add_pass(graph, &(sb_pass_desc){"bad",
                                                 SB_VULKAN,
                                                 {{first, SB_ACCESS_COLOR_CLEAR}, indices},
                                                 make_mistake,
                                                 SB_BLOB(i),
                                                 .keep = true});
        add_draw(SB_ACCESS_DEPTH_CLEAR, false, (draw){SB_TRIANGLES, 3}, mesh);
        assert_false(sb_graph_submit(graph, &error));
        assert_memory_equal(error.message, "in the pass 'bad': ", 19);
        assert_string_equal(error.message + 19, mistakes[i]);
        assert_int_equal(sb_graph_frame(graph), frame);

        begin();
        add_draw(SB_ACCESS_DEPTH_CLEAR, false, (draw){SB_TRIANGLES, 3}, mesh);
        expect_texels(first, 1, "11..11..11..11..");
    }
}

#define WITH_TARGETS(test) cmocka_unit_test_setup_teardown(test, create_targets, destroy_all)

int main(void)
{
    sb_path path;
    engine = rig_start("glsl", true, &path);
    graph = engine->graph;
    const struct CMUnitTest tests[] = {
        WITH_TARGETS(depth_decides_in_both_attachments),
        WITH_TARGETS(points_and_lines_take_indices_and_counts_from_buffers),
        WITH_TARGETS(a_volume_grows_from_its_previous_copy),
        WITH_TARGETS(a_shader_may_change_where_it_lies),
        WITH_TARGETS(an_imported_image_enters_and_leaves_as_it_is_told),
        WITH_TARGETS(a_pass_fails_and_the_graph_goes_on),
    };
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
