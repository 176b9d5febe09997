add_executable(list_frames list_frames.c)
target_link_libraries(list_frames PRIVATE sb_video)
set_target_properties(list_frames PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
