sb_add_altered_program(no_import no_import.c test_through_volk)
target_link_options(skybridge_no_import PRIVATE LINKER:--wrap=volkLoadInstance)

sb_add_altered_program(watched watched.c)
target_link_options(skybridge_watched PRIVATE LINKER:--wrap=fsync,--wrap=rename,--wrap=sb_file_map)
sb_add_altered_program(starved starved.c)
target_link_options(skybridge_starved PRIVATE
                    LINKER:--wrap=sb_pool_lend,--wrap=sb_allocate_large,--wrap=sb_decoding_start)
