// A mirror ball at distance 1, as large as it must be to have a given radius in the picture.
#version 450

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0) uniform samplerCube cube;
layout(binding = 1, rgba16f) uniform image2D scene;
layout(push_constant) uniform constants {
    vec4 right, up, forward;
    int radius_pixels;
};

const float reflectance = 0.7; // head on, as of polished steel

// Where the ray through a point, in pixels from the centre, goes after the ball; and in w, the
// cosine of the angle at which it met it. A ray that misses is taken to graze. Nothing here
// subtracts numbers near 1, so it holds in the narrowest view.
vec4 bounce(vec2 point)
{
    float pixel = 2.0 * length(right.xyz) / float(imageSize(scene).x);
    vec3 aside = pixel * (point.x * normalize(right.xyz) - point.y * normalize(up.xyz));
    float edge = pixel * float(radius_pixels);
    vec3 ray = normalize(forward.xyz + aside);
    // From the ball's centre to the nearest point of the ray, in radii.
    vec3 miss = (aside - dot(aside, aside) * forward.xyz) / (1.0 + dot(aside, aside)) *
                sqrt(1.0 + edge * edge) / edge;
    float cosine = sqrt(max(1.0 - dot(miss, miss), 0.0));
    return vec4(reflect(ray, normalize(miss - cosine * ray)), cosine);
}

void main()
{
    ivec2 size = imageSize(scene);
    ivec2 at = size / 2 - radius_pixels - 1 + ivec2(gl_GlobalInvocationID.xy);
    vec2 point = vec2(at) + 0.5 - 0.5 * vec2(size);
    float coverage = min(float(radius_pixels) + 0.5 - length(point), 1.0);
    if (coverage <= 0.0 || any(lessThan(at, ivec2(0))) || any(greaterThanEqual(at, size)))
        return;

    // Four rays a pixel. The angle between neighbours picks the mip, so the ball does not shimmer.
    vec4 rays[4];
    for (int i = 0; i < 4; i++)
        rays[i] = bounce(point + 0.5 * vec2(i & 1, i >> 1) - 0.25);
    float spread = max(distance(rays[0].xyz, rays[1].xyz), distance(rays[0].xyz, rays[2].xyz));
    float mip = log2(max(0.75 * spread * float(textureSize(cube, 0).x), 1.0));

    vec3 light = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        float fresnel = mix(reflectance, 1.0, pow(max(1.0 - rays[i].w, 1e-6), 5.0));
        light += 0.25 * fresnel * textureLod(cube, rays[i].xyz, mip).rgb;
    }
    imageStore(scene, at, vec4(mix(imageLoad(scene, at).rgb, light, coverage), 1.0));
}
