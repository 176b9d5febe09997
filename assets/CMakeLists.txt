add_library(sb_assets STATIC)
sb_embed(sb_assets sb_builtin_sky sky.exr)
set_target_properties(sb_assets PROPERTIES LINKER_LANGUAGE C)
