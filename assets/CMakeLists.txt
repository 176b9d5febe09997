add_library(sb_assets STATIC)
target_link_libraries(sb_assets PUBLIC skybridge::static)
sb_embed(sb_assets sb_builtin_sky sky.exr)
set_target_properties(sb_assets PROPERTIES LINKER_LANGUAGE C)

# Only make.py needs this, and builds it.
add_executable(render_sky EXCLUDE_FROM_ALL
    sky/air.c
    sky/clouds.c
    sky/lake.c
    sky/land.c
    sky/main.c
    sky/map.c
    sky/noise.c
    sky/relief.c)
target_link_libraries(render_sky PRIVATE sb_base)
target_compile_options(render_sky PRIVATE -O3 -fno-math-errno)
