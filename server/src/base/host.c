#include "base/host.h"

#include "base/cgroup.h"
#include "base/macros.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

static cgroup_limits read_own_limits()
{
    return cgroup_read_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

uint64_t host_get_cpu_count()
{
    uint64_t available = uv_available_parallelism(), limit = read_own_limits().cpu_count;
    return MIN(available, limit);
}

uint64_t host_get_memory_bytes()
{
    uint64_t total = uv_get_total_memory(), limit = read_own_limits().memory_bytes;
    return MIN(total, limit);
}

uint64_t host_raise_descriptor_limit()
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

bool host_open_standard_descriptors()
{
    // `open` returns the lowest free descriptor.
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) != descriptor)
            return false;
    return true;
}

void host_configure_thread(const char *name, int niceness)
{
    pthread_setname_np(pthread_self(), name);
    // On Linux each thread has its own nice value, and the process id names the main thread.
    if (niceness)
        setpriority(PRIO_PROCESS, (id_t)gettid(),
                    getpriority(PRIO_PROCESS, (id_t)getpid()) + niceness);
}
