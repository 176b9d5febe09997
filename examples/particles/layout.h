// What the host and the kernels agree on. Lengths are in radii of the orb, which is at the origin.
#pragma once

enum {
    SWARM_COUNT = 1000000
};

typedef struct particle {
    float position[3], velocity[3];
} particle;

// A vertex: one particle that is in view.
typedef struct spark {
    float clip[4];
    float light[3];
    unsigned particle;
} spark;

// The ray through (x, y) on the screen, each from -1 to 1 with y up, is forward + x * right + y *
// up from the eye. Depth is reversed: it is `nearest` over the distance along `forward`.
typedef struct swarm_camera {
    float right[4], up[4], forward[4];
    float eye[3];
    float nearest;
} swarm_camera;

typedef struct swarm_step {
    swarm_camera camera;
    float seconds;
    float pixel_count; // of the picture
} swarm_step;
