#include "embedded.h"

#include "base/log.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>

bool embedded_start(server *self, char **flags, gw_allocator source)
{
    int count = 0;
    while (flags[count])
        count++;
    settings config;
    if (settings_parse(count, flags, &config) != SETTINGS_SERVE)
        abort();
    config.token[0] = '\0';
    log_configure(LOG_ERROR, false);
    return server_start(self, &config, source);
}

int embedded_connect(server *self)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) != 0 ||
        fcntl(sockets[0], F_SETFL, O_NONBLOCK) != 0)
        abort();
    server_adopt(self, sockets[0], nullptr);
    return sockets[1];
}

static void remove_entry(void *names, entry *item)
{
    registry_swap(names, item, nullptr);
}

size_t embedded_remove_entries(server *self)
{
    service *shared = &self->service;
    registry_visit(&shared->registry, ENTRY_SCENE, remove_entry, &shared->registry);
    registry_visit(&shared->registry, ENTRY_MAP, remove_entry, &shared->registry);
    return memory_get_used_bytes(&shared->state_memory);
}
