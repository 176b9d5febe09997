#include "examples/particles/swarm.h"

extern const sb_cuda_code swarm_cu;

bool swarm_init(swarm *s, sb_graph *graph, sb_executor executor, sb_error *error)
{
    const bool shared = executor == SB_CUDA;
    const sb_resource_desc particles_desc = {
        "particles", .size_bytes = SWARM_COUNT * sizeof(particle), .shared = shared};
    const sb_resource_desc sparks_desc = {"sparks", .size_bytes = SWARM_COUNT * sizeof(spark),
                                          .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                                          .shared = shared};
    const sb_resource_desc command_desc = {"command", .size_bytes = sizeof(VkDrawIndirectCommand),
                                           .usage = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                                           .shared = shared};
    *s = (swarm){graph, executor};
    s->particles = sb_resource_create(graph, &particles_desc, error);
    s->sparks = s->particles ? sb_resource_create(graph, &sparks_desc, error) : NULL;
    s->command = s->sparks ? sb_resource_create(graph, &command_desc, error) : NULL;
    return s->command;
}

void swarm_destroy(swarm *s)
{
    sb_resource_destroy(s->command);
    sb_resource_destroy(s->sparks);
    sb_resource_destroy(s->particles);
}

static void launch(sb_pass *pass, const char *name, uint32_t thread_count, sb_blob parameters)
{
    const sb_kernel kernel = {&swarm_cu, name, .threads = {thread_count > 1 ? 256 : 1, 1, 1}};
    sb_pass_launch(pass, &kernel, sb_groups_for(thread_count, 1, kernel.threads), parameters);
}

static void scatter(sb_pass *pass, const void *data)
{
    (void)data;
    launch(pass, "scatter", SWARM_COUNT, (sb_blob){0});
}

static void empty(sb_pass *pass, const void *data)
{
    (void)data;
    launch(pass, "empty", 1, (sb_blob){0});
}

static void advance(sb_pass *pass, const void *step)
{
    launch(pass, "advance", SWARM_COUNT, (sb_blob){step, sizeof(swarm_step)});
}

// A pass for each kernel: a stream orders its launches, but inline ones need a barrier in between.
void swarm_add_step(swarm *s, const swarm_step *step)
{
    const sb_pass_desc passes[] = {
        {"scatter", s->executor, {{s->particles, SB_ACCESS_STORAGE_WRITE}}, scatter},
        {"empty", s->executor, {{s->command, SB_ACCESS_STORAGE_WRITE}}, empty},
        {"advance",
         s->executor,
         {{s->particles, SB_ACCESS_STORAGE_READ_WRITE},
          {s->sparks, SB_ACCESS_STORAGE_WRITE},
          {s->command, SB_ACCESS_STORAGE_READ_WRITE}},
         advance,
         SB_BLOB(*step)},
    };
    if (!s->scattered)
        sb_graph_add_pass(s->graph, &passes[0]);
    sb_graph_add_pass(s->graph, &passes[1]);
    sb_graph_add_pass(s->graph, &passes[2]);
    s->scattered = true;
}
