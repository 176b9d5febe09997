sb_add_test(trace SOURCES test_trace.c LIBRARIES sb_trace dep::cjson)
