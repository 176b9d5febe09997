#version 450
// Each instance is one box of a 64 by 64 grid, as a strip of 14 vertices. The first is the ground.

layout(push_constant) uniform Frame { float time; };
layout(location = 0) out vec3 position;
layout(location = 1) flat out vec3 paint;

const vec3 corners[14] = {
    {0, 1, 1}, {1, 1, 1}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}, {1, 1, 1}, {1, 1, 0},
    {0, 1, 1}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
};

float random(uint salt)
{
    uint bits = (uint(gl_InstanceIndex) * 4 + salt) * 0x9E3779B9u;
    bits = (bits ^ bits >> 15) * 0x85EBCA6Bu;
    return float((bits ^ bits >> 13) >> 8) / (1 << 24);
}

mat2 turn(float radians)
{
    return mat2(cos(radians), sin(radians), -sin(radians), cos(radians));
}

void main()
{
    const vec3 corner = corners[gl_VertexIndex];
    const vec2 lot = 3 * vec2(gl_InstanceIndex % 64 - 20, gl_InstanceIndex / 64);
    const float height = 0.5 + 2 * random(0) + 8 * pow(random(1), 14);
    position = vec3(lot.x, 0, lot.y) + corner * vec3(2, height, 2);
    paint = mix(vec3(0.85, 0.45, 0.3), vec3(0.9, 0.88, 0.8), random(2));
    if (gl_InstanceIndex == 0) {
        position = (corner - vec3(0.5, 1, 0.1)) * vec3(800, 1, 500);
        paint = vec3(0.2);
    }

    vec3 seen = position - vec3(2.5, 9, time - 3);
    seen.xz = turn(0.06 * time) * seen.xz;
    seen.yz = turn(-0.25) * seen.yz;
    gl_Position = vec4(seen.x * 1.8 * 9 / 16, seen.y * -1.8, 1, seen.z);
}
