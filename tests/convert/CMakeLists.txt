add_executable(skybridge_no_import no_import.c ${PROJECT_SOURCE_DIR}/app/main.c)
get_target_property(libraries skybridge LINK_LIBRARIES)
target_link_libraries(skybridge_no_import PRIVATE ${libraries})
target_link_options(skybridge_no_import PRIVATE LINKER:--wrap=volkLoadInstance)
set_target_properties(skybridge_no_import PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
