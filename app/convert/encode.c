#include "app/convert/encode.h"

#include <math.h>
#include <stdlib.h>

#include "app/convert/lighting.h"
#include "app/convert/meter.h"
#include "base/path.h"
#include "image/pixel.h"

// The faces or pictures of level 0 follow each other in memory.
static sb_image result_at(const sb_convert_job *job, uint32_t index)
{
    sb_image image = job->task.result;
    image.pixels = (char *)job->memory + index * sb_image_bytes(&image);
    return image;
}

// Blurring leaves a sun far dimmer than it was. A specular cube's first level is its brightest.
static double find_largest(const sb_convert_job *job)
{
    const sb_convert_target *target = job->plan->options.target;
    if (!target->is_lighting)
        return job->notes.largest_value;
    sb_image all = result_at(job, 0);
    all.height *= target->surface == SB_SURFACE_CUBE ? SB_FACE_COUNT : 1;
    float largest = 0, light[256][4];
    const size_t count = (size_t)all.width * all.height;
    for (size_t first = 0; first < count; first += SB_COUNT(light)) {
        const size_t run = SB_MIN(count - first, SB_COUNT(light));
        sb_pixels_load(&all, (char *)all.pixels + first * sb_pixel_bytes(all.format), run, light);
        for (size_t i = 0; i < 3 * run; i++)
            largest = SB_MAX(largest, light[i / 3][i % 3]);
    }
    return largest;
}

// All of a job's outputs get the same, so that they match. As in the viewer, auto is for HDR.
static double choose_stops(const sb_convert_job *job)
{
    const sb_convert_options *options = &job->plan->options;
    if (!options->exposure.automatic || !job->task.source.linear)
        return options->exposure.stops;
    const sb_surface surface = options->target->surface;
    const sb_image first = result_at(job, 0);
    return sb_meter_stops(
        &first, surface == SB_SURFACE_CUBE ? SB_FACE_COUNT : sb_convert_picture_count(options),
        surface);
}

static sb_stored_format choose_format(const sb_convert_job *job, double largest, bool exposed)
{
    const sb_convert_plan *plan = job->plan;
    const bool texture = sb_file_format_is_texture(plan->format);
    if (plan->options.format != SB_STORED_AUTO || !(texture || plan->format == SB_FILE_EXR))
        return plan->options.format;
    // Halves lose precision below 6e-5, which matters only if the whole sky is that dim.
    const bool suits_halves = largest >= 0.1 && largest <= SB_HALF_MAX;
    if (!suits_halves && exposed && job->task.result.linear)
        return SB_STORED_RGBA32F;
    // A cube that only changes its container keeps its values.
    const bool keeps_values = job->task.from_cube && !plan->options.target->is_lighting;
    return texture && suits_halves && job->task.result.format == SB_PIXEL_RGBA32F && !keeps_values
               ? SB_STORED_RGBA16F
               : SB_STORED_AUTO;
}

static void note_losses(sb_convert_job *job, const sb_image *stored, double largest, double stops)
{
    if (job->task.result.linear && !stored->linear)
        sb_image_notes_add(&job->notes,
                           "tone mapped to 8 bits with Khronos PBR Neutral; .exr, .hdr, .ktx2 and "
                           ".dds keep the range");
    if (stored->format == SB_PIXEL_RGBA16F && largest > SB_HALF_MAX)
        sb_image_notes_add(&job->notes,
                           "its light reaches %.6g, and rgba16f ends at %.6g; --exposure %.0f or "
                           "--format rgba32f would clip nothing",
                           largest, (double)SB_HALF_MAX,
                           floor(stops + log2(SB_HALF_MAX / largest)));
}

static bool write_output(const sb_convert_job *job, uint32_t output, const char *path,
                         const sb_write_options *how, sb_error *error)
{
    const sb_convert_options *options = &job->plan->options;
    if (options->target->surface != SB_SURFACE_CUBE) {
        const sb_image image = result_at(job, output);
        if (options->target == &sb_convert_harmonics)
            return sb_convert_write_harmonics(path, &image, how->exposure_stops, error);
        const sb_host_cube table = {image, 1, {image.pixels}, .is_flat = true};
        return sb_file_format_is_texture(job->plan->format)
                   ? sb_host_cube_write(path, &table, SB_LAYOUT_STRIP, how, error)
                   : sb_image_write(path, &image, how, error);
    }
    sb_host_cube cube = sb_host_cube_packed(&job->task.result, job->task.level_count, job->memory);
    if (job->plan->files_for_levels) {
        const sb_image first =
            sb_host_cube_face(&cube, sb_convert_output_number(job->plan, output), 0);
        cube = (sb_host_cube){first, 1, {first.pixels}};
    }
    if (job->plan->files_for_faces) {
        const sb_image face = sb_host_cube_face(&cube, 0, output % SB_FACE_COUNT);
        return sb_image_write(path, &face, how, error);
    }
    return sb_host_cube_write(path, &cube, sb_convert_layout(options), how, error);
}

bool sb_convert_check_size(const sb_convert_job *job, sb_error *error)
{
    const sb_convert_plan *plan = job->plan;
    sb_image largest = job->expected.result;
    if (plan->options.target->surface == SB_SURFACE_CUBE && !plan->files_for_faces)
        largest = sb_layout_picture(sb_convert_layout(&plan->options), &largest);
    return sb_file_format_check_size(plan->format, largest.width, largest.height, error);
}

bool sb_convert_encode(sb_convert_job *job, uint32_t output, uint32_t thread_count, sb_error *error)
{
    const double stops = choose_stops(job), largest = find_largest(job) * exp2(stops);
    const sb_write_options how = {
        .quality = job->plan->options.quality,
        .thread_count = thread_count,
        .format = choose_format(job, largest, stops != 0),
        .exposure_stops = (float)stops,
    };
    if (job->plan->options.target == &sb_convert_harmonics) {
        job->written.format = "json";
        job->written.exposure_stops = stops;
    } else if (output == 0) {
        const sb_image stored = sb_stored_kind(job->plan->format, &job->task.result, how.format);
        job->written.format = sb_stored_kind_name(job->plan->format, &stored);
        job->written.exposure_stops = stops;
        note_losses(job, &stored, largest, stops);
    }
    char *path = sb_convert_frame_path(job->plan, job->input, job->frame, output, error);
    const bool ok =
        path &&
        (sb_convert_output_is_kept(job->plan, path) ||
         (sb_path_make_parents(path, error) && write_output(job, output, path, &how, error)));
    free(path);
    return ok;
}
