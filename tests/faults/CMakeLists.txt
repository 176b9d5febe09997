# The linker sends the project's own calls of these functions to the ledger, and no library's.
set(wrapped calloc malloc realloc free dlopen sb_os_handle_close volkLoadInstance)
add_library(test_ledger OBJECT ledger.c ledger_vulkan.c sabotage.c standin_vulkan.c)
target_compile_definitions(test_ledger PRIVATE _GNU_SOURCE)
target_link_libraries(test_ledger PUBLIC test_internals test_through_volk)

set(bin ${PROJECT_BINARY_DIR}/tests/bin)
if(SB_HAVE_CUDA)
    list(APPEND wrapped sb_cuda_driver_load)
    target_sources(test_ledger PRIVATE ledger_cuda.c)
    sb_add_kernels(test_ledger trap.cu)

    add_library(cuda_standin MODULE standin_cuda.c standin_cuda_rest.c)
    target_compile_definitions(cuda_standin PRIVATE _GNU_SOURCE)
    target_compile_options(cuda_standin PRIVATE -fno-sanitize=all) # its prototypes are partial
    target_link_libraries(cuda_standin PRIVATE test_internals Threads::Threads)
    set_target_properties(cuda_standin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${bin})
    add_dependencies(test_ledger cuda_standin)
endif()
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(test_ledger INTERFACE ${wrapped})

add_library(test_harness STATIC harness.c)
target_link_libraries(test_harness PUBLIC test_scene)

# sb_add_fault_test(NAME GPU ARGUMENT... OTHER ARGUMENT...): only the first get the label `gpu`.
function(sb_add_fault_test name)
    cmake_parse_arguments(arg "" "" "GPU;OTHER" ${ARGN})
    sb_add_test(${name} SOURCES test_${name}.c LIBRARIES test_harness test_ledger
                EACH ${arg_GPU} LABELS gpu)
    foreach(argument ${arg_OTHER})
        add_test(NAME ${name}.${argument} COMMAND test_${name} ${argument})
        set_tests_properties(${name}.${argument} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
    endforeach()
endfunction()

sb_add_fault_test(cuda_faults GPU cuda.kernel cuda.signals cuda.one-signal
                  OTHER standin.kernel standin.signals standin.one-signal)
sb_add_fault_test(refusals GPU cuda inline OTHER glsl standin)
sb_add_fault_test(soak GPU cuda OTHER glsl standin)
sb_add_fault_test(steady GPU glsl cuda inline OTHER standin)
set_tests_properties(soak.cuda PROPERTIES RUN_SERIAL ON) # it reads the whole GPU's memory use

sb_add_altered_program(sabotaged sabotaged_main.c test_ledger)
