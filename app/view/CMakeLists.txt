add_library(sb_viewer STATIC
    actions.c
    camera.c
    command.c
    keys.c
    loader.c
    stage.c
    viewer.c)
target_link_libraries(sb_viewer PUBLIC sb_app PRIVATE dep::cglm)
