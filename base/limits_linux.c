#include "base/limits.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

// The number that is word `index` of a file. Zero if there is none, or no limit: "max" or -1.
static uint64_t read_number(const char *folder, const char *name, int index)
{
    char path[2 * PATH_MAX], line[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *next = fgets(line, sizeof line, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; next && i <= index; i++)
        number = strtoll(next, &next, 10);
    return (uint64_t)SB_MAX(number, 0);
}

static void limit_cores(sb_limits *limits, uint64_t quota_us, uint64_t period_us)
{
    if (quota_us && period_us)
        limits->core_count =
            (uint32_t)SB_MIN(limits->core_count, SB_DIVIDE_UP(quota_us, period_us));
}

static void read_group(const char *folder, sb_limits *limits)
{
    static const char *const memory_files[] = {"memory.max", "memory.high",
                                               "memory.limit_in_bytes"};
    for (size_t i = 0; i < SB_COUNT(memory_files); i++) {
        const uint64_t bytes = read_number(folder, memory_files[i], 0);
        if (bytes)
            limits->memory_bytes = SB_MIN(limits->memory_bytes, bytes);
    }
    limit_cores(limits, read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
    limit_cores(limits, read_number(folder, "cpu.cfs_quota_us", 0),
                read_number(folder, "cpu.cfs_period_us", 0));
}

// A container may be told its group's path on the host, and have only that group mounted. Going up
// finds it at the top.
static void read_groups(const char *root, const char *controller, char *group, sb_limits *limits)
{
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controller, group);
        read_group(folder, limits);
    }
}

// Version 2 has one tree, with no controller's name. Of version 1's trees, two matter.
static const char *folder_for(char *controllers)
{
    if (!*controllers)
        return controllers;
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "memory") == 0 || strcmp(name, "cpu") == 0)
            return name;
    return NULL;
}

sb_limits sb_limits_read(const char *root)
{
    sb_limits limits = {UINT64_MAX, UINT32_MAX};
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    if (!file)
        return limits;
    while (fgets(line, sizeof line, file)) { // ID:CONTROLLERS:GROUP
        line[strcspn(line, "\n")] = '\0';
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *controller = controllers && rest ? folder_for(controllers) : NULL;
        if (controller)
            read_groups(root, controller, rest, &limits);
    }
    fclose(file);
    return limits;
}

static sb_limits own_limits;

static void read_own_limits(void)
{
    own_limits = sb_limits_read("");
}

sb_limits sb_limits_own(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_own_limits);
    return own_limits;
}
