sb_add_test(signature SOURCES test_signature.c LIBRARIES sb_base test_internals)
sb_add_test(timestamps SOURCES test_timestamps.c LIBRARIES sb_base test_internals)
if(SB_HAVE_CUDA)
    sb_add_test(bridge SOURCES test_bridge.c LIBRARIES test_harness test_ledger
                EACH cuda WITHOUT_GPU standin LABELS gpu)
endif()
