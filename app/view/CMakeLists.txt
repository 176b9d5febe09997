add_library(sb_viewer STATIC
    actions.c
    camera.c
    command.c
    keys.c
    loader.c
    presenter.c
    relay.c
    report.c
    sky.c
    stage.c
    stats.c
    viewer.c
    window.c)
target_link_libraries(sb_viewer PUBLIC sb_app PRIVATE dep::cglm dep::glfw)
target_compile_definitions(sb_viewer PRIVATE GLFW_INCLUDE_NONE)
