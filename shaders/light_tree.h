// Builds the tree of cells.

#include "shaders/light_gather.h"

SB_FUNCTION sb_cell merge_children(sb_bound bound, int depth, int index)
{
    vec4 light = vec4(0.0f), moment = vec4(0.0f);
    int first = SB_TREE_START(depth + 1) + 4 * index;
    SB_UNROLL
    for (int child = 0; child < 4; child++) {
        vec4 place = load_cell(bound, first + child, 1);
        light = light + load_cell(bound, first + child, 0);
        moment = moment + vec4(place.x, place.y, place.z, 1.0f) * place.w;
    }
    sb_cell cell = {light, moment};
    return cell;
}

// Takes `place` as a sum, and stores it as a mean.
SB_FUNCTION void put_cell(sb_bound bound, int depth, int index, sb_cell sum)
{
    vec4 mean = sum.place * (1.0f / sum.place.w);
    store_cell(bound, SB_TREE_START(depth) + index, 0, sum.light);
    store_cell(bound, SB_TREE_START(depth) + index, 1, vec4(mean.x, mean.y, mean.z, sum.place.w));
}

// A group of 64 threads makes 64 cells of p.depth, then their 16, 4 and 1 ancestors.
SB_FUNCTION void build_tree(sb_bound bound, sb_light_parameters p, int group, int thread)
{
    int grid = SB_TREE_ROOT_GRID << p.depth, index = 64 * group + thread;
    if (p.source_size > 0) {
        int within = index & (grid * grid - 1);
        put_cell(bound, p.depth, index,
                 gather(bound, p, grid, index / (grid * grid), even_bits(within),
                        even_bits(within >> 1)));
    } else {
        put_cell(bound, p.depth, index, merge_children(bound, p.depth, index));
    }
    for (int up = 1; up < SB_TREE_DEPTHS_A_PASS && up <= p.depth; up++) {
        memoryBarrierBuffer();
        barrier();
        int count = 64 >> (2 * up);
        if (thread < count)
            put_cell(bound, p.depth - up, count * group + thread,
                     merge_children(bound, p.depth - up, count * group + thread));
    }
}
