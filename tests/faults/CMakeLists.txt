# The linker sends the project's own calls of these functions to the ledger, and no library's.
set(wrapped calloc malloc realloc free sb_os_handle_close volkLoadInstance)
if(WIN32)
    set(system windows)
    list(APPEND wrapped sb_os_handle_duplicate)
else()
    set(system posix)
    list(APPEND wrapped dlopen)
endif()
add_library(test_ledger OBJECT ledger.c ledger_${system}.c ledger_vulkan.c sabotage.c
            standin_vulkan.c standin_vulkan_${system}.c)
target_compile_definitions(test_ledger PRIVATE _GNU_SOURCE)
target_link_libraries(test_ledger PUBLIC test_internals test_through_volk)

set(bin ${PROJECT_BINARY_DIR}/tests/bin)
if(SB_HAVE_CUDA)
    list(APPEND wrapped sb_cuda_driver_load)
    target_sources(test_ledger PRIVATE ledger_cuda.c)
    sb_add_kernels(test_ledger trap.cu)

    add_library(cuda_standin MODULE standin_cuda.c standin_cuda_${system}.c standin_cuda_rest.c)
    target_link_options(cuda_standin PRIVATE LINKER:--allow-multiple-definition)
    target_compile_definitions(cuda_standin PRIVATE _GNU_SOURCE)
    target_compile_options(cuda_standin PRIVATE -fno-sanitize=all) # its prototypes are partial
    target_link_libraries(cuda_standin PRIVATE test_internals Threads::Threads)
    set_target_properties(cuda_standin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${bin})
    if(WIN32) # which knows a DLL that is already loaded by its name alone
        target_link_options(cuda_standin PRIVATE -static)
        set_target_properties(cuda_standin PROPERTIES PREFIX "" OUTPUT_NAME nvcuda
                              LIBRARY_OUTPUT_DIRECTORY ${bin}/standin)
    endif()
    add_dependencies(test_ledger cuda_standin)
endif()
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(test_ledger INTERFACE ${wrapped})

add_library(test_harness STATIC harness.c)
target_link_libraries(test_harness PUBLIC test_scene)

function(sb_add_fault_test name)
    sb_add_test(${name} SOURCES test_${name}.c LIBRARIES test_harness test_ledger LABELS gpu ${ARGN})
endfunction()

sb_add_fault_test(cuda_faults EACH cuda.kernel cuda.signals cuda.one-signal
                  WITHOUT_GPU standin.kernel standin.signals standin.one-signal)
sb_add_fault_test(refusals EACH cuda inline WITHOUT_GPU glsl standin)
sb_add_fault_test(steady EACH glsl cuda inline WITHOUT_GPU standin)
if(SB_HAVE_CUDA)
    sb_add_fault_test(patience EACH cuda WITHOUT_GPU standin)
endif()
if(WIN32) # the rest read glibc's heap, or are run by pytest
    return()
endif()

sb_add_fault_test(soak EACH cuda WITHOUT_GPU glsl standin)
set_tests_properties(soak.cuda PROPERTIES RUN_SERIAL ON) # it reads the whole GPU's memory use

sb_add_altered_program(sabotaged sabotaged_main.c test_ledger)
target_link_options(skybridge_sabotaged PRIVATE LINKER:--wrap=sb_check_known_answer)
