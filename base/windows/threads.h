// mingw-w64 lacks C11's <threads.h>. This is the part of it that the program uses.
#pragma once

#include <pthread.h>

typedef pthread_once_t once_flag;
#define ONCE_FLAG_INIT PTHREAD_ONCE_INIT

static inline void call_once(once_flag *flag, void (*run)(void))
{
    pthread_once(flag, run);
}
