// How many codes apart two texels are, in their worst colour channel.

layout(local_size_x = 16, local_size_y = 8) in;
layout(constant_id = 0) const bool halves = false;

// Halves that are not negative are in the same order as their bits.
int code_of(float value)
{
    return halves ? int(packHalf2x16(vec2(value, 0.0)) & 0x7FFFu) : int(value * 255.0 + 0.5);
}

int codes_apart(vec4 a, vec4 b)
{
    ivec3 apart = abs(ivec3(code_of(a.r), code_of(a.g), code_of(a.b)) -
                      ivec3(code_of(b.r), code_of(b.g), code_of(b.b)));
    return max(apart.r, max(apart.g, apart.b));
}
