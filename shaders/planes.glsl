// The glsl path from a video's planes. Its twin is cuda/planes.cu. The file that includes this
// declares binding 0, and defines store.

#include "shaders/planes_parameters.h"

layout(local_size_x = 16, local_size_y = 16) in;
layout(constant_id = 0) const int shape = 0;
layout(constant_id = 1) const int flags = 0;

layout(binding = 1) readonly buffer planes { int words[]; };
layout(push_constant) uniform constants { sb_planes_parameters parameters; };

#define SB_FUNCTION
#define sb_images int

int word_at(sb_images unused, int index)
{
    return words[index];
}

sb_planes_parameters parameters_of(sb_images unused)
{
    sb_planes_parameters p = parameters;
    p.flags = flags; // as a constant, so that the other formats compile away
    return p;
}

#include "shaders/planes_math.h"

void main()
{
    fill_from_planes(0, shape, int(gl_GlobalInvocationID.x), int(gl_GlobalInvocationID.y));
}
