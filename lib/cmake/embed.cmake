# Functions that build shaders and kernels into a target, which must link the library:
#
#   sb_add_shaders(TARGET NAME.STAGE...)   each file's SPIR-V, as `const sb_blob NAME_STAGE`
#   sb_add_kernels(TARGET NAME.cu...)      machine code and PTX, as `const sb_cuda_code NAME_cu`
#   sb_embed(TARGET SYMBOL FILE)           any file, as `const sb_blob SYMBOL`
#
# The symbols have C linkage. Sources may include files relative to the project's folder.
# SKYBRIDGE_GLSLC_OPTIONS and SKYBRIDGE_NVCC_OPTIONS go to the compilers. Without nvcc, or with
# SKYBRIDGE_CUDA off, the kernels' code is empty, so that a project still builds.

# A generated source is C, unless the project has only C++.
function(sb_generated_source variable stem)
    if(CMAKE_C_COMPILER_LOADED)
        set(${variable} ${CMAKE_CURRENT_BINARY_DIR}/${stem}.c PARENT_SCOPE)
    else()
        set(${variable} ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp PARENT_SCOPE)
    endif()
endfunction()

function(sb_embed target symbol file)
    cmake_path(ABSOLUTE_PATH file)
    sb_generated_source(source ${symbol}_blob)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_blob.cmake)
    add_custom_command(
        OUTPUT ${source} DEPENDS ${file} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -Dsymbol=${symbol} -Dfile=${file} -Dsource=${source}
                -Das_array=${MSVC} -Dwindows=${WIN32} -P ${script})
    target_sources(${target} PRIVATE ${source})
endfunction()

function(sb_add_shaders target)
    find_program(SKYBRIDGE_GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
    foreach(source ${ARGN})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} symbol)
        set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
        add_custom_command(
            OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d VERBATIM
            COMMAND ${SKYBRIDGE_GLSLC} --target-env=vulkan1.2 ${SKYBRIDGE_GLSLC_OPTIONS}
                    -I ${PROJECT_SOURCE_DIR} -MD -MF ${output}.d -o ${output} ${source})
        sb_embed(${target} ${symbol} ${output})
    endforeach()
endfunction()

function(sb_compile_kernel source output)
    add_custom_command(
        OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d VERBATIM
        COMMAND ${SKYBRIDGE_NVCC} ${ARGN} -std=c++17 ${SKYBRIDGE_NVCC_OPTIONS}
                -I ${PROJECT_SOURCE_DIR} -MD -MF ${output}.d -o ${output} ${source})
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
    if(SKYBRIDGE_CUDA OR NOT DEFINED SKYBRIDGE_CUDA)
        find_program(SKYBRIDGE_NVCC nvcc HINTS $ENV{CUDA_PATH}/bin PATHS /usr/local/cuda/bin)
        if(SKYBRIDGE_NVCC)
            sb_kernel_architectures(codes)
        else()
            message(WARNING "No nvcc, so ${target}'s kernels cannot run; set SKYBRIDGE_NVCC")
        endif()
    endif()
    foreach(source ${ARGN})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source STEM name)
        string(MAKE_C_IDENTIFIER ${name} name)
        set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
        if(codes)
            sb_compile_kernel(${source} ${stem}.fatbin --fatbin -lineinfo ${codes})
            sb_compile_kernel(${source} ${stem}.ptx --ptx -arch=compute_75)
        else()
            set(stem ${stem}_empty)
            file(CONFIGURE OUTPUT ${stem}.fatbin CONTENT "")
            file(CONFIGURE OUTPUT ${stem}.ptx CONTENT "")
        endif()
        sb_embed(${target} ${name}_fatbin ${stem}.fatbin)
        sb_embed(${target} ${name}_ptx ${stem}.ptx)
        sb_generated_source(code ${name}_cu)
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
