sb_add_test(trace SOURCES test_trace.c LIBRARIES sb_trace dep::cjson)
sb_add_test(trace_fuzz SOURCES test_trace_fuzz.c LIBRARIES sb_capture)
