# `cmake --install build` installs the program and the library. `cpack --config
# build/CPackConfig.cmake` makes a .deb of each component, in the build folder.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

add_custom_command(OUTPUT skybridge.1
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-manual $<TARGET_FILE:skybridge> skybridge.1
    DEPENDS skybridge make-manual
    VERBATIM)
add_custom_target(manual ALL DEPENDS skybridge.1)

set(share ${CMAKE_INSTALL_DATAROOTDIR})
install(TARGETS skybridge)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/skybridge.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${share}/bash-completion/completions RENAME skybridge)
install(FILES skybridge.desktop DESTINATION ${share}/applications)
install(FILES skybridge.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(FILES ../third_party/README.md TYPE DOC RENAME third-party.md)
foreach(embedded fonts-dejavu-core libcglm-dev libvulkan-volk-dev wayland-protocols)
    install(FILES /usr/share/doc/${embedded}/copyright TYPE DOC RENAME copyright.${embedded} OPTIONAL)
endforeach()
install(FILES ../lib/LICENSE DESTINATION ${share}/doc/libskybridge0 RENAME copyright COMPONENT library)
install(FILES ../lib/LICENSE DESTINATION ${share}/doc/libskybridge-dev RENAME copyright
        COMPONENT development)
install(DIRECTORY ../examples/engine DESTINATION ${share}/doc/libskybridge-dev/examples
        COMPONENT development PATTERN build EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL program library development)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The Skybridge authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME skybridge)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
    "Views panoramas as skyboxes, converts them to cube maps, and measures what it
costs to share images between Vulkan and CUDA. It runs on any Vulkan 1.3
device, and uses CUDA where NVIDIA's driver is installed.")
# These are opened at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libvulkan1, liblcms2-2")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libheif1, libwebpdemux2")
if(SB_HAVE_FFMPEG)
    string(REGEX MATCH "^[0-9]+" major ${ffmpeg_VERSION})
    string(APPEND CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS ", libavformat${major}")
endif()
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS vulkan-validationlayers)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libskybridge0)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The library that puts CUDA work into a Vulkan engine's frame.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libskybridge-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
    "libskybridge's headers, static library, CMake package and pkg-config file.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "libskybridge0 (= ${PROJECT_VERSION}), libvulkan-dev")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SUGGESTS glslc)
include(CPack)
