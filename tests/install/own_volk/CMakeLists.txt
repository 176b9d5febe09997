# For test_consumers.py: a project with no C in it, and a volk of its own in the folder VOLK.
cmake_minimum_required(VERSION 3.21)
project(own_volk LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(skybridge REQUIRED)

add_library(program OBJECT main.cpp)
target_include_directories(program SYSTEM PRIVATE ${VOLK})
target_compile_options(program PRIVATE -Wall -Wpedantic -Werror)
target_link_libraries(program PRIVATE skybridge::static)
sb_add_shaders(program squares.comp)
file(CONFIGURE OUTPUT unused.cu CONTENT "")
sb_add_kernels(program ${PROJECT_BINARY_DIR}/unused.cu)

foreach(kind skybridge static)
    add_executable(with_${kind} $<TARGET_OBJECTS:program>)
    target_link_libraries(with_${kind} PRIVATE skybridge::${kind} ${CMAKE_DL_LIBS})
    set_target_properties(with_${kind} PROPERTIES ENABLE_EXPORTS ON) # volk's globals among them
endforeach()
