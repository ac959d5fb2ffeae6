/// Executes requests through the C client, a round trip each.
#include "driver.h"

#include <gridwalk/client.h>

#include <stdlib.h>

static gw_client *client;
static Gridwalk__V1__SceneContents *snapshot;

static const Gridwalk__V1__Response *call_server(const Gridwalk__V1__Request *request)
{
    const Gridwalk__V1__Response *response = nullptr;
    TIMED(response = gw_client_call(client, request));
    if (!response)
        driver_fail(gw_client_error(client));
    return response;
}

static void free_snapshot()
{
    if (snapshot)
        gridwalk__v1__scene_contents__free_unpacked(snapshot, nullptr);
}

/// The client's next call frees `contents`.
static void copy_snapshot(const Gridwalk__V1__SceneContents *contents)
{
    free_snapshot();
    uint8_t *bytes = driver_allocate(gridwalk__v1__scene_contents__get_packed_size(contents), 1);
    size_t size = gridwalk__v1__scene_contents__pack(contents, bytes);
    snapshot = gridwalk__v1__scene_contents__unpack(nullptr, size, bytes);
    free(bytes);
}

static const Gridwalk__V1__Response *restore_scene(Gridwalk__V1__Request request)
{
    if (!snapshot)
        driver_fail("cannot restore: no scene was saved");
    Gridwalk__V1__CreateScene definition = GRIDWALK__V1__CREATE_SCENE__INIT;
    definition.map = snapshot->info->map;
    request.create_scene = &definition;
    const Gridwalk__V1__Response *response = call_server(&request);
    if (response->body_case == GRIDWALK__V1__RESPONSE__BODY_ERROR)
        return response;
    Gridwalk__V1__Tick tick = GRIDWALK__V1__TICK__INIT;
    tick.orders = snapshot->rebuild;
    tick.n_orders = snapshot->n_rebuild;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_TICK;
    request.tick = &tick;
    return call_server(&request);
}

void driver_init(const char *address)
{
    client = gw_client_create(&(gw_client_def){.address = address});
    if (!client || !gw_client_connect(client))
        driver_fail("cannot connect");
}

const Gridwalk__V1__Response *driver_execute(const Gridwalk__V1__Request *request)
{
    if (request->body_case == GRIDWALK__V1__REQUEST__BODY_CREATE_SCENE &&
        !*request->create_scene->map)
        return restore_scene(*request);
    const Gridwalk__V1__Response *response = call_server(request);
    if (response->body_case == GRIDWALK__V1__RESPONSE__BODY_CONTENTS &&
        response->contents->n_rebuild)
        copy_snapshot(response->contents);
    return response;
}

void driver_destroy()
{
    free_snapshot();
    gw_client_destroy(client);
}
