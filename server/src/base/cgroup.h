/// Reads the CPU and memory limits of a process's control groups, version 1 or 2.
///
/// libuv 1.44 reads no CPU quota, and no memory limit but that of the root of version 1.
#pragma once

#include <stdint.h>

/// Each is UINT64_MAX if there is no limit.
typedef struct cgroup_limits {
    uint64_t cpu_count; ///< The quota, rounded up to whole CPUs.
    uint64_t memory_bytes;
} cgroup_limits;

/// Returns the lowest limits of the groups in `membership_path` (/proc/self/cgroup) and of their
/// ancestors, whose hierarchies are under `mount_directory` (/sys/fs/cgroup).
cgroup_limits cgroup_read_limits(const char *membership_path, const char *mount_directory);
