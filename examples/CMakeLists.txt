# engine/ is a CMake project of its own, and so is not here.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(example common bloom particles sharpen)
    add_subdirectory(${example} ${example}.dir) # the program has the folder's name
endforeach()

if(WIN32) # the zip has it ready to run
    set_property(DIRECTORY PROPERTY COMPILE_DEFINITIONS "")
    set(CMAKE_CUDA_COMPILER NOTFOUND) # which leaves out the program that links CUDA's runtime
    add_subdirectory(engine engine.dir)
    foreach(program engine_graph engine_plain) # for paths in UTF-8
        target_link_libraries(${program} PRIVATE sb_manifest)
    endforeach()
endif()
