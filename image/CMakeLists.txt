add_library(sb_image STATIC
    baseline.c
    clean.c
    colour.c
    colour_names.c
    cube.c
    decoding.c
    exif.c
    exr.cpp
    formats.c
    geometry.c
    gpano.c
    heif.c
    icc.c
    jpeg.c
    layers.c
    layout.c
    notes.c
    pattern.c
    pixel.c
    place.c
    png_read.c
    png_write.c
    prepare.c
    radiance_read.c
    radiance_write.c
    read.c
    sheet.c
    source.c
    texture.c
    texture_read.c
    tiff.c
    unfinished.c
    webp.c
    write.c)
target_link_libraries(sb_image PUBLIC sb_base
    PRIVATE dep::cglm dep::exif dep::expat dep::heif dep::jpeg dep::lcms dep::openexr dep::spng
            dep::tiff dep::webp dep::zlib)
# This also puts -std in the compile commands, which clang-tidy needs.
set_target_properties(sb_image PROPERTIES CXX_EXTENSIONS OFF)
