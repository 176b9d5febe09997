// What shaders/light_math.h asks of GLSL. A shader names the bindings that it has, then includes
// this. The twin of these shaders is cuda/lighting.cu.
#extension GL_EXT_control_flow_attributes : require

#define SB_FUNCTION
#define SB_SHARED shared
#define SB_UNROLL [[unroll]]
#define sb_bound int

#include "shaders/half.glsl"
#include "shaders/light_parameters.h"

layout(push_constant) uniform constants { sb_light_parameters parameters; };

#ifdef SOURCE_BINDING
layout(binding = SOURCE_BINDING) uniform sampler2DArray source;

vec4 fetch_texel(sb_bound unused, int face, int i, int j)
{
    return texelFetch(source, ivec3(i, j, face), 0);
}
#endif

#ifdef TREE_BINDING
layout(binding = TREE_BINDING) TREE_ACCESS buffer tree { vec4 cells[]; };

vec4 load_cell(sb_bound unused, int index, int part)
{
    return cells[2 * index + part];
}
#endif

#ifdef TABLE_BINDING
layout(binding = TABLE_BINDING) writeonly uniform image2D table;

void store_texel(sb_bound unused, int target, int face, int i, int j, vec4 color)
{
    imageStore(table, ivec2(i, j), round_for_store(color, parameters.target_flags));
}
#endif
