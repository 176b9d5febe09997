# sb_add_shaders(TARGET NAME.STAGE...) links each file's SPIR-V into TARGET as
# `const sb_blob NAME_STAGE`.
function(sb_add_shaders target)
    foreach(source ${ARGN})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} symbol)
        set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
        add_custom_command(
            OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d VERBATIM
            COMMAND ${SKYBRIDGE_GLSLC} --target-env=vulkan1.2 -Werror
                    $<IF:$<BOOL:${SKYBRIDGE_SHADER_DEBUG}>,-g,-O>
                    -I ${PROJECT_SOURCE_DIR} -MD -MF ${output}.d -o ${output} ${source})
        sb_embed(${target} ${symbol} ${output})
    endforeach()
endfunction()
