sb_add_test(base SOURCES test_base.c LIBRARIES sb_base)
sb_add_test(limits SOURCES test_limits.c LIBRARIES sb_base)
