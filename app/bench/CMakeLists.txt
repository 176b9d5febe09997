add_library(sb_bench STATIC
    bench.c
    command.c
    fills.c
    frames.c
    histograms.c
    host.c
    lighting.c
    pixels.c
    planning.c
    report_json.c
    report_svg.c
    report_text.c
    results.c
    switches.c
    textbook.c)
sb_add_kernels(sb_bench baselines.cu)
target_link_libraries(sb_bench PUBLIC sb_app)
