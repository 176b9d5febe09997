// probe_bloom cuda WIDTH HEIGHT RADIUS: convolves `scene` with `glare`, into `result`.
#include "examples/bloom/bloom.h"
#include "tests/examples/probe.h"

static sb_resource *image(probe *p, const char *name, VkFormat format, VkExtent3D size)
{
    const VkFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    return probe_create(p, &(sb_resource_desc){name, format, size.width, size.height,
                                               .usage = usage, .shared = true});
}

bool probe_run(probe *p)
{
    const uint32_t radius = p->numbers[2], side = 2 * radius + 1;
    const VkExtent3D size = {p->numbers[0], p->numbers[1], 1};
    sb_resource *glare = image(p, "glare", VK_FORMAT_R32G32B32A32_SFLOAT, (VkExtent3D){side, side});
    sb_resource *scene = image(p, "scene", VK_FORMAT_R16G16B16A16_SFLOAT, size);
    sb_resource *result = image(p, "result", VK_FORMAT_R16G16B16A16_SFLOAT, size);
    bloom *b = bloom_create(p->graph, size, radius, &p->error);
    bool ok = glare && scene && result && b && probe_upload(p, glare) && probe_upload(p, scene);

    // The last frame finds the planes as the one before it left them.
    for (int frame = 0; ok && frame < 3; frame++) {
        ok = sb_graph_begin_frame(p->graph, &p->error);
        if (!ok)
            break;
        if (frame == 0)
            bloom_set_glare(b, glare);
        else
            bloom_add(b, scene, result);
        sb_graph_keep(p->graph, frame == 0 ? glare : result);
        ok = sb_graph_submit(p->graph, &p->error);
    }
    ok = ok && probe_download(p, result);
    bloom_destroy(b);
    return ok;
}
