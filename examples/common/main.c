// Runs the three functions of examples/example.h as a demo.
#include "examples/common/demo.h"
#include "examples/example.h"

static bool create(const demo_setup *setup, sb_error *error)
{
    return example_create(setup->graph, setup->size, error);
}

static void declare(const demo_frame *frame)
{
    example_declare(frame->graph, frame->skybox, frame->tonemap);
}

int main(int argc, char **argv)
{
    const demo_desc example = {
        .about = "Draws a panorama through a pass.",
        .camera.fov_degrees = 90,
        .create = create,
        .destroy = example_destroy,
        .declare = declare,
    };
    return demo_run(&example, argc, argv);
}
