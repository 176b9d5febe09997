sb_add_test(bench_results SOURCES test_results.c LIBRARIES sb_bench)
