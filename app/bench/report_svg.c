// A bar for each variant's frame time: glsl's share in grey, and the overhead in colour.
#include "app/bench/bench.h"
#include "base/text.h"

enum {
    WIDTH = 760,
    BAR_LEFT = 150,
    BAR_SPACE = 490,
    ROW = 22,
    HEADING = 36,
    TOP = 62
};

static bool is_drawn(const sb_bench_results *r, sb_pacing pacing, sb_variant variant)
{
    return variant < SB_VARIANT_NO_FILL && r->frames[pacing][variant].frame.count;
}

static void write_bar(FILE *svg, const sb_bench_results *r, sb_pacing pacing, sb_variant variant,
                      int y, double pixels_per_us)
{
    const double frame_us = r->frames[pacing][variant].frame.median;
    const sb_overhead overhead = sb_bench_overhead(r, pacing, variant);
    const double extra = SB_MAX(overhead.total, 0) * pixels_per_us;
    const double base = frame_us * pixels_per_us - extra;
    fprintf(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text>\n", BAR_LEFT - 10, y + 13,
            sb_variants[variant].label.text);
    fprintf(svg, "<rect x='%d' y='%d' width='%.1f' height='16' fill='#9aa7b4'/>\n", BAR_LEFT, y,
            base);
    fprintf(svg, "<rect x='%.1f' y='%d' width='%.1f' height='16' fill='#e8710a'/>\n",
            BAR_LEFT + base, y, extra);
    fprintf(svg, "<text x='%.1f' y='%d'>%.0f µs", BAR_LEFT + base + extra + 8, y + 13, frame_us);
    if (overhead.known)
        fprintf(svg, "<tspan dx='6' fill='#b45309'>%+.0f</tspan>", overhead.total);
    fputs("</text>\n", svg);
}

void sb_bench_write_svg(const sb_bench_results *r, FILE *svg)
{
    int height = TOP + SB_PACING_COUNT * HEADING + 12;
    double longest_us = 1;
    for (sb_pacing p = 0; p < SB_PACING_COUNT; p++) {
        for (sb_variant v = 0; v < SB_VARIANT_NO_FILL; v++) {
            height += is_drawn(r, p, v) ? ROW : 0;
            longest_us = SB_MAX(longest_us, r->frames[p][v].frame.median);
        }
    }
    fprintf(
        svg,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
        "font-family='sans-serif' font-size='13' fill='#1f2933'>\n"
        "<rect width='%d' height='%d' rx='6' fill='#fff'/>\n"
        "<text x='20' y='30' font-size='17' font-weight='bold'>Frame time and interop overhead: ",
        WIDTH, height, WIDTH, height, WIDTH, height);
    sb_text_write_xml(svg, r->device);
    fprintf(svg,
            "</text>\n<text x='20' y='51' fill='#52606d'>%u×%u %s to six %u faces, then a %u×%u "
            "skybox. Orange is the time over glsl.</text>\n",
            r->panorama.width, r->panorama.height, sb_bench_format_name(r->panorama.format),
            r->face_size, r->picture_width, r->picture_height);

    int y = TOP;
    for (sb_pacing p = 0; p < SB_PACING_COUNT; p++) {
        y += HEADING;
        fprintf(svg, "<text x='20' y='%d' font-weight='bold'>%s</text>\n", y - 10,
                sb_pacings[p].text);
        for (sb_variant v = 0; v < SB_VARIANT_COUNT; v++) {
            if (is_drawn(r, p, v)) {
                write_bar(svg, r, p, v, y, BAR_SPACE / longest_us);
                y += ROW;
            }
        }
    }
    fputs("</svg>\n", svg);
}
