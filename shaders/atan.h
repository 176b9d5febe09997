// The arctangent that both APIs use, in turns. GLSL's own may be off by 4096 ulp, and CUDA's spends
// most of its instructions on cases that cannot arise here. This is C too, so that a test can try
// every float: the error is below 6e-8 turns, or 1/500 of a pixel in the widest panorama.

// For |x| <= 1: a minimax polynomial of degree 13.
SB_FUNCTION float atan_unit_turns(float x)
{
    float x2 = x * x;
    float sum = 0.0010841288f;
    sum = fma(sum, x2, -0.0053482726f);
    sum = fma(sum, x2, 0.0126724952f);
    sum = fma(sum, x2, -0.021061515f);
    sum = fma(sum, x2, 0.0315251168f);
    sum = fma(sum, x2, -0.0530262381f);
    sum = fma(sum, x2, 0.159154324f);
    return sum * x;
}

// From -1/2 to 1/2. At the origin, 0.
SB_FUNCTION float atan2_turns(float y, float x)
{
    float larger = max(max(abs(x), abs(y)), 1e-30f);
    float turns = atan_unit_turns(min(abs(x), abs(y)) / larger);
    turns = abs(y) > abs(x) ? 0.25f - turns : turns;
    turns = x < 0.0f ? 0.5f - turns : turns;
    return y < 0.0f ? -turns : turns;
}
