#include "app/convert/job.h"

#include <stdlib.h>

#include "base/path.h"
#include "image/pixel.h"

const char *const sb_convert_stage_names[] = {"inspect", "decode", "gpu", "encode"};

// Four faces go round the horizon, so a quarter of the width keeps the detail there.
static uint32_t natural_size(const sb_image *panorama)
{
    return SB_MAX(panorama->width / 4, 1);
}

// Bilinear taps skip pixels when shrinking. Even at the natural size they weigh pixels unevenly,
// which a photograph forgives and a sun of a few pixels does not.
static sb_filter choose_filter(const sb_image *panorama, uint32_t size)
{
    const uint32_t natural = natural_size(panorama);
    return size < natural || (size == natural && panorama->linear) ? SB_FILTER_AREA
                                                                   : SB_FILTER_BILINEAR;
}

static void choose_cube(sb_convert_job *job)
{
    const sb_convert_options *options = &job->plan->options;
    const sb_image *panorama = &job->panorama;
    const uint32_t size = options->size ? options->size : natural_size(panorama);
    job->cube = (sb_cube_desc){
        .size = size,
        // Halves would keep only 11 of the 16 bits.
        .format = panorama->format == SB_PIXEL_RGBA16 ? SB_PIXEL_RGBA32F : panorama->format,
        .mips = options->mips,
        .filter = options->filter == SB_CONVERT_AUTO ? choose_filter(panorama, size)
                                                     : (sb_filter)options->filter,
        .panorama_width = panorama->width,
    };
    size_t cube_bytes = 0;
    do {
        const size_t level_size = size >> job->level_count++;
        cube_bytes += SB_FACE_COUNT * level_size * level_size * sb_pixel_bytes(job->cube.format);
    } while (options->mips && size >> job->level_count);
    job->memory_bytes = SB_MAX(cube_bytes, sb_image_bytes(panorama));
}

static bool outputs_exist(const sb_convert_job *job)
{
    bool exist = true;
    for (uint32_t output = 0; exist && output < job->plan->outputs_per_input; output++) {
        sb_error ignored;
        char *path = sb_convert_output_path(job->plan, job->input, output, &ignored);
        exist = path && sb_output_exists(path);
        free(path);
    }
    return exist;
}

// What a resumed batch took for an earlier output might be a panorama, so it is never written.
static bool is_kept(const sb_convert_job *job, const char *output_path)
{
    return job->plan->earlier_count > 0 && sb_output_exists(output_path);
}

// So that a file that is read-only is reported before the work, and before any face is replaced.
static bool check_outputs(const sb_convert_job *job, sb_error *error)
{
    bool ok = true;
    for (uint32_t output = 0; ok && output < job->plan->outputs_per_input; output++) {
        char *path = sb_convert_output_path(job->plan, job->input, output, error);
        ok = path && (!sb_path_exists(path) || is_kept(job, path) || sb_output_check(path, error));
        free(path);
    }
    return ok;
}

static bool inspect(sb_convert_job *job, sb_error *error)
{
    job->skipped = job->plan->options.skip_existing && outputs_exist(job);
    if (job->skipped)
        return true;
    const char *path = job->plan->inputs.paths[job->input];
    sb_blob file;
    bool ok = sb_file_map(path, &file, error) &&
              sb_image_inspect(path, file, &job->plan->options.input, &job->panorama, error);
    ok = sb_file_check_unchanged(path, file, error) && ok && check_outputs(job, error);
    sb_file_unmap(&file);
    if (ok)
        choose_cube(job);
    return ok;
}

static bool decode(sb_convert_job *job, sb_error *error)
{
    const char *path = job->plan->inputs.paths[job->input];
    sb_image image = job->panorama; // a copy, because the GPU's thread reads the size meanwhile
    image.pixels = job->memory;
    sb_blob file;
    bool ok = sb_file_map(path, &file, error) &&
              sb_image_decode(path, file, &job->plan->options.input, &image, &job->notes, error);
    ok = sb_file_check_unchanged(path, file, error) && ok;
    sb_file_unmap(&file);
    job->panorama.alpha = image.alpha;
    if (ok && image.linear &&
        (job->plan->format == SB_FILE_PNG || job->plan->format == SB_FILE_JPEG))
        sb_image_notes_add(&job->notes,
                           "tone mapped to 8 bits with Khronos PBR Neutral; .exr, .hdr, .ktx2 and "
                           ".dds keep the range");
    return ok;
}

static sb_host_cube cube_in_memory(const sb_convert_job *job)
{
    sb_host_cube cube = {
        .face = {job->cube.size, job->cube.size, job->cube.format, job->panorama.alpha,
                 job->panorama.linear},
        .level_count = job->level_count,
    };
    const char *next = job->memory;
    for (uint32_t level = 0; level < cube.level_count; level++) {
        cube.levels[level] = next;
        const sb_image face = sb_host_cube_face(&cube, level, 0);
        next += SB_FACE_COUNT * sb_image_bytes(&face);
    }
    return cube;
}

static bool encode(const sb_convert_job *job, uint32_t part, uint32_t thread_count, sb_error *error)
{
    const sb_convert_options *options = &job->plan->options;
    // Halves lose precision below 6e-5, which matters only if the whole sky is that dim.
    const float largest = job->notes.largest_value;
    const sb_write_options how = {
        .quality = options->quality,
        .thread_count = thread_count,
        .half_texture = largest >= 0.1F && largest <= SB_HALF_MAX,
    };
    const sb_host_cube cube = cube_in_memory(job);
    const sb_image face = sb_host_cube_face(&cube, 0, part);
    const sb_layout layout =
        options->layout == SB_CONVERT_AUTO ? SB_LAYOUT_CROSS : (sb_layout)options->layout;
    char *path = sb_convert_output_path(job->plan, job->input, part, error);
    if (path && is_kept(job, path)) {
        free(path);
        return true;
    }
    const bool ok =
        path && sb_path_make_parents(path, error) &&
        (job->plan->outputs_per_input > 1 ? sb_image_write(path, &face, &how, error)
                                          : sb_host_cube_write(path, &cube, layout, &how, error));
    free(path);
    return ok;
}

uint32_t sb_convert_job_parts(const sb_convert_job *job, sb_convert_stage stage)
{
    return stage == SB_STAGE_ENCODE ? job->plan->outputs_per_input : 1;
}

bool sb_convert_job_run(sb_convert_job *job, sb_convert_stage stage, uint32_t part,
                        uint32_t thread_count, sb_error *error)
{
    switch (stage) {
    case SB_STAGE_INSPECT:
        return inspect(job, error);
    case SB_STAGE_DECODE:
        return decode(job, error);
    default:
        return encode(job, part, thread_count, error);
    }
}
