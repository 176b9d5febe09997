# `cmake --install build` installs the program, and `cpack --config build/CPackConfig.cmake` makes
# a .deb of the same files in the build folder.
include(GNUInstallDirs)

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
foreach(embedded fonts-dejavu-core libcglm-dev libvulkan-volk-dev)
    install(FILES /usr/share/doc/${embedded}/copyright TYPE DOC RENAME copyright.${embedded} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The Skybridge authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Views panoramas as skyboxes, converts them to cube maps, and measures what it
costs to share images between Vulkan and CUDA. It runs on any Vulkan 1.3
device, and uses CUDA where NVIDIA's driver is installed.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, liblcms2-2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libheif1, libwebpdemux2")
if(SB_HAVE_FFMPEG)
    string(REGEX MATCH "^[0-9]+" major ${ffmpeg_VERSION})
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libavformat${major}")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS vulkan-validationlayers)
include(CPack)
