sb_add_test(keys SOURCES test_keys.c LIBRARIES sb_viewer)
sb_add_test(stats SOURCES test_stats.c LIBRARIES sb_viewer)
sb_add_test(view_passes SOURCES test_view_passes.c LIBRARIES test_rig LABELS gpu)

sb_add_altered_program(refused refuse_swapchains.c)
target_link_options(skybridge_refused PRIVATE LINKER:--wrap=volkLoadInstance)
