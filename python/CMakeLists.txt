# The Python package. pip builds it through pyproject.toml. Any other build leaves it in the build
# folder's python/, for the tests.
if(SKYBRIDGE_SANITIZE) # Python cannot load a module that has AddressSanitizer
    return()
endif()
if(SKBUILD)
    set(required REQUIRED)
endif()
find_package(Python 3.10 ${required} QUIET COMPONENTS Interpreter Development.Module)
find_path(SKYBRIDGE_DLPACK_INCLUDE dlpack/dlpack.h ${required})
if(NOT Python_FOUND OR NOT SKYBRIDGE_DLPACK_INCLUDE)
    message(STATUS "Building without the Python package, for want of Python's or DLPack's headers")
    return()
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_EXTENSIONS OFF)
set_target_properties(sb_base sb_cuda sb_gpu sb_passes sb_trace sb_window volk
                      PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(sb_python STATIC
    native/binding.c
    native/job.c
    native/kernels_host.cpp
    native/stream.c)
sb_add_kernels(sb_python native/kernels.cu)
target_include_directories(sb_python SYSTEM PUBLIC ${Python_INCLUDE_DIRS} ${SKYBRIDGE_DLPACK_INCLUDE})
target_compile_definitions(sb_python PUBLIC Py_LIMITED_API=0x030A0000)
target_link_libraries(sb_python PUBLIC sb_cuda)
# The shared mathematics is GLSL first, and only part of it is used. Nothing here reads errno.
set_source_files_properties(native/kernels_host.cpp PROPERTIES COMPILE_OPTIONS
    "-Wno-shadow;-Wno-unused-function;-fno-math-errno;-fno-exceptions")

set(package ${CMAKE_CURRENT_BINARY_DIR}/skybridge)

# Only the module's entry point is exported: volk's pointers have the names of Vulkan's functions.
function(sb_add_python_module name library)
    add_library(python${name} MODULE ${ARGN})
    target_link_libraries(python${name} PRIVATE sb_python ${library})
    target_link_options(python${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
    set_target_properties(python${name} PROPERTIES OUTPUT_NAME ${name} PREFIX "" SUFFIX .abi3.so
                          LIBRARY_OUTPUT_DIRECTORY ${package})
    if(SKBUILD)
        install(TARGETS python${name} DESTINATION skybridge)
    endif()
endfunction()

sb_add_python_module(_arrays sb_passes native/arrays_module.c)
sb_add_python_module(_windows sb_window
    native/mailbox.c
    native/painter.c
    native/render_thread.c
    native/screen.c
    native/windows_module.c
    native/x11.c)
sb_add_shaders(python_windows native/fit.comp)

if(SKBUILD) # the wheel holds parts of these
    foreach(embedded libcglm-dev libvulkan-volk-dev wayland-protocols)
        install(FILES /usr/share/doc/${embedded}/copyright
                DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME copyright.${embedded} OPTIONAL)
    endforeach()
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/skybridge skybridge/*.py)
file(MAKE_DIRECTORY ${package})
foreach(source ${sources})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/skybridge/${source} ${package}/${source} SYMBOLIC)
endforeach()
