// Two triangles for each shape. Instancing would leave most of a warp idle.
#version 450

struct shape {
    vec2 corner, size;
    float radius;
    uint color;
    ivec2 atlas;
};

layout(binding = 0) readonly buffer list { shape shapes[]; };
layout(push_constant) uniform constants { vec2 picture_size; };

layout(location = 0) out vec2 place; // a glyph's texel, or the way from a rectangle's centre
layout(location = 1) flat out vec3 outline; // half the size, and the radius: -1 for a glyph
layout(location = 2) flat out vec4 color;

const vec2 corners[6] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};

void main()
{
    shape s = shapes[gl_VertexIndex / 6];
    vec2 within = corners[gl_VertexIndex % 6] * s.size;
    gl_Position = vec4((s.corner + within) / picture_size * 2.0 - 1.0, 0.0, 1.0);

    bool is_glyph = s.atlas.x >= 0;
    place = within + (is_glyph ? vec2(s.atlas) : -0.5 * s.size);
    outline = vec3(0.5 * s.size, is_glyph ? -1.0 : s.radius);
    color = unpackUnorm4x8(s.color).wzyx;
    color.rgb *= color.a;
}
