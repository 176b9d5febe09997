sb_add_test(base SOURCES test_base.c LIBRARIES sb_base)
