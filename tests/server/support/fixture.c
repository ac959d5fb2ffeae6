#include "fixture.h"

#include <ftw.h>
#include <signal.h>

int fixture_set_up(void **state)
{
    *state = calloc(1, sizeof(fixture));
    return 0;
}

static int remove_file(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

int fixture_tear_down(void **state)
{
    fixture *self = *state;
    process_stop(&self->server);
    client_close(&self->client);
    client_close(&self->other);
    if (self->directory[0])
        nftw(self->directory, remove_file, 4, FTW_DEPTH | FTW_PHYS);
    free(self->requests.bytes);
    free(self);
    return 0;
}

fixture *start_server(void **state, const char *arguments)
{
    fixture *self = *state;
    char all_arguments[1024];
    snprintf(all_arguments, sizeof all_arguments, "%s %s", arguments, ROOM_MAP);
    process_start(&self->server, all_arguments);
    client_connect(&self->client, self->server.port);
    return self;
}

test_client *connect_other(fixture *self)
{
    client_close(&self->other);
    client_connect(&self->other, self->server.port);
    return &self->other;
}

const response *send_requests(fixture *self, test_client *client)
{
    client_flush_requests(client, &self->requests);
    return client_receive(client);
}

const char *fixture_get_path(fixture *self, const char *name)
{
    static char path[256];
    if (!self->directory[0]) {
        strncpy(self->directory, "/tmp/gridwalk-test-XXXXXX", sizeof self->directory);
        assert_non_null(mkdtemp(self->directory));
    }
    snprintf(path, sizeof path, "%s/%s", self->directory, name);
    return path;
}

const char *fixture_write_file(fixture *self, const char *name, const char *content)
{
    const char *path = fixture_get_path(self, name);
    FILE *file = fopen(path, "w");
    if (!file)
        abort();
    fputs(content, file);
    fclose(file);
    return path;
}

fixture *start_endless_server(void **state, const char *arguments)
{
    char all_arguments[512];
    snprintf(all_arguments, sizeof all_arguments, "GRIDWALK_QUERY_DEADLINE_MS=0 %s", arguments);
    ((fixture *)*state)->server.program = ENDLESS_SERVER_PROGRAM;
    return start_server(state, all_arguments);
}

static uint64_t get_busy_us(test_client *client, const char *name)
{
    assert_command(client, "OK", "scenes");
    const Gridwalk__V1__SceneList *list = client->last->scenes;
    for (size_t i = 0; i < list->n_scenes; i++)
        if (strcmp(list->scenes[i]->name, name) == 0)
            return list->scenes[i]->busy_us;
    return 0;
}

void begin_endless_request(fixture *self, test_client *client, endless_kind kind, const char *name)
{
    assert_command(client, "OK", "scene %s room", name);
    append_endless_request(&self->requests, kind, name, 0);
    client_flush_requests(client, &self->requests);
    test_client observer;
    client_connect(&observer, self->server.port);
    WAIT_UNTIL(get_busy_us(&observer, name) > 0);
    client_close(&observer);
}

void assert_start_fails(fixture *self, const char *arguments, const char *cause, int exit_status)
{
    process_launch(&self->server, arguments);
    if (!process_wait_for_log(&self->server, cause))
        fail_msg("%s was not logged; the last line is: %s", cause, self->server.line);
    assert_int_equal(process_wait(&self->server), exit_status);
}

void reload_server(fixture *self, const char *result)
{
    kill(self->server.id, SIGHUP);
    assert_true(process_wait_for_log(&self->server, "reloaded"));
    assert_contains(self->server.line, result);
}
