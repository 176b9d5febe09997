// Only video reads streams, and a Windows build has none. It still tells a pipe, to say so.
#include "base/stream.h"

#include <string.h>

bool sb_stream_is_pipe(const char *path)
{
    static const char pipes[] = "\\\\.\\pipe\\";
    return strcmp(path, "-") == 0 || _strnicmp(path, pipes, strlen(pipes)) == 0;
}
