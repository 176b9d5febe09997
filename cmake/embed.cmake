# sb_embed(TARGET SYMBOL FILE) links FILE into TARGET as `const sb_blob SYMBOL` (base/blob.h).
function(sb_embed target symbol file)
    cmake_path(ABSOLUTE_PATH file)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.S)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/blob.S.in ${source} @ONLY)
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
    target_sources(${target} PRIVATE ${source})
endfunction()
