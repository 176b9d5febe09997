// skybridge graph: the plan of one of the viewer's frames, once they have become alike.
#include "app/commands.h"
#include "app/console.h"
#include "app/graph/report.h"
#include "app/view/options.h"
#include "window/present.h"

enum {
    STEADY_FRAME = 10 // by which every cube of any ring has been round twice
};

static bool declare_frames(sb_stage *stage, const sb_view_options *options, sb_resource *screen,
                           sb_error *error)
{
    // The size and the kind of the built-in sky. With no GPU, none of this takes memory.
    const sb_panorama sky = {.image = {4096, 2048, SB_PIXEL_RGBA16F}, .scale = 1, .hdr = true};
    // With no GPU, any handle stands for the semaphore that the display signals.
    const sb_swapchain_image window = {screen, .acquired = (VkSemaphore)screen};
    if (!sb_stage_set_panorama(stage, &sky, sb_natural_face_size(sky.image.width, false),
                               options->cubes, error) ||
        !sb_stage_set_size(stage, options->window, error) ||
        !sb_stage_set_atlas(stage, &(sb_image){1, 1}, error) ||
        !sb_stage_prepare(stage, &options->shot, error))
        return false;
    for (int frame = 0; frame < STEADY_FRAME; frame++) {
        if (!sb_graph_begin_frame(stage->graph, error))
            return false;
        sb_stage_declare(stage, &options->shot, 0);
        sb_stage_declare_hud(stage, 1);
        sb_add_present(stage->graph, stage->picture, &window);
        if (!sb_graph_submit(stage->graph, error))
            return false;
    }
    return true;
}

static cJSON *plan_frame(const sb_view_options *options, sb_error *error)
{
    sb_graph *graph = sb_graph_create(&(sb_graph_desc){0}, error);
    const sb_resource_desc window = {"swapchain", VK_FORMAT_B8G8R8A8_UNORM, options->window.width,
                                     options->window.height};
    sb_resource *screen = graph ? sb_resource_create(graph, &window, error) : NULL;
    sb_stage stage = {0};
    cJSON *report = NULL;
    if (screen && sb_stage_init(&stage, graph, error) &&
        declare_frames(&stage, options, screen, error)) {
        report = cJSON_CreateObject();
        cJSON_AddStringToObject(report, "path", sb_path_names[options->shot.path]);
        cJSON_AddNumberToObject(report, "cubes", options->cubes);
        cJSON_AddStringToObject(report, "view", sb_view_names[options->shot.view]);
        cJSON_AddNumberToObject(report, "frame", (double)sb_graph_frame(graph));
        sb_describe_frame(report, graph);
    }
    sb_stage_destroy(&stage);
    sb_resource_destroy(screen);
    sb_graph_destroy(graph);
    return report;
}

int sb_command_graph(int argc, char **argv)
{
    sb_view_options options = sb_view_default_options();
    options.engine.path = SB_PATH_CUDA;
    int view = SB_VIEW_SKY;
    bool dot = false;
    const sb_cli cli = {
        .usage = "graph [OPTIONS]",
        .about = "Prints what the frame graph derives for a steady frame of the viewer: batches,\n"
                 "barriers, ownership transfers and timeline values. It needs no GPU.",
        .options = (sb_option[]){SB_OPTION_PATH(options.engine),
                                 SB_OPTION_CUBES(options),
                                 SB_OPTION_VIEW(view),
                                 {"dot", .help = "draw it, for Graphviz", .flag = &dot},
                                 {"json", .help = "print it as JSON", .flag = &options.json},
                                 {0}},
    };
    sb_operands operands;
    if (!sb_cli_parse(&cli, argc, argv, &operands))
        return operands.exit_status;
    if (dot && options.json) {
        sb_say("--dot and --json cannot be combined");
        return SB_EXIT_USAGE;
    }
    options.shot.path = (sb_path)options.engine.path;
    options.shot.other_path = options.shot.path == SB_PATH_GLSL ? SB_PATH_CUDA : SB_PATH_GLSL;
    options.shot.view = (sb_view)view;

    sb_error error;
    cJSON *report = plan_frame(&options, &error);
    if (!report)
        return sb_say_error(&error);
    if (options.json) {
        sb_json_print(report);
        return SB_EXIT_DONE;
    }
    (dot ? sb_print_frame_dot : sb_print_frame_text)(report);
    cJSON_Delete(report);
    return SB_EXIT_DONE;
}
