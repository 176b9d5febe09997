add_library(sb_viewer STATIC
    actions.c
    canvas.c
    command.c
    files.c
    font.c
    hud.c
    hud_cards.c
    hud_notes.c
    hud_video.c
    keys.c
    loader.c
    playback.c
    player.c
    report.c
    sky.c
    stage.c
    stage_passes.c
    stats.c
    upload.c
    viewer.c)
sb_embed(sb_viewer sb_font_file ${SKYBRIDGE_FONT})
target_link_libraries(sb_viewer PUBLIC sb_app sb_window PRIVATE dep::stb)
