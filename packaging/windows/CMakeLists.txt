# The zip for Windows: the programs and their DLLs in bin/, the library, the manual and the licences.
set(deps ${SKYBRIDGE_WINDOWS_DEPS})

install(TARGETS skybridge engine_graph engine_plain particles sharpen RUNTIME)
install(FILES ${SB_WINDOWS_DLLS} $<TARGET_FILE:exif> TYPE BIN)
install(FILES ../../README.md ../../LICENSE DESTINATION .)
install(DIRECTORY ../../docs DESTINATION .)
install(FILES ../../examples/README.md DESTINATION examples)
install(FILES ../../third_party/README.md DESTINATION third_party)

foreach(package lcms2 lerc libdeflate libexpat libjpeg-turbo liblzma libtiff libzlib
                vc14_runtime zstd)
    install(DIRECTORY ${deps}/licences/${package} DESTINATION licences)
endforeach()
foreach(package cjson glfw3 imath libexif libspng openexr)
    install(FILES ${deps}/src/${package}/debian/copyright DESTINATION licences/${package})
endforeach()
foreach(package fonts-dejavu-core gcc-mingw-w64-base libcglm-dev libstb-dev libvulkan-dev
                libvulkan-volk-dev mingw-w64-common)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION licences/${package})
endforeach()
# Debian's notices refer to these.
foreach(licence Apache-2.0 GPL-3 LGPL-2.1)
    install(FILES /usr/share/common-licenses/${licence} DESTINATION licences/common-licenses)
endforeach()
if(SB_HAVE_CUDA) # NVTX's notice is at the top of its header
    install(FILES ${SKYBRIDGE_CUDA_INCLUDE}/nvtx3/nvToolsExt.h DESTINATION licences/nvtx)
endif()

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME skybridge-${PROJECT_VERSION}-windows)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
