# Two components: `library` is what a program needs to run, and `development` what it needs to build.
include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/skybridge)
set(pkgconfig ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(TARGETS skybridge_shared skybridge_static EXPORT skybridge-targets
        RUNTIME COMPONENT library
        LIBRARY COMPONENT library NAMELINK_COMPONENT development
        ARCHIVE COMPONENT development)
install(DIRECTORY include/skybridge TYPE INCLUDE COMPONENT development)

install(EXPORT skybridge-targets NAMESPACE skybridge:: DESTINATION ${package} COMPONENT development)
write_basic_package_version_file(skybridge-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/skybridge-config.cmake cmake/embed.cmake cmake/write_blob.cmake
              ${PROJECT_BINARY_DIR}/skybridge-config-version.cmake
        DESTINATION ${package} COMPONENT development)

# Paths are relative to the file itself, so that the prefix can be chosen when installing.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE private_libraries)
configure_file(cmake/skybridge.pc.in skybridge.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/skybridge.pc DESTINATION ${pkgconfig} COMPONENT development)
