// Private to base/.
#pragma once

#include <errno.h>
#include <string.h>

#include "base/error.h"

static inline bool sb_fail_with_errno(sb_error *error, const char *action, const char *path)
{
    return sb_fail(error, errno == ENOMEM ? SB_ERROR_OUT_OF_MEMORY : SB_ERROR_IO,
                   "cannot %s %s: %s", action, path, strerror(errno));
}
