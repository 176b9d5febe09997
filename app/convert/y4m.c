#include "app/convert/y4m.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/process.h"

bool sb_y4m_check(const sb_convert_options *options, sb_error *error)
{
    const sb_convert_options *o = options;
    const bool exposed = o->exposure.automatic || o->exposure.stops != 0;
    const char *unfit = o->mips                             ? "--mips"
                        : o->quality                        ? "--quality"
                        : o->format != SB_STORED_AUTO       ? "--format"
                        : exposed                           ? "--exposure"
                        : o->skip_existing                  ? "--skip-existing"
                        : o->look_count > 1                 ? "a second --look"
                        : strstr(o->output, "{face}")       ? "{face}"
                        : strstr(o->output, "{frame}")      ? "{frame}"
                        : o->json && sb_convert_is_piped(o) ? "--json"
                                                            : NULL;
    if (unfit)
        return sb_fail(error, SB_ERROR_USAGE, "%s does not go with Y4M%s", unfit,
                       sb_convert_is_piped(o) ? " on standard output" : "");
    return !sb_convert_is_piped(o) || sb_terminal_columns(stdout) == 0 ||
           sb_fail(error, SB_ERROR_USAGE, "Y4M is not for a terminal; pipe it into an encoder");
}

sb_video_color sb_y4m_color(sb_video_color source)
{
    if (source.red_share == 0) // RGB
        return (sb_video_color){0.2126F, 0.0722F, .bits = source.bits > 8 ? 10 : 8};
    return source;
}

bool sb_y4m_open(sb_y4m *y4m, const sb_convert_plan *plan, size_t input, const sb_video_info *info,
                 const sb_yuv_job *job, sb_error *error)
{
    const sb_convert_options *options = &plan->options;
    char *path = sb_convert_output_path(plan, input, 0, error);
    const bool opened =
        path && sb_path_make_parents(path, error) &&
        sb_output_open(&y4m->output, sb_convert_is_piped(options) ? "/dev/stdout" : path, error);
    free(path);
    if (!opened)
        return false;
    y4m->frame_bytes = sb_yuv_bytes(job);
    char depth[16] = "jpeg"; // which is how 8 bits with centred chroma are named
    if (job->color.bits > 8)
        snprintf(depth, sizeof depth, "p%u", job->color.bits);
    const VkExtent2D size = sb_yuv_size(job);
    fprintf(y4m->output.stream, "YUV4MPEG2 W%u H%u F%u:%llu Ip A1:1 C420%s XCOLORRANGE=%s\n",
            size.width, size.height, info->rate_numerator,
            (unsigned long long)info->rate_denominator * SB_MAX(options->every, 1), depth,
            job->color.full_range ? "FULL" : "LIMITED");
    return true;
}

// A failed write is explained by the commit, which then closes the output.
bool sb_y4m_write(sb_y4m *y4m, const void *planes, sb_error *error)
{
    FILE *stream = y4m->output.stream;
    fputs("FRAME\n", stream);
    fwrite(planes, 1, y4m->frame_bytes, stream);
    return (fflush(stream) == 0 && !ferror(stream)) || sb_output_commit(&y4m->output, error);
}

bool sb_y4m_close(sb_y4m *y4m, bool ok, sb_error *error)
{
    if (ok && y4m->output.stream)
        return sb_output_commit(&y4m->output, error);
    sb_output_discard(&y4m->output);
    return ok;
}
