#include "video/ffmpeg.h"

#include <string.h>

struct sb_av_functions av;

static sb_error why_not_loaded;

static _Thread_local struct {
    const void *speaker;
    char complaint[160];
} listener;

static void hear(void *speaker, int level, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

// Matroska's demuxer only warns of a projection that it does not know.
static void hear(void *speaker, int level, const char *format, va_list arguments)
{
    if ((level > AV_LOG_ERROR && !strstr(format, "Unknown spherical metadata type")) ||
        *listener.complaint || (listener.speaker && speaker != listener.speaker))
        return;
    vsnprintf(listener.complaint, sizeof listener.complaint, format, arguments);
    listener.complaint[strcspn(listener.complaint, "\n")] = '\0';
}

// libavformat brings libavcodec and libavutil, whose functions are then found through it.
static void load_once(void)
{
    struct sb_av_functions *table = &av;
    const sb_library_function functions[] = {SB_AV_FUNCTIONS(SB_LIBRARY_ENTRY)};
    if (sb_library_load(SB_FFMPEG_LIBRARY, functions, SB_COUNT(functions), &why_not_loaded))
        av.av_log_set_callback(hear);
}

bool sb_av_load(sb_error *error)
{
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, load_once);
    return why_not_loaded.status == SB_OK ||
           sb_fail(error, why_not_loaded.status, "video needs FFmpeg's libraries: %s",
                   why_not_loaded.message);
}

void sb_av_listen(const void *speaker)
{
    listener.speaker = speaker;
    listener.complaint[0] = '\0';
}

const char *sb_av_complaint(void)
{
    return listener.complaint;
}

bool sb_av_fail(sb_error *error, int result, const char *what)
{
    char meaning[AV_ERROR_MAX_STRING_SIZE];
    av.av_strerror(result, meaning, sizeof meaning);
    const sb_status status = result == AVERROR(ENOMEM) ? SB_ERROR_OUT_OF_MEMORY : SB_ERROR_BAD_DATA;
    return sb_fail(error, status, "%s: %s", what,
                   *listener.complaint ? listener.complaint : meaning);
}
