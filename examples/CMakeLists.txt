# engine/ is a CMake project of its own, and so is not here.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(example common bloom particles sharpen)
    add_subdirectory(${example} ${example}.dir) # the program has the folder's name
endforeach()
