# Functions that build shaders and kernels into a target, which must link the library:
#
#   sb_add_shaders(TARGET NAME.STAGE...)   each file's SPIR-V, as `const sb_blob NAME_STAGE`
#   sb_add_kernels(TARGET NAME.cu...)      machine code and PTX, as `const sb_cuda_code NAME_cu`
#   sb_embed(TARGET SYMBOL FILE)           any file, as `const sb_blob SYMBOL`
#
# Call them in the folder that defines the target. The symbols have C linkage. Sources may include
# files from the project's folder and from the target's include directories.
# SKYBRIDGE_GLSLC_OPTIONS and SKYBRIDGE_NVCC_OPTIONS go to the compilers. Without nvcc, or with
# SKYBRIDGE_CUDA off, the kernels' code is empty, so that a project still builds.

# Each target has a folder of its own, so that several can embed one file.
function(sb_generated_stem variable target name)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded)
    set(${variable} ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded/${name} PARENT_SCOPE)
endfunction()

# An -I for each of the target's include directories, in a command with COMMAND_EXPAND_LISTS.
function(sb_include_options variable target)
    set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(${variable} "$<$<BOOL:${folders}>:-I$<JOIN:${folders},$<SEMICOLON>-I>>" PARENT_SCOPE)
endfunction()

# A generated source is C, unless the project has only C++.
function(sb_generated_source variable target name)
    sb_generated_stem(stem ${target} ${name})
    if(CMAKE_C_COMPILER_LOADED)
        set(${variable} ${stem}.c PARENT_SCOPE)
    else()
        set(${variable} ${stem}.cpp PARENT_SCOPE)
    endif()
endfunction()

function(sb_embed target symbol file)
    cmake_path(ABSOLUTE_PATH file)
    sb_generated_source(source ${target} ${symbol}_blob)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_blob.cmake)
    add_custom_command(
        OUTPUT ${source} DEPENDS ${file} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -Dsymbol=${symbol} -Dfile=${file} -Dsource=${source}
                -Das_array=${MSVC} -Dwindows=${WIN32} -P ${script})
    target_sources(${target} PRIVATE ${source})
endfunction()

function(sb_add_shaders target)
    find_program(SKYBRIDGE_GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
    sb_include_options(includes ${target})
    foreach(source ${ARGN})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} symbol)
        sb_generated_stem(output ${target} ${name}.spv)
        add_custom_command(
            OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d VERBATIM COMMAND_EXPAND_LISTS
            COMMAND ${SKYBRIDGE_GLSLC} --target-env=vulkan1.2 ${SKYBRIDGE_GLSLC_OPTIONS}
                    -I ${PROJECT_SOURCE_DIR} ${includes} -MD -MF ${output}.d -o ${output} ${source})
        sb_embed(${target} ${symbol} ${output})
    endforeach()
endfunction()

function(sb_compile_kernel source output)
    add_custom_command(
        OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d VERBATIM COMMAND_EXPAND_LISTS
        COMMAND ${SKYBRIDGE_NVCC} -I ${PROJECT_SOURCE_DIR} ${ARGN} -std=c++17
                ${SKYBRIDGE_NVCC_OPTIONS} -MD -MF ${output}.d -o ${output} ${source})
endfunction()

# nvcc's options for machine code for each GPU, and for PTX that newer ones can compile.
function(sb_kernel_architectures variable)
    if(NOT DEFINED SKYBRIDGE_CUDA_ARCHITECTURES)
        execute_process(COMMAND ${SKYBRIDGE_NVCC} --list-gpu-code OUTPUT_VARIABLE known)
        string(REGEX MATCHALL "[0-9]+" known "${known}")
        list(FILTER known INCLUDE REGEX "^(75|80|86|89|90|100|120)$")
        set(SKYBRIDGE_CUDA_ARCHITECTURES "${known}" CACHE STRING "GPUs that get machine code")
    endif()
    set(codes -gencode=arch=compute_75,code=compute_75)
    foreach(architecture ${SKYBRIDGE_CUDA_ARCHITECTURES})
        list(APPEND codes -gencode=arch=compute_${architecture},code=sm_${architecture})
    endforeach()
    set(${variable} ${codes} PARENT_SCOPE)
endfunction()

function(sb_add_kernels target)
    set(codes "")
    if(SKYBRIDGE_CUDA OR NOT DEFINED SKYBRIDGE_CUDA)
        get_filename_component(toolkit "${CMAKE_CUDA_COMPILER}" DIRECTORY)
        find_program(SKYBRIDGE_NVCC nvcc HINTS ${toolkit} $ENV{CUDA_PATH}/bin
                     PATHS /usr/local/cuda/bin)
        if(SKYBRIDGE_NVCC)
            sb_kernel_architectures(codes)
            sb_include_options(includes ${target})
        else()
            message(WARNING "No nvcc, so ${target}'s kernels cannot run; set SKYBRIDGE_NVCC")
        endif()
    endif()
    foreach(source ${ARGN})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source STEM name)
        string(MAKE_C_IDENTIFIER ${name} name)
        sb_generated_stem(stem ${target} ${name})
        if(codes)
            sb_compile_kernel(${source} ${stem}.fatbin --fatbin -lineinfo ${codes} ${includes})
            sb_compile_kernel(${source} ${stem}.ptx --ptx -arch=compute_75 ${includes})
        else()
            set(stem ${stem}_empty)
            file(CONFIGURE OUTPUT ${stem}.fatbin CONTENT "")
            file(CONFIGURE OUTPUT ${stem}.ptx CONTENT "")
        endif()
        sb_embed(${target} ${name}_fatbin ${stem}.fatbin)
        sb_embed(${target} ${name}_ptx ${stem}.ptx)
        sb_generated_source(code ${target} ${name}_cu)
        file(CONFIGURE OUTPUT ${code} @ONLY CONTENT [[
#include <skybridge/pass.h>
#ifdef __cplusplus
extern "C" {
#endif
extern const sb_blob @name@_fatbin, @name@_ptx;
extern const sb_cuda_code @name@_cu;
const sb_cuda_code @name@_cu = {&@name@_fatbin, &@name@_ptx};
#ifdef __cplusplus
}
#endif
]])
        target_sources(${target} PRIVATE ${code})
    endforeach()
endfunction()
