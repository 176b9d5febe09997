// A luminance histogram in three stages: subgroup, shared memory, buffer. Neighbouring pixels
// mostly share a bin, which is the worst case for atomics, so a subgroup adds all that agree with
// its first lane at once. Nothing here depends on the size of a subgroup.
#version 450
#extension GL_KHR_shader_subgroup_ballot : require

#include "shaders/histogram.glsl"

shared uint counts[SB_HISTOGRAM_BINS + 1]; // one for each thread, and one for `outside`

void main()
{
    uint found[pixels_a_thread];
    for (int i = 0; i < pixels_a_thread; i++)
        found[i] = bin_of_pixel(i);

    counts[gl_LocalInvocationIndex] = 0;
    barrier();
    for (int i = 0; i < pixels_a_thread; i++) {
        bool agrees = found[i] == subgroupBroadcastFirst(found[i]);
        uint agreeing = subgroupBallotBitCount(subgroupBallot(agrees));
        if (subgroupElect() || !agrees)
            atomicAdd(counts[found[i]], agrees ? agreeing : 1);
    }
    barrier();

    uint count = counts[gl_LocalInvocationIndex];
    if (count != 0)
        atomicAdd(bins[gl_LocalInvocationIndex], count);
}
