// A compiled frame for Graphviz: a box for each batch, with its steps from top to bottom, and an
// arrow from each signal to the wait for it.
#include <stdio.h>
#include <string.h>

#include "app/graph/report.h"
#include "base/text.h"

static const char *const ink = "#1f2933", *const faint = "#6b7785", *const handoff = "#b4530a";

static void print_cell(const char *fill, const char *color, bool bold, const char *text)
{
    printf("<td align=\"left\" bgcolor=\"%s\"><font color=\"%s\">%s", fill, color,
           bold ? "<b>" : "");
    sb_text_write_xml(stdout, text);
    printf("%s</font></td>", bold ? "</b>" : "");
}

static void print_row(const char *fill, const char *color, bool bold, const char *left,
                      const char *right)
{
    fputs("    <tr>", stdout);
    print_cell(fill, color, bold, left);
    print_cell(fill, color, false, right);
    puts("</tr>");
}

static void append(char *line, size_t size, const char *first, const char *second)
{
    const size_t used = strlen(line);
    snprintf(line + used, size - used, "%s%s%s%s", used ? ", " : "", first, *first ? " " : "",
             second);
}

// One row for the barriers of each kind.
static void print_barriers(const cJSON *barriers)
{
    static const char *const kinds[] = {"acquire", "release", "barrier"};
    for (size_t k = 0; k < SB_COUNT(kinds); k++) {
        char line[1024] = "";
        const cJSON *barrier;
        cJSON_ArrayForEach (barrier, barriers)
            if (strcmp(sb_json_text_at(barrier, "kind"), kinds[k]) == 0)
                append(line, sizeof line, "", sb_subject_of(barrier).text);
        if (*line)
            print_row("white", k < 2 ? handoff : faint, false, kinds[k], line);
    }
}

static void print_pass(const cJSON *pass, const char *fill)
{
    char line[1024] = "";
    const cJSON *use;
    cJSON_ArrayForEach (use, sb_json_at(pass, "uses"))
        append(line, sizeof line, sb_json_text_at(use, "access"), sb_subject_of(use).text);
    print_barriers(sb_json_at(pass, "barriers"));
    print_row(fill, ink, true, sb_json_text_at(pass, "name"), line);
}

static void print_timeline_row(const cJSON *batch, const char *key, bool other)
{
    if (sb_json_int_at(batch, key))
        printf("    <tr><td colspan=\"2\" align=\"left\" port=\"%s\" bgcolor=\"#fdf0dc\">"
               "<font color=\"%s\"><b>%s</b>  %s timeline = %d</font></td></tr>\n",
               key, handoff, key, sb_api_of(batch, other), sb_json_int_at(batch, key));
}

static void print_batch(const cJSON *batch, int number)
{
    const bool is_cuda = strcmp(sb_api_of(batch, false), "CUDA") == 0;
    const char *color = is_cuda ? "#4d7c0f" : "#1d5fa8";
    printf("  batch%d [label=<<table border=\"1\" cellborder=\"0\" cellspacing=\"0\" "
           "cellpadding=\"4\" color=\"%s\" bgcolor=\"white\">\n"
           "    <tr><td colspan=\"2\" bgcolor=\"%s\"><font color=\"white\"><b>Batch %d: %s</b>"
           "</font></td></tr>\n",
           number, color, color, number, is_cuda ? "CUDA stream" : "Vulkan queue");
    print_timeline_row(batch, "wait", true);
    print_barriers(sb_json_at(batch, "opening"));
    const cJSON *pass;
    cJSON_ArrayForEach (pass, sb_json_at(batch, "passes"))
        print_pass(pass, is_cuda ? "#e8f5d3" : "#dcebfb");
    print_barriers(sb_json_at(batch, "closing"));
    print_timeline_row(batch, "signal", false);
    puts("  </table>>];");
}

// From the batch whose signal this one waits for, in this frame or in one before.
static void print_arrow(const cJSON *batches, const cJSON *batch, int number)
{
    const int wait = sb_json_int_at(batch, "wait");
    int source = 0, signals_a_frame = 0, last_signal = 0;
    const cJSON *other;
    cJSON_ArrayForEach (other, batches) {
        source++;
        if (strcmp(sb_api_of(other, false), sb_api_of(batch, true)) != 0)
            continue;
        signals_a_frame++;
        last_signal = sb_json_int_at(other, "signal");
        if (last_signal == wait) {
            printf("  batch%d:signal:e -> batch%d:wait:w;\n", source, number);
            return;
        }
    }
    if (!wait || !signals_a_frame)
        return;
    const int frames = (last_signal - wait) / signals_a_frame;
    printf("  earlier%d [shape=box, style=\"rounded,dashed\", color=\"%s\", fontcolor=\"%s\", "
           "label=\"%s,\\n%d frame%s ago\"];\n  earlier%d -> batch%d:wait:w [style=dashed];\n",
           number, faint, faint, sb_api_of(batch, true), frames, frames == 1 ? "" : "s", number,
           number);
}

static void print_culled(const cJSON *culled)
{
    const cJSON *pass;
    int run = 0;
    cJSON_ArrayForEach (pass, culled) {
        const char *name = sb_json_text_at(pass, "name");
        run++;
        if (pass->next && strcmp(name, sb_json_text_at(pass->next, "name")) == 0)
            continue;
        fputs("<br/>Culled, as nothing reads them: ", stdout);
        sb_text_write_xml(stdout, name);
        printf(" (%d)", run);
        run = 0;
    }
}

void sb_print_frame_dot(const cJSON *report)
{
    printf("digraph frame {\n  graph [rankdir=LR, bgcolor=white, pad=0.2, fontname=Helvetica, "
           "fontsize=12, fontcolor=\"%s\",\n         label=<<br/>Frame %d of skybridge view "
           "--path %s --cubes %d --view %s",
           faint, sb_json_int_at(report, "frame"), sb_json_text_at(report, "path"),
           sb_json_int_at(report, "cubes"), sb_json_text_at(report, "view"));
    print_culled(sb_json_at(report, "culled"));
    printf(">];\n  node [shape=plain, fontname=Helvetica, fontsize=12];\n"
           "  edge [color=\"%s\", penwidth=1.5];\n",
           handoff);
    const cJSON *batch, *batches = sb_json_at(report, "batches");
    int number = 0;
    cJSON_ArrayForEach (batch, batches) {
        print_batch(batch, ++number);
        print_arrow(batches, batch, number);
    }
    puts("}");
}
