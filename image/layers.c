#include "image/layers.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_BYTES = 512, // a part's name and a channel's
    MAX_CHANNELS = 4096
};

typedef enum role {
    RED,
    GREEN,
    BLUE,
    ALPHA,
    X,
    Y, // luminance, unless there is an X
    Z,
    CHROMA,
    OTHER,
    ROLE_COUNT
} role;

// What a name says of a layer, from worst to best.
typedef enum promise {
    DATA,
    UNKNOWN,
    LIKELY,
    FINISHED
} promise;

// The channels of one part that differ only in their last word.
typedef struct group {
    const sb_channel *first;
    size_t prefix_bytes;
    const char *channels[ROLE_COUNT];
} group;

typedef struct candidate {
    sb_layer layer;
    char name[NAME_BYTES];
    const char *view;
    bool unprefixed;
    promise promise;
    int score;
} candidate;

static void lower(const char *text, char lowered[NAME_BYTES])
{
    snprintf(lowered, NAME_BYTES, "%s", text);
    for (; *lowered; lowered++)
        *lowered = (char)tolower((unsigned char)*lowered);
}

// Whether `words` stands in `text` with no letter on either side.
static bool has_words(const char *text, const char *words)
{
    for (const char *at = text; *at && (at = strstr(at, words)); at++)
        if ((at == text || !isalpha((unsigned char)at[-1])) &&
            !isalpha((unsigned char)at[strlen(words)]))
            return true;
    return false;
}

// A word of up to three letters has to stand alone.
static bool mentions(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) > 3 ? strstr(text, *words) != NULL : has_words(text, *words))
            return true;
    return false;
}

// The last word counts most, since those before it may be the artist's: "Shadows.Combined".
static promise judge_name(const char *name, const char *view)
{
    static const char *const finished[] = {"combined", "beauty", "composite", "final", "rgb",
                                           "rgba",     "ci",     "c",         NULL};
    static const char *const likely[] = {"image", "colo", "main", "denoised", "render", NULL};
    static const char *const surfaces[] = {"base",  "diff",    "gloss", "spec",
                                           "trans", "subsurf", NULL};
    static const char *const data[] = {
        "albedo",   "normal", "depth", "occl",  "ao",   "position", "vector", "motion",
        "velocity", "crypto", "mask",  "matte", "mist", "shadow",   "rough",  "variance",
        "index",    "id",     "uv",    "n",     "p",    "z",        "nrm",    NULL};
    char text[NAME_BYTES];
    lower(name, text);
    char *dot = strrchr(text, '.');
    if (dot && strcmp(name + (dot + 1 - text), view) == 0) {
        *dot = '\0';
        dot = strrchr(text, '.');
    }
    const char *last = dot ? dot + 1 : text;
    // A surface's colour is albedo, however it is spelled: DiffCol, Diffuse Color, base_color.
    if (mentions(last, data) || (mentions(last, surfaces) && strstr(last, "col")))
        return DATA;
    if (mentions(last, finished))
        return FINISHED;
    return mentions(text, data) ? DATA : mentions(last, likely) ? LIKELY : UNKNOWN;
}

// A channel with no known last word is a layer of its own.
static role find_role(const char *name, size_t *prefix_bytes)
{
    static const char *const words[OTHER][2] = {{"r", "red"},   {"g", "green"}, {"b", "blue"},
                                                {"a", "alpha"}, {"x", "x"},     {"y", "luminance"},
                                                {"z", "z"},     {"ry", "by"}};
    size_t start = strlen(name);
    *prefix_bytes = start;
    while (start > 0 && name[start - 1] != '.' && name[start - 1] != '_')
        start--;
    char word[NAME_BYTES];
    lower(name + start, word);
    for (role r = RED; r < OTHER; r++) {
        if (strcmp(word, words[r][0]) == 0 || strcmp(word, words[r][1]) == 0) {
            *prefix_bytes = start > 0 ? start - 1 : 0;
            return r;
        }
    }
    return OTHER;
}

static size_t find_groups(const sb_channel *channels, size_t count, group *groups)
{
    size_t group_count = 0;
    for (const sb_channel *channel = channels; channel < channels + count; channel++) {
        size_t bytes;
        const role r = find_role(channel->name, &bytes);
        group *g = groups;
        while (g < groups + group_count &&
               (g->first->part != channel->part || g->prefix_bytes != bytes ||
                strncmp(g->first->name, channel->name, bytes) != 0))
            g++;
        if (g == groups + group_count)
            groups[group_count++] = (group){channel, bytes};
        if (!g->channels[r])
            g->channels[r] = channel->name;
    }
    return group_count;
}

static void name_candidate(const group *g, const char *otherwise, candidate *out)
{
    const char *part = g->first->part_name, *prefix = g->first->name;
    // Blender repeats the part's name in its channels.
    if (g->prefix_bytes >= strlen(part) && strncmp(prefix, part, strlen(part)) == 0)
        part = "";
    snprintf(out->name, sizeof out->name, "%s%s%.*s", part, *part && g->prefix_bytes ? "." : "",
             (int)g->prefix_bytes, prefix);
    if (!*out->name)
        snprintf(out->name, sizeof out->name, "%s", otherwise);
}

// False for a group with nothing to show, such as a lone alpha.
static bool describe(const group *g, candidate *out)
{
    const char *const *c = g->channels;
    const bool colour = c[RED] || c[GREEN] || c[BLUE], vector = !colour && c[X];
    const char *single = c[Y] ? c[Y] : c[OTHER] ? c[OTHER] : c[Z];
    if (!colour && !vector && !single)
        return false;
    *out = (candidate){{g->first->part, {single, NULL, NULL, c[ALPHA]}, !colour && !vector},
                       .view = g->first->view,
                       .unprefixed = g->prefix_bytes == 0};
    if (!out->layer.grey)
        memcpy(out->layer.channels, colour ? &c[RED] : &c[X], 3 * sizeof *c);
    name_candidate(g, colour ? "RGB" : vector ? "XYZ" : single, out);

    if (vector || (!colour && !c[Y]))
        out->promise = DATA;
    else if (out->unprefixed && !*g->first->part_name)
        out->promise = FINISHED;
    else
        out->promise = judge_name(out->name, out->view);
    const int fullness = c[RED] && c[GREEN] && c[BLUE] ? 2 : colour || c[Y] ? 1 : 0;
    out->score = 8 * (int)out->promise + 2 * fullness + out->unprefixed;
    return true;
}

// 0 if the layer is not the one asked for. Its whole name counts for more than a part of it.
static int match(const candidate *c, const char *asked)
{
    if (!asked || strcmp(c->name, asked) == 0)
        return 3;
    char name[NAME_BYTES], words[NAME_BYTES];
    lower(c->name, name);
    lower(asked, words);
    return strcmp(name, words) == 0 ? 2 : has_words(name, words);
}

static void append_name(char *list, size_t list_bytes, const char *name)
{
    const size_t used = strlen(list);
    if (used + strlen(name) + sizeof ", , ..." <= list_bytes)
        snprintf(list + used, list_bytes - used, "%s%s", used ? ", " : "", name);
    else if (!strstr(list, "..."))
        snprintf(list + used, list_bytes - used, "%s...", used ? ", " : "");
}

// The view that --eye asks for, if the file has it.
static const char *find_view(const group *groups, size_t count, sb_eye eye)
{
    const char *view = eye == SB_EYE_LEFT ? "left" : "right";
    for (size_t i = 0; eye != SB_EYE_NONE && i < count; i++)
        if (strcmp(groups[i].first->view, view) == 0)
            return view;
    return NULL;
}

static bool choose(const group *groups, size_t count, const sb_input_options *options,
                   sb_image_notes *notes, sb_layer *layer, sb_error *error)
{
    const char *view = find_view(groups, count, options->eye);
    candidate best = {.score = -1}, next;
    char names[600] = "", few_names[160] = "";
    size_t candidate_count = 0;
    bool tied = false;
    for (size_t i = 0; i < count; i++) {
        if (!describe(&groups[i], &next) || (view && strcmp(next.view, view) != 0))
            continue;
        candidate_count++;
        append_name(names, sizeof names, next.name);
        append_name(few_names, sizeof few_names, next.name);
        const int closeness = match(&next, options->layer);
        next.score += 100 * closeness;
        if (closeness == 0 || next.score < best.score)
            continue;
        tied = next.score == best.score;
        if (!tied)
            best = next;
    }
    if (candidate_count == 0)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it has neither RGB nor luminance channels");
    if (best.score < 0)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it has no layer '%s', only %s", options->layer,
                       names);

    const bool is_default = best.unprefixed && best.layer.part == 0;
    const bool obvious = best.promise != DATA && (candidate_count == 1 || is_default);
    if (tied || (!options->layer && !obvious))
        sb_image_notes_add(notes, "took the layer %.60s; --layer chooses among %s", best.name,
                           few_names);
    *layer = best.layer;
    layer->one_eye = view != NULL;
    return true;
}

bool sb_layer_choose(const sb_channel *channels, size_t count, const sb_input_options *options,
                     sb_image_notes *notes, sb_layer *layer, sb_error *error)
{
    if (count > MAX_CHANNELS)
        return sb_fail(error, SB_ERROR_LIMIT, "it has %zu channels, past the limit of %d", count,
                       MAX_CHANNELS);
    group *groups = sb_allocate(count + 1, sizeof *groups, error);
    const bool ok = groups && choose(groups, find_groups(channels, count, groups), options, notes,
                                     layer, error);
    free(groups);
    return ok;
}
