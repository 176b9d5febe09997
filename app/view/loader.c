#include "app/view/loader.h"

#include <stdlib.h>

#include "assets/assets.h"
#include "base/path.h"
#include "base/text.h"
#include "image/prepare.h"
#include "image/source.h"

static const char *const builtin_name = "built-in sky";

// Adds the folder's pictures, and `chosen` among them whatever it is called. Leaves *index on it.
static bool list_pictures(const char *folder, const char *chosen, sb_path_list *files,
                          size_t *index, sb_error *error)
{
    sb_path_list all = {0};
    // A file may be readable where its folder is not.
    bool ok = sb_path_list_add_folder(&all, folder, error) || chosen;
    for (size_t i = 0; ok && i < all.count; i++) {
        if (chosen && sb_path_compare(sb_path_name(all.paths[i]), sb_path_name(chosen)) == 0) {
            *index = files->count;
            ok = sb_path_list_add(files, chosen, error);
            chosen = NULL;
        } else if (sb_image_is_picture(all.paths[i]) || sb_video_has_extension(all.paths[i])) {
            ok = sb_path_list_add(files, all.paths[i], error);
        }
    }
    sb_path_list_free(&all);
    if (!ok || !chosen)
        return ok;
    *index = files->count;
    return sb_path_list_add(files, chosen, error);
}

static bool list_files(const char *path, sb_path_list *files, size_t *index, sb_error *error)
{
    if (sb_source_is_six_files(path))
        return sb_path_list_add(files, path, error);
    if (sb_path_is_folder(path))
        return list_pictures(path, NULL, files, index, error) &&
               (files->count || sb_fail(error, SB_ERROR_IO, "%s holds no panorama", path));
    const int length = (int)(sb_path_name(path) - path);
    char *folder = sb_text_format(error, "%.*s", SB_MAX(length, 1), length ? path : ".");
    const bool ok = folder && list_pictures(folder, path, files, index, error);
    free(folder);
    return ok;
}

// A cube that is shrunk must still be three whole faces wide.
static bool prepare(sb_panorama *p, uint32_t max_dimension, float *scale, sb_error *error)
{
    const uint32_t spare = p->is_cube ? max_dimension % 3 : 0;
    return sb_image_prepare(&p->image, max_dimension - spare, scale, &p->notes, error);
}

static void read_panorama(void *data)
{
    struct sb_load *load = data;
    sb_panorama *p = &load->panorama;
    sb_cancel_on(&load->cancelled);
    sb_trace_name_thread(load->trace, "loader");
    sb_range_begin(load->trace, "decode");
    snprintf(p->name, sizeof p->name, "%s", load->path ? sb_path_name(load->path) : builtin_name);
    if (load->path && sb_video_is_recognised(load->path)) {
        p->video = sb_video_open(load->path, load->input, &load->error);
    } else if (load->path ? sb_source_read(load->path, load->input, &p->image, &p->is_cube,
                                           &p->notes, &load->error)
                          : sb_image_read_memory(p->name, sb_builtin_sky, &p->image, &p->notes,
                                                 &load->error)) {
        p->hdr = p->image.linear;
        if (prepare(p, load->max_dimension, &p->scale, &load->error))
            load->error.status = SB_OK;
        else
            sb_error_prefix(&load->error, "%s", p->name);
    }
    sb_range_end(load->trace);
}

// Leaves `thread` NULL, and the reason in the load, if it fails.
static void start(sb_loader *loader)
{
    struct sb_load *load = &loader->load;
    *load = (struct sb_load){loader->trace, loader->max_dimension, &loader->input};
    loader->wanted = false;
    if (loader->files.count)
        load->path = sb_text_format(&load->error, "%s", loader->files.paths[loader->index]);
    if (load->error.status == SB_OK)
        loader->thread = sb_thread_start("loader", read_panorama, load, &load->error);
}

// Stops the thread, and drops what no one took.
static void discard(sb_loader *loader)
{
    loader->load.cancelled = true;
    sb_thread_join(loader->thread);
    loader->thread = NULL;
    free(loader->load.path);
    free(loader->load.panorama.image.pixels);
    sb_video_close(loader->load.panorama.video);
    loader->load = (struct sb_load){0};
}

static void ask(sb_loader *loader)
{
    loader->wanted = true;
    loader->load.cancelled = true;
    if (!loader->thread) {
        discard(loader);
        start(loader);
    }
}

bool sb_loader_open(sb_loader *loader, const char *path, sb_error *error)
{
    sb_path_list files = {0};
    size_t index = 0;
    if (path && !list_files(path, &files, &index, error)) {
        sb_path_list_free(&files);
        return false;
    }
    sb_path_list_free(&loader->files);
    loader->files = files;
    loader->index = index;
    loader->tries_left = path && sb_path_is_folder(path) ? files.count - 1 : 0;
    ask(loader);
    return true;
}

bool sb_loader_step(sb_loader *loader, bool forwards)
{
    const size_t count = loader->files.count;
    if (count < 2)
        return false;
    loader->index = (loader->index + (forwards ? 1 : count - 1)) % count;
    loader->tries_left = 0;
    ask(loader);
    return true;
}

bool sb_loader_peek_format(const sb_loader *loader, sb_pixel_format *format)
{
    const char *path = loader->load.path;
    sb_source source;
    sb_error ignored; // the thread meets it too
    const bool ok = path && sb_source_inspect(path, &loader->input, &source, &ignored);
    *format = ok && source.image.format == SB_PIXEL_RGBA8 ? SB_PIXEL_RGBA8 : SB_PIXEL_RGBA16F;
    return ok;
}

const char *sb_loader_pending(const sb_loader *loader)
{
    if (!loader->thread)
        return NULL;
    return loader->files.count ? sb_path_name(loader->files.paths[loader->index]) : builtin_name;
}

sb_load_result sb_loader_poll(sb_loader *loader, bool wait, sb_panorama *panorama, sb_error *error)
{
    if (loader->wanted && (wait || sb_thread_done(loader->thread))) {
        discard(loader);
        start(loader);
    }
    // With no thread, there may yet be the news that one could not be started.
    const bool has_result = loader->thread
                                ? !loader->wanted && (wait || sb_thread_done(loader->thread))
                                : loader->load.error.status != SB_OK;
    if (!has_result)
        return SB_LOAD_NOTHING;
    sb_thread_join(loader->thread);
    loader->thread = NULL;

    const bool ok = loader->load.error.status == SB_OK;
    if (ok) {
        *panorama = loader->load.panorama;
        loader->load.panorama = (sb_panorama){0};
    } else {
        *error = loader->load.error;
    }
    discard(loader);
    if (!ok && loader->tries_left > 0 && error->status != SB_ERROR_INTERRUPTED) {
        loader->tries_left--;
        loader->index++;
        ask(loader);
    }
    return ok ? SB_LOAD_DONE : SB_LOAD_FAILED;
}

void sb_loader_destroy(sb_loader *loader)
{
    discard(loader);
    sb_path_list_free(&loader->files);
}

bool sb_panorama_fit(sb_panorama *panorama, uint32_t max_dimension, sb_error *error)
{
    if (SB_MAX(panorama->image.width, panorama->image.height) <= max_dimension)
        return true;
    float scale = 1;
    panorama->notes.largest_value /= panorama->scale;
    const bool ok = prepare(panorama, max_dimension, &scale, error);
    panorama->scale *= scale;
    return ok;
}
