# gaps needs no GPU code, and nothing else needs ncurses or SQLite.
add_library(sb_gaps_command STATIC
    command.c
    json.c
    list.c
    page.c
    $<IF:$<BOOL:${WIN32}>,screen_absent.c,screen.c>
    summary.c
    timeline.c)
target_link_libraries(sb_gaps_command PRIVATE sb_app sb_capture dep::curses)
target_compile_definitions(sb_gaps_command PRIVATE _XOPEN_SOURCE=600) # for unsetenv
