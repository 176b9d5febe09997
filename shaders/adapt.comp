// Moves the exposure towards the one that makes the scene's middle tones a light grey. Metering
// leaves out the darkest pixels and the brightest, so that neither shadows nor the sun decide it.
#version 450

#include "shaders/histogram_bins.h"

layout(local_size_x = SB_HISTOGRAM_BINS) in;

layout(binding = 0) readonly buffer histogram { uint bins[SB_HISTOGRAM_BINS]; };
layout(binding = 1) buffer exposure { float stops; };
layout(binding = 2) writeonly buffer readback { float stops_for_host; };
layout(push_constant) uniform constants { float share; };

// One longer than needed: older glslc gives an array of the same type as `bins` its stride, which
// shared memory may not have (VUID-StandaloneSpirv-None-10684).
shared uint running[SB_HISTOGRAM_BINS + 1];
shared float weighted[SB_HISTOGRAM_BINS];

void main()
{
    uint bin = gl_LocalInvocationIndex;
    uint count = bin == 0 ? 0 : bins[bin];

    // How many pixels are in this bin or a darker one.
    uint up_to = count;
    for (uint reach = 1; reach < SB_HISTOGRAM_BINS; reach *= 2) {
        running[bin] = up_to;
        barrier();
        up_to += bin >= reach ? running[bin - reach] : 0;
        barrier();
    }
    running[bin] = up_to;
    barrier();

    float total = float(running[SB_HISTOGRAM_BINS - 1]);
    float low = total * SB_METER_DARKEST_SHARE, high = total * (1.0 - SB_METER_BRIGHTEST_SHARE);
    float metered = clamp(float(up_to), low, high) - clamp(float(up_to - count), low, high);
    uint middle = (2 * (bin + SB_HISTOGRAM_FIRST) + 1) << (SB_HISTOGRAM_SHIFT - 1);
    weighted[bin] = metered * log2(uintBitsToFloat(middle));
    for (uint reach = SB_HISTOGRAM_BINS / 2; reach > 0; reach /= 2) {
        barrier();
        if (bin < reach)
            weighted[bin] += weighted[bin + reach];
    }

    if (bin == 0) {
        float before = share < 1.0 ? stops : 0.0;
        float goal = total > 0.0 ? log2(SB_METER_MIDDLE_TONE) - weighted[0] / (high - low) : before;
        stops_for_host = stops = mix(before, goal, share);
    }
}
