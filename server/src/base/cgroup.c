#include "base/cgroup.h"

#include "base/macros.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Returns number `index` of a control file, or 0 for "max", -1 or a missing file.
static uint64_t read_number(const char *directory, const char *file_name, int index)
{
    char path[PATH_MAX + 32], line[64] = "", *next = line;
    snprintf(path, sizeof path, "%s/%s", directory, file_name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    bool has_line = fgets(line, sizeof line, file) != nullptr;
    fclose(file);
    long long number = 0;
    for (int i = 0; has_line && i <= index; i++)
        number = strtoll(next, &next, 10);
    return number > 0 ? (uint64_t)number : 0;
}

static void apply_memory_limit(cgroup_limits *limits, uint64_t bytes)
{
    if (bytes)
        limits->memory_bytes = MIN(limits->memory_bytes, bytes);
}

static void apply_cpu_quota(cgroup_limits *limits, uint64_t quota_us, uint64_t period_us)
{
    if (quota_us && period_us)
        limits->cpu_count = MIN(limits->cpu_count, (quota_us + period_us - 1) / period_us);
}

static void apply_group(cgroup_limits *limits, const char *directory)
{
    apply_cpu_quota(limits, read_number(directory, "cpu.max", 0),
                    read_number(directory, "cpu.max", 1));
    apply_cpu_quota(limits, read_number(directory, "cpu.cfs_quota_us", 0),
                    read_number(directory, "cpu.cfs_period_us", 0));
    apply_memory_limit(limits, read_number(directory, "memory.max", 0));
    apply_memory_limit(limits, read_number(directory, "memory.limit_in_bytes", 0));
}

/// `line` is "ID:CONTROLLERS:PATH", where version 2 has no controllers. A container may have its
/// own group mounted as the root, so that PATH does not exist: the root is always read too.
static void apply_hierarchy(cgroup_limits *limits, char *line, const char *mount_directory)
{
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line)
        return;
    char directory[PATH_MAX];
    size_t root_length = strlen(mount_directory) + 1 + strlen(controllers);
    snprintf(directory, sizeof directory, "%s/%s%.*s", mount_directory, controllers,
             (int)strcspn(line, "\n"), line);
    apply_group(limits, directory);
    for (char *slash; (slash = strrchr(directory, '/')) >= directory + root_length;) {
        *slash = '\0';
        apply_group(limits, directory);
    }
}

cgroup_limits cgroup_read_limits(const char *membership_path, const char *mount_directory)
{
    cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
    FILE *file = fopen(membership_path, "re");
    if (!file)
        return limits;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);)
        apply_hierarchy(&limits, line, mount_directory);
    fclose(file);
    return limits;
}
