# Everything but main is a library, so that tests can reach it.
add_library(sb_app STATIC
    cli.c
    console.c)
target_compile_definitions(sb_app PRIVATE SB_VERSION="${PROJECT_VERSION}")
target_link_libraries(sb_app PUBLIC sb_base dep::cjson)

add_executable(skybridge main.c)
target_link_libraries(skybridge PRIVATE sb_app)
set_target_properties(skybridge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
