#include <dirent.h>
#include <stdlib.h>

#include "tests/faults/ledger.h"

long ledger_count_open_handles(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        abort();
    long count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}
