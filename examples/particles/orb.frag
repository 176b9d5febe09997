// A ball of dark glass, of radius 1, traced for each pixel.
#version 450

layout(binding = 0) uniform samplerCube sky;
layout(push_constant) uniform swarm_camera { vec4 right, up, forward; vec3 eye; float nearest; };

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 color;

void main()
{
    vec3 ray = normalize(forward.xyz + screen.x * right.xyz + screen.y * up.xyz);
    float to_closest = -dot(eye, ray), miss = length(eye + to_closest * ray);
    float coverage = clamp(0.5 + (1.0 - miss) / fwidth(miss), 0.0, 1.0);
    if (coverage == 0.0)
        discard;
    float facing = sqrt(max(1.0 - miss * miss, 0.0));
    vec3 hit = eye + (to_closest - facing) * ray;

    // Below the horizon it shows the sky again, as still water would.
    vec3 mirrored = reflect(ray, normalize(hit));
    vec3 light = textureLod(sky, vec3(mirrored.x, abs(mirrored.y), mirrored.z), 0.0).rgb;
    light *= mix(0.3, 1.0, smoothstep(-0.05, 0.05, mirrored.y));
    light *= mix(0.5, 1.0, pow(1.0 - facing, 5.0)); // Schlick's Fresnel term

    color = vec4(light, 1.0) * coverage;
    gl_FragDepth = nearest / dot(hit - eye, forward.xyz);
}
