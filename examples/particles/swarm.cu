#include "cuda/glsl.cuh"
#include "examples/particles/layout.h"

constexpr float pi = 3.14159265f;
constexpr float gravity = 2; // the acceleration at the orb's surface, in radii a second squared
constexpr float inner = 1.45f, outer = 3.6f; // the ring's edges
constexpr unsigned strand_count = 160;

struct draw_command {
    unsigned vertex_count, instance_count, first_vertex, first_instance;
};

SB_FUNCTION vec3 operator+(vec3 a, vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

SB_FUNCTION vec3 load(const float *v)
{
    return vec3(v[0], v[1], v[2]);
}

SB_FUNCTION vec3 mix(vec3 a, vec3 b, float share)
{
    return a + (b - a) * clamp(share, 0, 1);
}

// Turns (a, b) in its plane.
SB_FUNCTION void turn(float &a, float &b, float radians)
{
    const float turned = a * cosf(radians) - b * sinf(radians);
    b = a * sinf(radians) + b * cosf(radians);
    a = turned;
}

// From 0 to 1, and the same for the same two numbers.
SB_FUNCTION float chance(unsigned seed, unsigned question)
{
    unsigned bits = seed * 8 + question + 1;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 15) * 0x9E3779B1u;
    return (bits >> 8) / 16777216.0f;
}

// The ring is made of strands. This is the place of a particle's strand, from 0 inside to 1
// outside.
SB_FUNCTION float place_of(unsigned i)
{
    const unsigned strand = i % strand_count;
    const float even = (strand + chance(strand, 7)) / strand_count;
    const float banded = even + 0.028f * sinf(10 * pi * even);
    const float stray = chance(i, 0) - chance(i, 1);
    return banded + 0.02f * stray * stray * stray;
}

// Puts each particle on an ellipse. Neighbouring ellipses are turned and tipped a little apart, so
// that they crowd into folds which stay while the particles flow through them.
extern "C" __global__ void scatter(particle *particles)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= SWARM_COUNT)
        return;
    const float place = place_of(i);
    const float axis = inner + (outer - inner) * place, eccentricity = 0.03f + 0.08f * place;

    // Kepler's equation, for times that are spread evenly over the orbit.
    const float mean_anomaly = 2 * pi * i / SWARM_COUNT;
    float anomaly = mean_anomaly;
    for (int round = 0; round < 4; round++)
        anomaly = mean_anomaly + eccentricity * sinf(anomaly);
    const float flat = sqrtf(1 - eccentricity * eccentricity);
    const float speed = sqrtf(gravity / axis) / (1 - eccentricity * cosf(anomaly));
    vec3 state[] = {vec3(cosf(anomaly) - eccentricity, 0, flat * sinf(anomaly)) * axis,
                    vec3(-sinf(anomaly), 0, flat * cosf(anomaly)) * speed};
    for (vec3 &v : state) {
        turn(v.x, v.z, 5 * place);
        turn(v.x, v.y, 0.09f * place);
        turn(v.x, v.z, 7 * place);
        turn(v.y, v.z, -0.68f); // the rest turns the whole ring towards the camera
        turn(v.x, v.y, 0.24f);
        turn(v.z, v.x, 2.1f);
    }
    particles[i] = {{state[0].x, state[0].y, state[0].z}, {state[1].x, state[1].y, state[1].z}};
}

extern "C" __global__ void empty(draw_command *command)
{
    *command = {0, 1, 0, 0};
}

SB_FUNCTION vec3 glow_of(unsigned i)
{
    const vec3 gold(2.6f, 1.3f, 0.35f), ember(1.7f, 0.28f, 0.12f), ice(0.15f, 0.55f, 1.5f);
    const float place = place_of(i);
    const vec3 color = mix(mix(gold, ember, place * 2.2f), ice, (place - 0.5f) * 3);
    return color * (chance(i, 2) < 0.001f ? 50 : 1);
}

extern "C" __global__ void advance(particle *particles, spark *sparks, draw_command *command,
                                   swarm_step step)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= SWARM_COUNT)
        return;

    // Drift, kick, drift: a leapfrog, under which orbits neither swell nor decay.
    vec3 p = load(particles[i].position), v = load(particles[i].velocity);
    p = p + v * (step.seconds / 2);
    const float nearness = rsqrtf(dot(p, p));
    v = v - p * (gravity * nearness * nearness * nearness * step.seconds);
    p = p + v * (step.seconds / 2);
    particles[i] = {{p.x, p.y, p.z}, {v.x, v.y, v.z}};

    const swarm_camera &camera = step.camera;
    const vec3 seen = p - load(camera.eye), right = load(camera.right), up = load(camera.up);
    const float x = dot(seen, right) / dot(right, right), y = dot(seen, up) / dot(up, up);
    const float w = dot(seen, load(camera.forward));
    if (w < camera.nearest || fabsf(x) > w || fabsf(y) > w)
        return;

    // A point is one pixel, so its light is spread over what that pixel covers at its distance.
    const float pixel_area = 4 * sqrtf(dot(right, right) * dot(up, up)) * w * w / step.pixel_count;
    const vec3 light = glow_of(i) * (7.0f / SWARM_COUNT / pixel_area);
    sparks[atomicAdd(&command->vertex_count, 1)] = {
        {x, -y, camera.nearest, w}, {light.x, light.y, light.z}, i};
}
