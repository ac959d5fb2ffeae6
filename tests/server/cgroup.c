/// Control group limits, read from a copy of the kernel's directory layout.
#include "base/cgroup.h"
#include "support/fixture.h"

#include <sys/stat.h>

static void create_directory(fixture *test, const char *name)
{
    assert_int_equal(mkdir(fixture_get_path(test, name), 0700), 0);
}

static void assert_limits(fixture *test, const char *membership, uint64_t cpu_count,
                          uint64_t memory_bytes)
{
    const char *path = fixture_write_file(test, "membership", membership);
    cgroup_limits limits = cgroup_read_limits(path, test->directory);
    assert_int_equal(limits.cpu_count, cpu_count);
    assert_int_equal(limits.memory_bytes, memory_bytes);
}

static void version_2_takes_the_lowest_limit_of_a_group_and_its_ancestors(void **state)
{
    fixture *test = *state;
    create_directory(test, "system.slice");
    create_directory(test, "system.slice/gridwalk.service");
    fixture_write_file(test, "system.slice/cpu.max", "max 100000\n");
    fixture_write_file(test, "system.slice/memory.max", "3000000\n");
    fixture_write_file(test, "system.slice/gridwalk.service/cpu.max", "150000 100000\n");
    fixture_write_file(test, "system.slice/gridwalk.service/memory.max", "max\n");
    assert_limits(test, "0::/system.slice/gridwalk.service\n", 2, 3000000);
    assert_limits(test, "0::/user.slice\n", UINT64_MAX, UINT64_MAX);
    fixture_write_file(test, "cpu.max", "5000 100000\n");
    assert_limits(test, "0::/\n", 1, UINT64_MAX);
}

static void version_1_has_a_hierarchy_for_each_controller(void **state)
{
    fixture *test = *state;
    create_directory(test, "cpu,cpuacct");
    create_directory(test, "memory");
    create_directory(test, "memory/unit");
    fixture_write_file(test, "cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    fixture_write_file(test, "cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    fixture_write_file(test, "memory/memory.limit_in_bytes", "9223372036854771712\n");
    fixture_write_file(test, "memory/unit/memory.limit_in_bytes", "4096000\n");
    assert_limits(test, "5:memory:/unit\n3:cpu,cpuacct:/\n1:name=systemd:/unit\n0::/\n", UINT64_MAX,
                  4096000);
    // A container's own group is mounted as the root, while its path is the host's.
    fixture_write_file(test, "cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
    assert_limits(test, "3:cpu,cpuacct:/docker/0123abcd\n", 3, UINT64_MAX);
}

static void missing_or_malformed_files_give_no_limit(void **state)
{
    assert_limits(*state, "\nno colon\n1:cpu\n", UINT64_MAX, UINT64_MAX);
    assert_int_equal(cgroup_read_limits(fixture_get_path(*state, "absent"), "").cpu_count,
                     UINT64_MAX);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(version_2_takes_the_lowest_limit_of_a_group_and_its_ancestors),
        SERVER_TEST(version_1_has_a_hierarchy_for_each_controller),
        SERVER_TEST(missing_or_malformed_files_give_no_limit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
