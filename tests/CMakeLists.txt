# C tests are cmocka programs in tests/bin of the build folder; one that cannot run here exits with
# 77. The tests of the command line are pytest's, and need no CMake.

# sb_add_test(NAME SOURCES ... LIBRARIES ... [EACH ARGUMENT...] [WITHOUT_GPU ARGUMENT...]
#             [LABELS ...])
# With EACH, the program is a test once for each argument, so that each can be skipped alone.
# WITHOUT_GPU adds arguments that scripts/test-gpu leaves out.
function(sb_add_test name)
    cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES;EACH;WITHOUT_GPU;LABELS" ${ARGN})
    add_executable(test_${name} ${arg_SOURCES})
    target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} dep::cmocka)
    target_compile_definitions(test_${name} PRIVATE _GNU_SOURCE)
    set_target_properties(test_${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    set(tests)
    foreach(argument ${arg_EACH})
        add_test(NAME ${name}.${argument} COMMAND test_${name} ${argument})
        list(APPEND tests ${name}.${argument})
    endforeach()
    if(NOT tests)
        add_test(NAME ${name} COMMAND test_${name})
        set(tests ${name})
    endif()
    set_tests_properties(${tests} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS "${arg_LABELS}")
    if(gpu IN_LIST arg_LABELS)
        set_property(GLOBAL APPEND PROPERTY gpu_tests ${tests})
    endif()
    foreach(argument ${arg_WITHOUT_GPU})
        add_test(NAME ${name}.${argument} COMMAND test_${name} ${argument})
        set_tests_properties(${name}.${argument} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
    endforeach()
endfunction()

# sb_add_altered_program(NAME SOURCE [LIBRARY...]) links skybridge again, with SOURCE, as
# tests/bin/skybridge_NAME.
function(sb_add_altered_program name source)
    add_executable(skybridge_${name} ${source} ${PROJECT_SOURCE_DIR}/app/main.c)
    target_compile_definitions(skybridge_${name} PRIVATE _GNU_SOURCE)
    get_target_property(libraries skybridge LINK_LIBRARIES)
    target_link_libraries(skybridge_${name} PRIVATE ${ARGN} ${libraries})
    set_target_properties(skybridge_${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

# For tests that look inside the library.
add_library(test_internals INTERFACE)
target_include_directories(test_internals INTERFACE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(test_internals INTERFACE skybridge::static dep::cuda)

add_library(test_through_volk STATIC through_volk.c)
target_link_libraries(test_through_volk PUBLIC sb_gpu PRIVATE test_internals)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
if(WIN32)
    list(FILTER folders INCLUDE REGEX "/(bridge|faults|graph|passes|windows)/[^/]+$")
endif()
foreach(folder ${folders})
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

# For scripts/test-gpu, which runs where there is no build tree for ctest.
get_property(gpu_tests GLOBAL PROPERTY gpu_tests)
list(JOIN gpu_tests "\n" gpu_tests)
file(CONFIGURE OUTPUT bin/gpu-tests.txt CONTENT "${gpu_tests}\n")
