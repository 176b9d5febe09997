// cgroups, as files in a scratch folder.
#include <stdlib.h>

#include "base/child.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "tests/test.h"

typedef struct file {
    const char *path, *text;
} file;

static void assert_limits(const file *files, uint64_t memory_bytes, uint32_t core_count)
{
    sb_error error;
    char *root = sb_scratch_folder_create(&error);
    assert_ok(root, &error);
    for (; files->path; files++) {
        char *path = sb_text_format(&error, "%s%s%s", root,
                                    *files->path == '/' ? "" : "/sys/fs/cgroup/", files->path);
        sb_output output = {0};
        assert_ok(sb_path_make_parents(path, &error) && sb_output_open(&output, path, &error),
                  &error);
        fputs(files->text, output.stream);
        assert_ok(sb_output_commit(&output, &error), &error);
        free(path);
    }
    const sb_limits limits = sb_limits_read(root);
    sb_scratch_folder_destroy(root);
    assert_int_equal(limits.memory_bytes, memory_bytes);
    assert_int_equal(limits.core_count, core_count);
}

static void a_job_limits_its_steps(void **state)
{
    (void)state;
    const file files[] = {
        {"/proc/self/cgroup", "0::/slurm/job:7/step\n"},
        {"slurm/job:7/step/memory.max", "max\n"},
        {"slurm/job:7/step/cpu.max", "max 100000\n"},
        {"slurm/job:7/memory.max", "8589934592\n"},
        {"slurm/job:7/memory.high", "6442450944\n"},
        {"slurm/job:7/cpu.max", "250000 100000\n"},
        {"slurm/cpu.max", "6400000 100000\n"},
        {"slurm/job:8/memory.max", "1000\n"},
        {0},
    };
    assert_limits(files, UINT64_C(6442450944), 3);
}

static void a_container_sees_its_own_group_at_the_top(void **state)
{
    (void)state;
    const file files[] = {
        {"/proc/self/cgroup",
         "5:cpuset:/other\n4:memory:/docker/ab\n3:cpuacct,cpu:/docker/ab\n0::/\n"},
        {"memory/memory.limit_in_bytes", "629145600\n"},
        {"cpu/cpu.cfs_quota_us", "50000\n"},
        {"cpu/cpu.cfs_period_us", "100000\n"},
        {0},
    };
    assert_limits(files, 629145600, 1);
}

static void there_may_be_no_limit(void **state)
{
    (void)state;
    assert_limits((file[]){{0}}, UINT64_MAX, UINT32_MAX);
    const file files[] = {
        {"/proc/self/cgroup", "1:cpu:/\n\nnonsense\n0::/"},
        {"cpu/cpu.cfs_quota_us", "-1\n"},
        {"cpu/cpu.cfs_period_us", "100000\n"},
        {"memory.max", ""},
        {0},
    };
    assert_limits(files, UINT64_MAX, UINT32_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_limits_its_steps),
        cmocka_unit_test(a_container_sees_its_own_group_at_the_top),
        cmocka_unit_test(there_may_be_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
