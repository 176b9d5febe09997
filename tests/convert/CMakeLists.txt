sb_add_altered_program(no_import no_import.c)
target_link_options(skybridge_no_import PRIVATE LINKER:--wrap=volkLoadInstance)
