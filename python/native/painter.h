// A window's passes: from a letter to the picture that fills the window.
#pragma once

#include "passes/cube.h"
#include "python/native/mailbox.h"
#include "window/camera.h"

// Zeroed but for its graph, it paints black.
typedef struct sb_painter {
    sb_graph *graph;
    sb_resource *staging, *shared; // pixels arrive in one, from the host or from CUDA
    sb_resource *source;           // the last letter's pixels
    sb_cube cube;                  // if that was a sky
    sb_resource *scene;
    sb_resource *picture; // the result: RGBA8, with sRGB values
} sb_painter;

void sb_painter_destroy(sb_painter *painter);

// These two add to the frame being declared. The frame before it must have finished.

// The letter's pixels must last until this frame has finished too.
bool sb_painter_receive(sb_painter *painter, const sb_letter *letter, sb_error *error);

bool sb_painter_paint(sb_painter *painter, VkExtent2D size, const sb_camera *camera,
                      sb_error *error);
