sb_add_test(keys SOURCES test_keys.c LIBRARIES sb_viewer)
sb_add_test(stats SOURCES test_stats.c LIBRARIES sb_viewer)
sb_add_test(view_passes SOURCES test_view_passes.c LIBRARIES test_rig LABELS gpu)

add_executable(skybridge_refused refuse_swapchains.c ${PROJECT_SOURCE_DIR}/app/main.c)
get_target_property(libraries skybridge LINK_LIBRARIES)
target_link_libraries(skybridge_refused PRIVATE ${libraries})
target_link_options(skybridge_refused PRIVATE LINKER:--wrap=volkLoadInstance)
set_target_properties(skybridge_refused PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
