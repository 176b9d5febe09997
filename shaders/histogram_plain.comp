// What histogram.comp is measured against: a global atomic for each pixel, or only the reading.
#version 450

#include "shaders/histogram.glsl"

layout(constant_id = 0) const bool counts = true;

void main()
{
    uint sum = 0;
    for (int i = 0; i < pixels_a_thread; i++) {
        uint bin = bin_of_pixel(i);
        sum += bin;
        if (counts && bin != outside)
            atomicAdd(bins[bin], 1);
    }
    // Never true, but the compiler cannot know that and drop the reads.
    if (!counts && sum == uint(-pixel_step))
        bins[0] = sum;
}
