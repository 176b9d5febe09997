// Tells the formats apart.
#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/file.h"
#include "base/text.h"
#include "profile/readers.h"

// Adds the last line of the log, where a tool says what went wrong.
static void quote_log(const char *log_path, sb_error *error)
{
    sb_blob log;
    sb_error ignored;
    if (!sb_file_map(log_path, &log, &ignored))
        return;
    const unsigned char *text = log.data;
    size_t end = log.size;
    while (end > 0 && text[end - 1] <= ' ')
        end--;
    size_t begin = end;
    while (begin > 0 && end - begin < 400 && text[begin - 1] != '\n' && text[begin - 1] != '\r')
        begin--;
    if (begin < end) {
        const sb_error cause = *error;
        sb_error_set(error, cause.status, "%s: %.*s", cause.message, (int)(end - begin),
                     (const char *)text + begin);
    }
    sb_file_unmap(&log);
}

static bool export_report(const char *report, const char *sqlite, const char *log, sb_error *error)
{
    const char *const command[] = {"nsys",     "export", "--type", "sqlite",
                                   "--output", sqlite,   report,   NULL};
    if (sb_child_run(command, log, error))
        return sb_path_exists(sqlite) || sb_fail(error, SB_ERROR_IO, "nsys exported nothing");
    if (error->status == SB_ERROR_UNSUPPORTED)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "only nsys reads this format, and it is not on PATH; where it is, run "
                       "`nsys export --type sqlite` on the file");
    if (error->status == SB_ERROR_IO)
        quote_log(log, error);
    return false;
}

static bool read_report(sb_capture *capture, const char *path, sb_error *error)
{
    char *folder = sb_scratch_folder_create(error);
    if (!folder)
        return false;
    char *report = sb_text_format(error, "%s%s", *path == '-' ? "./" : "", path);
    char *sqlite = sb_text_format(error, "%s/capture.sqlite", folder);
    char *log = sb_text_format(error, "%s/log", folder);
    const bool ok = report && sqlite && log && export_report(report, sqlite, log, error) &&
                    sb_read_nsys(capture, sqlite, error);
    free(log);
    free(sqlite);
    free(report);
    sb_scratch_folder_destroy(folder);
    return ok;
}

static bool read_any(sb_capture *capture, const char *path, sb_blob file, sb_error *error)
{
    static const char sqlite_magic[] = "SQLite format 3";
    const char *extension = strrchr(sb_path_name(path), '.');
    if (file.size >= sizeof sqlite_magic && !memcmp(file.data, sqlite_magic, sizeof sqlite_magic))
        return sb_read_nsys(capture, path, error);
    if (extension && strcmp(extension, ".nsys-rep") == 0)
        return read_report(capture, path, error);
    return sb_read_trace(capture, file, error);
}

sb_capture *sb_capture_read(const char *path, sb_error *error)
{
    sb_blob file;
    if (!sb_file_map(path, &file, error))
        return NULL;
    sb_capture *capture = sb_allocate(1, sizeof *capture, error);
    const bool read = capture && read_any(capture, path, file, error);
    const bool unchanged = sb_file_check_unchanged(path, file, error);
    sb_file_unmap(&file);
    if (read && unchanged && sb_capture_finish(capture, error))
        return capture;
    if (unchanged && error->status != SB_ERROR_INTERRUPTED)
        sb_error_prefix(error, "%s", path);
    sb_capture_destroy(capture);
    return NULL;
}
