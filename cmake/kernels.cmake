# sb_add_kernels(TARGET NAME.cu...) links each file into TARGET as `const sb_cuda_code NAME_cu`:
# machine code for each architecture, and PTX for newer GPUs and for the inline path.
# Without nvcc the code is empty, and nothing can ask to run it.

if(SB_HAVE_CUDA)
    execute_process(COMMAND ${SKYBRIDGE_NVCC} --list-gpu-code OUTPUT_VARIABLE known)
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    list(FILTER known INCLUDE REGEX "^(75|80|86|89|90|100|120)$")
    set(SKYBRIDGE_CUDA_ARCHITECTURES "${known}" CACHE STRING "GPUs that get machine code")
endif()

function(sb_compile_kernel source output)
    # With contraction off and fma() written out, the driver's compiler (inline) and nvcc's (cuda)
    # round alike, and so give the same bits.
    add_custom_command(
        OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d VERBATIM
        COMMAND ${SKYBRIDGE_NVCC} ${ARGN} -std=c++17 --use_fast_math --fmad=false
                "$<$<BOOL:${SKYBRIDGE_WERROR}>:-Werror;all-warnings>"
                -I ${PROJECT_SOURCE_DIR} -MD -MF ${output}.d -o ${output} ${source}
        COMMAND_EXPAND_LISTS)
endfunction()

function(sb_add_kernels target)
    set(codes -gencode=arch=compute_75,code=compute_75)
    foreach(architecture ${SKYBRIDGE_CUDA_ARCHITECTURES})
        list(APPEND codes -gencode=arch=compute_${architecture},code=sm_${architecture})
    endforeach()
    foreach(source ${ARGN})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source STEM name)
        set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
        if(SB_HAVE_CUDA)
            sb_compile_kernel(${source} ${stem}.fatbin --fatbin -lineinfo ${codes})
            sb_compile_kernel(${source} ${stem}.ptx --ptx -arch=compute_75)
        else()
            file(TOUCH ${stem}.fatbin ${stem}.ptx)
        endif()
        sb_embed(${target} ${name}_fatbin ${stem}.fatbin)
        sb_embed(${target} ${name}_ptx ${stem}.ptx)
        file(CONFIGURE OUTPUT ${stem}_cu.c @ONLY CONTENT [[
#include "cuda/kernel.h"
extern const sb_blob @name@_fatbin, @name@_ptx;
const sb_cuda_code @name@_cu = {&@name@_fatbin, &@name@_ptx};
]])
        target_sources(${target} PRIVATE ${stem}_cu.c)
    endforeach()
endfunction()
