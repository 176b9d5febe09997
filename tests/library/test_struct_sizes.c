// Programs are compiled against these sizes, so changing one needs a new soname. A new field comes
// out of `reserved`.
#include <skybridge/skybridge.h>

#include "tests/test.h"

static void each_public_struct_has_its_published_size(void **state)
{
    (void)state;
    if (sizeof(void *) != 8)
        skip();
    assert_int_equal(sizeof(sb_error), 1028);
    assert_int_equal(sizeof(sb_blob), 24);
    assert_int_equal(sizeof(sb_bridge_desc), 128);
    assert_int_equal(sizeof(sb_needs), 488);
    assert_int_equal(sizeof(sb_wrap_desc), 96);
    assert_int_equal(sizeof(sb_cuda_view_desc), 24);
    assert_int_equal(sizeof(sb_cuda_view), 48);
    assert_int_equal(sizeof(sb_handoff), 32);
    assert_int_equal(sizeof(sb_sync_point), 16);
    assert_int_equal(sizeof(sb_graph_desc), 120);
    assert_int_equal(sizeof(sb_import_desc), 80);
    assert_int_equal(sizeof(sb_timed_pass), 64);
    assert_int_equal(sizeof(sb_frame_timing), 40);
    assert_int_equal(sizeof(sb_trace_event), 32);
    assert_int_equal(sizeof(sb_scope), 24);
    assert_int_equal(sizeof(sb_plan_item), 104);
    assert_int_equal(sizeof(sb_use), 64);
    assert_int_equal(sizeof(sb_pass_desc), 1112);
    assert_int_equal(sizeof(sb_vertex_attribute), 16);
    assert_int_equal(sizeof(sb_shader), 224);
    assert_int_equal(sizeof(sb_cuda_code), 16);
    assert_int_equal(sizeof(sb_kernel), 48);
    assert_int_equal(sizeof(sb_binding), 56);
    assert_int_equal(sizeof(sb_resource_desc), 128);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_public_struct_has_its_published_size)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
