sb_add_test(gpano SOURCES test_gpano.c LIBRARIES sb_image)
sb_add_test(image SOURCES test_image.c LIBRARIES sb_image)
sb_add_test(pattern SOURCES test_pattern.c LIBRARIES sb_image)

add_executable(mutate_pictures mutate_pictures.c)
target_link_libraries(mutate_pictures PRIVATE sb_image dep::cmocka)
set_target_properties(mutate_pictures PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
