add_library(demo STATIC demo.c sky.c)
target_link_libraries(demo PUBLIC sb_app sb_window)

add_library(example_main OBJECT main.c)
target_link_libraries(example_main PUBLIC demo)
