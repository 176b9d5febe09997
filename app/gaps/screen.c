// The views of `gaps` on a terminal, steered by keys.
#include <curses.h>
#include <stdlib.h>

#include "app/gaps/views.h"
#include "base/process.h"

enum {
    SHORTEST_WINDOW_NS = 1000,
    KEY_POLL_MS = 100 // how soon Ctrl-C is noticed
};

typedef struct explorer {
    const sb_gaps_scope *home; // as the command line chose it
    sb_gaps_scope scope;       // one GPU of it, and the window now in view
    sb_gaps_view view;
    sb_page page;
    int first_line;
    sb_gap tour[SB_RANKED_GAPS]; // the home window's gaps of every kind, the longest first
    size_t tour_length;
    size_t tour_stop; // counts from 1; 0 before the first jump
    bool shows_gap;
} explorer;

static bool plan_tour(explorer *at, sb_error *error)
{
    sb_gaps *gaps = sb_find_gaps(at->scope.capture, at->scope.gpus, at->home->window, error);
    if (!gaps)
        return false;
    size_t taken[SB_GAP_STATES] = {0};
    for (at->tour_length = 0; at->tour_length < SB_RANKED_GAPS; at->tour_length++) {
        const sb_gap *longest = NULL;
        for (size_t state = 0; state < SB_GAP_STATES; state++) {
            const sb_gap *gap = &gaps->by_state[state].gaps[taken[state]];
            if (taken[state] < gaps->by_state[state].count &&
                (!longest || sb_period_ns(gap->period) > sb_period_ns(longest->period)))
                longest = gap;
        }
        if (!longest)
            break;
        at->tour[at->tour_length] = *longest;
        taken[longest->state]++;
    }
    at->tour_stop = 0;
    at->shows_gap = false;
    free(gaps);
    return true;
}

// Keeps the window within the GPU's work, or the home window where that reaches further.
static void set_window(explorer *at, int64_t middle_ns, int64_t length_ns)
{
    const sb_period bounds = sb_period_join(at->home->window, at->home->capture->work_period);
    length_ns = SB_MIN(SB_MAX(length_ns, SHORTEST_WINDOW_NS), sb_period_ns(bounds));
    const int64_t begin_ns =
        SB_CLAMP(middle_ns - length_ns / 2, bounds.begin_ns, bounds.end_ns - length_ns);
    at->scope.window = (sb_period){begin_ns, begin_ns + length_ns};
    at->scope.is_whole = false;
    at->scope.range = NULL;
}

static void jump_to_gap(explorer *at, bool forward)
{
    if (at->tour_length == 0)
        return;
    at->tour_stop = forward             ? at->tour_stop % at->tour_length + 1
                    : at->tour_stop > 1 ? at->tour_stop - 1
                                        : at->tour_length;
    const sb_period gap = at->tour[at->tour_stop - 1].period;
    set_window(at, gap.begin_ns + sb_period_ns(gap) / 2,
               SB_MIN(sb_period_ns(gap), INT64_MAX / 4) * 4);
    at->view = SB_GAPS_TIMELINE;
    at->first_line = 0;
    at->shows_gap = true;
}

static void go_home(explorer *at)
{
    const sb_capture_gpu *gpu = at->scope.gpus;
    at->scope = *at->home;
    at->scope.gpus = gpu;
    at->scope.gpu_count = 1;
    at->tour_stop = 0;
    at->shows_gap = false;
}

static void switch_view(explorer *at, int view)
{
    at->view = (sb_gaps_view)(view % SB_GAPS_VIEW_COUNT);
    at->first_line = 0;
}

static bool press(explorer *at, int key, sb_error *error)
{
    const int64_t length_ns = sb_period_ns(at->scope.window);
    const int64_t middle_ns = at->scope.window.begin_ns + length_ns / 2;
    if (key == '+' || key == '=')
        set_window(at, middle_ns, length_ns / 2);
    else if (key == '-')
        set_window(at, middle_ns, SB_MIN(length_ns, SB_TIME_LIMIT_NS) * 2);
    else if (key == KEY_LEFT || key == 'h')
        set_window(at, middle_ns - length_ns / 4, length_ns);
    else if (key == KEY_RIGHT || key == 'l')
        set_window(at, middle_ns + length_ns / 4, length_ns);
    else if (key == KEY_UP || key == 'k' || key == KEY_PPAGE)
        at->first_line -= key == KEY_PPAGE ? LINES - 2 : 1;
    else if (key == KEY_DOWN || key == 'j' || key == KEY_NPAGE)
        at->first_line += key == KEY_NPAGE ? LINES - 2 : 1;
    else if (key == 'n' || key == 'p')
        jump_to_gap(at, key == 'n');
    else if (key == '0' || key == KEY_HOME)
        go_home(at);
    else if (key == '\t')
        switch_view(at, (int)at->view + 1);
    else if (key >= '1' && key < '1' + SB_GAPS_VIEW_COUNT)
        switch_view(at, key - '1');
    else if (key == 'g') {
        const size_t next = (size_t)(at->scope.gpus - at->home->gpus + 1) % at->home->gpu_count;
        at->scope.gpus = &at->home->gpus[next];
        return plan_tour(at, error);
    }
    return true;
}

static bool lay_out(explorer *at, sb_error *error)
{
    sb_page *page = &at->page;
    sb_page_free(page);
    page->width = SB_MAX(COLS, 40);
    if (!sb_gaps_lay_out(page, &at->scope, at->view, error))
        return false;
    if (at->view == SB_GAPS_TIMELINE && at->shows_gap) {
        sb_page_end_line(page);
        sb_page_add_line(page, SB_STYLE_HEADING, "Gap %zu of the longest %zu", at->tour_stop,
                         at->tour_length);
        sb_gaps_add_gap(page, at->scope.capture, &at->tour[at->tour_stop - 1]);
    }
    return true;
}

static void set_up_colours(void)
{
    static const short colours[SB_STYLE_COUNT] = {[SB_STYLE_GRAPHICS] = COLOR_CYAN,
                                                  [SB_STYLE_CUDA] = COLOR_GREEN,
                                                  [SB_STYLE_COPY] = COLOR_YELLOW,
                                                  [SB_STYLE_IDLE] = COLOR_RED};
    const char *refusal = getenv("NO_COLOR");
    if (!has_colors() || (refusal && *refusal))
        return;
    start_color();
    use_default_colors();
    for (int style = SB_STYLE_GRAPHICS; style < SB_STYLE_COUNT; style++)
        init_pair((short)style, colours[style], -1);
}

static void set_style(sb_style style)
{
    const attr_t weight = style == SB_STYLE_HEADING ? A_BOLD : style == SB_STYLE_FAINT ? A_DIM : 0;
    attr_set(weight, (short)(style >= SB_STYLE_GRAPHICS ? style : 0), NULL);
}

static void draw(explorer *at)
{
    const sb_glyph *glyphs = at->page.glyphs.items;
    const int room = LINES - 1;
    int line_count = 0;
    for (size_t i = 0; i < at->page.glyphs.count; i++)
        line_count += glyphs[i].bytes[0] == '\n';
    at->first_line = SB_MAX(SB_MIN(at->first_line, line_count - room), 0);

    erase();
    int y = -at->first_line, x = 0;
    for (size_t i = 0; i < at->page.glyphs.count && y < room; i++) {
        const bool is_ascii = !glyphs[i].bytes[1];
        if (glyphs[i].bytes[0] == '\n') {
            y++;
            x = 0;
        } else if (y >= 0 && x + glyphs[i].width <= COLS) {
            set_style(glyphs[i].style);
            mvaddstr(y, x, is_ascii || at->page.has_blocks ? glyphs[i].bytes : "?");
        }
        x += glyphs[i].width;
    }

    char keys[128];
    snprintf(keys, sizeof keys, " q quit  tab view  +/- zoom  h/l pan  n/p gap  0 reset%s%s ",
             at->home->gpu_count > 1 ? "  g GPU" : "", line_count > room ? "  j/k scroll" : "");
    attr_set(A_REVERSE, 0, NULL);
    mvaddnstr(room, 0, keys, COLS);
    refresh();
}

// 'q' at Ctrl-C, and when the terminal has gone away.
static int wait_for_key(void)
{
    int key = ERR;
    while (key == ERR)
        key = sb_interrupted() || !sb_terminal_columns(stdin) ? 'q' : getch();
    return key;
}

static bool follow_keys(explorer *at, sb_error *error)
{
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    curs_set(0);
    timeout(KEY_POLL_MS);
    set_up_colours();
    for (int key = 0; key != 'q'; key = wait_for_key()) {
        if (!press(at, key, error) || !lay_out(at, error))
            return false;
        draw(at);
    }
    return sb_check_interrupt(error);
}

bool sb_gaps_explore(const sb_gaps_scope *scope, bool has_blocks, sb_error *error)
{
    explorer at = {
        .home = scope, .scope = *scope, .view = SB_GAPS_TIMELINE, .page.has_blocks = has_blocks};
    at.scope.gpu_count = 1;
    if (!plan_tour(&at, error))
        return false;
    // ncurses would hold to these through a resize.
    unsetenv("COLUMNS");
    unsetenv("LINES");
    SCREEN *screen = newterm(NULL, stdout, stdin);
    if (!screen)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "TERM names no terminal known here; pass --width for plain text");
    const bool ok = follow_keys(&at, error);
    endwin();
    delscreen(screen);
    sb_page_free(&at.page);
    return ok;
}
