add_library(sb_image STATIC
    clean.c
    cube.c
    decoding.c
    exr.cpp
    geometry.c
    gpano.c
    jpeg.c
    notes.c
    pattern.c
    pixel.c
    place.c
    png_read.c
    png_write.c
    prepare.c
    radiance.c
    read.c
    sheet.c
    texture.c
    tiff.c
    write.c)
target_link_libraries(sb_image PUBLIC sb_base
    PRIVATE dep::exif dep::expat dep::jpeg dep::openexr dep::spng dep::stb dep::tiff dep::zlib)
# This also puts -std in the compile commands, which clang-tidy needs.
set_target_properties(sb_image PROPERTIES CXX_EXTENSIONS OFF)
