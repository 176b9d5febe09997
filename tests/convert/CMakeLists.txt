sb_add_altered_program(no_import no_import.c test_through_volk)
target_link_options(skybridge_no_import PRIVATE LINKER:--wrap=volkLoadInstance)

sb_add_altered_program(watched watched.c)
target_link_options(skybridge_watched PRIVATE LINKER:--wrap=fsync,--wrap=rename,--wrap=sb_file_map)
sb_add_altered_program(starved starved.c)
target_link_options(skybridge_starved PRIVATE
                    LINKER:--wrap=sb_pool_lend,--wrap=sb_allocate_large,--wrap=sb_decoding_start)

if(SB_HAVE_NVJPEG)
    sb_add_altered_program(eager "eager.c;standin_nvjpeg.c;../faults/sabotaged_main.c"
                           test_ledger dep::jpeg dep::nvjpeg)
    set(wrapped sb_jpeg_repays_start sb_jpeg_wins_without_hardware sb_library_load
        sb_baseline_find_end sb_cuda_free_bytes sb_cuda_allocate sb_cuda_free sb_cuda_stream_copy
        sb_pass_launch sb_check_known_answer fsync)
    list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
    target_link_options(skybridge_eager PRIVATE ${wrapped})
    set_target_properties(skybridge_eager PROPERTIES BUILD_RPATH ${SB_NVJPEG_FOLDER})
endif()
