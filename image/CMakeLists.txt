add_library(sb_image STATIC
    clean.c
    exr.cpp
    gpano.c
    jpeg.c
    pixel.c
    place.c
    png.c
    prepare.c
    radiance.c
    read.c
    tiff.c
    write.c)
target_link_libraries(sb_image PUBLIC sb_base
    PRIVATE dep::exif dep::expat dep::jpeg dep::openexr dep::spng dep::stb dep::tiff)
