/// Executes requests as calls of the library, in this process.
#include "driver.h"
#include "library_answer.h"
#include "library_queries.h"
#include "orders.h"

#include <gridwalk/maps/read.h>
#include <gridwalk/snapshot.h>
#include <gridwalk/wire_settings.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MAPS = 16, MAX_SETTINGS = 4, NAME_BYTES = 64 };

typedef struct named_map {
    char name[NAME_BYTES];
    gw_map *map;
} named_map;

static named_map maps[MAX_MAPS];
static gw_scene *live_scene; ///< A job has one at a time, so it needs no name.
static gw_search *search;

static struct {
    gw_map *map;
    uint8_t *bytes;
    size_t size;
} snapshot;

static Gridwalk__V1__Response response = GRIDWALK__V1__RESPONSE__INIT;

/// Returns the slot with `name`, or else the first unused slot.
static named_map *find_map_slot(const char *name)
{
    for (named_map *slot = maps; slot < maps + MAX_MAPS; slot++)
        if (!*slot->name || strcmp(slot->name, name) == 0)
            return slot;
    driver_fail("the map count exceeds MAX_MAPS");
}

// Scenes

static void create_scene(gw_map *map)
{
    TIMED(require_success(gw_scene_create(&(gw_scene_def){.map = map}, &live_scene)));
}

static void save_scene(const gw_scene *scene)
{
    free(snapshot.bytes);
    snapshot.map = gw_scene_map(scene);
    stopwatch_start();
    snapshot.size = gw_scene_snapshot_size(scene);
    snapshot.bytes = driver_allocate(snapshot.size, 1);
    gw_scene_save(scene, snapshot.bytes);
    stopwatch_stop();
}

static void restore_scene()
{
    create_scene(snapshot.map);
    TIMED(require_success(
        gw_scene_restore(live_scene, snapshot.bytes, snapshot.size, &(gw_restore_options){})));
}

/// Answers with the columns of a TickResult that run_result.py reads.
static void run_tick(gw_scene *scene, const Gridwalk__V1__Tick *wire)
{
    order_list list = order_list_decode(wire);
    gw_tick tick = {wire->number, wire->duration_us, wire->routes, list.orders, list.count};
    gw_tick_result result;
    TIMED(require_success(gw_scene_tick(search, scene, &tick, &result)));
    static Gridwalk__V1__TickResult reply = GRIDWALK__V1__TICK_RESULT__INIT;
    reply.statuses = (ProtobufCBinaryData){list.count, (uint8_t *)result.statuses};
    reply.n_x = reply.n_y = result.moved.count;
    reply.x = (float *)result.moved.x;
    reply.y = (float *)result.moved.y;
    reply.event_types = (ProtobufCBinaryData){result.events.count, (uint8_t *)result.events.types};
    reply.n_event_others = result.events.count;
    reply.event_others = (uint32_t *)result.events.others;
    response.body_case = GRIDWALK__V1__RESPONSE__BODY_TICK;
    response.tick = &reply;
    order_list_free(&list);
}

static void edit_scene(gw_scene *scene, const Gridwalk__V1__EditScene *edit)
{
    stopwatch_start();
    for (size_t i = 0; i < edit->n_set_cells; i++) {
        gw_area area = convert_area(edit->set_cells[i]->area);
        require_success(gw_scene_set_cells(scene, &area, (uint8_t)edit->set_cells[i]->terrain));
    }
    for (size_t i = 0; i < edit->n_remove_obstacles; i++)
        require_success(gw_scene_remove_obstacle(scene, edit->remove_obstacles[i]));
    for (size_t i = 0; i < edit->n_put_obstacles; i++) {
        const Gridwalk__V1__Obstacle *wire = edit->put_obstacles[i];
        gw_obstacle obstacle = {wire->id, (uint8_t)wire->cover, convert_area(wire->area)};
        require_success(gw_scene_put_obstacle(scene, &obstacle));
    }
    for (size_t i = 0; i < edit->n_remove_links; i++)
        require_success(gw_scene_remove_link(scene, edit->remove_links[i]));
    for (size_t i = 0; i < edit->n_put_links; i++) {
        const Gridwalk__V1__Link *wire = edit->put_links[i];
        gw_link link = {wire->id,
                        {wire->from_x, wire->from_y},
                        {wire->to_x, wire->to_y},
                        wire->cost,
                        wire->one_way};
        require_success(gw_scene_put_link(scene, &link));
    }
    stopwatch_stop();
}

static void read_scene(const gw_scene *scene)
{
    uint32_t agent_count = gw_scene_agent_count(scene), link_count = gw_scene_link_count(scene);
    uint32_t obstacle_count = gw_scene_obstacle_count(scene);
    gw_agent agent;
    stopwatch_start();
    for (uint32_t i = 0; i < agent_count; i++)
        gw_scene_agent_at(scene, i, &agent);
    for (uint32_t i = 0; i < obstacle_count; i++)
        gw_scene_obstacle_at(scene, i);
    for (uint32_t i = 0; i < link_count; i++)
        gw_scene_link_at(scene, i);
    stopwatch_stop();
    answer_set_count(agent_count + obstacle_count + link_count);
}

// Maps

static void load_grid(const Gridwalk__V1__Grid *grid, gw_map **map)
{
    gw_map_def def = {grid->width, grid->height, .cells = grid->cells.data};
    require_success(gw_settings_from_wire(grid->settings, &def.settings));
    require_success(gw_map_create(&def, map));
}

static void load_file(const Gridwalk__V1__MapFile *file, gw_map **map)
{
    if (file->n_settings > MAX_SETTINGS)
        driver_fail("the setting count of a map file exceeds MAX_SETTINGS");
    char texts[MAX_SETTINGS][NAME_BYTES];
    const char *settings[MAX_SETTINGS] = {};
    for (size_t i = 0; i < file->n_settings; i++) {
        snprintf(texts[i], NAME_BYTES, "%s=%s", file->settings[i]->name, file->settings[i]->value);
        settings[i] = texts[i];
    }
    maps_options options = {settings, .setting_count = file->n_settings};
    maps_grid grid;
    maps_error error;
    if (!maps_read_bytes(file->file_name, file->content.data, file->content.len, &options, &grid,
                         &error))
        driver_fail(error.text);
    require_success(gw_map_create(&grid.def, map));
    maps_grid_free(&grid);
}

static void load_map(named_map *slot, const char *name, const Gridwalk__V1__LoadMap *load)
{
    snprintf(slot->name, sizeof slot->name, "%s", name);
    if (load->source_case == GRIDWALK__V1__LOAD_MAP__SOURCE_GRID)
        TIMED(load_grid(load->grid, &slot->map));
    else
        TIMED(load_file(load->file, &slot->map));
    answer_set_count(gw_map_describe(slot->map)->walkable);
}

static void dispatch_request(const Gridwalk__V1__Request *request)
{
    named_map *slot = find_map_slot(request->name);
    gw_scene *scene = slot->map ? gw_map_scene(slot->map) : live_scene;
    if (execute_query(search, scene, request))
        return;
    switch (request->body_case) {
    case GRIDWALK__V1__REQUEST__BODY_TICK:
        run_tick(scene, request->tick);
        break;
    case GRIDWALK__V1__REQUEST__BODY_EDIT_SCENE:
        edit_scene(scene, request->edit_scene);
        break;
    case GRIDWALK__V1__REQUEST__BODY_READ_SCENE:
        (request->read_scene->rebuild ? save_scene : read_scene)(scene);
        break;
    case GRIDWALK__V1__REQUEST__BODY_CREATE_SCENE:
        if (*request->create_scene->map)
            create_scene(find_map_slot(request->create_scene->map)->map);
        else
            restore_scene();
        break;
    case GRIDWALK__V1__REQUEST__BODY_DROP_SCENE:
        TIMED(gw_scene_destroy(live_scene));
        live_scene = nullptr;
        break;
    case GRIDWALK__V1__REQUEST__BODY_LOAD_MAP:
        load_map(slot, request->name, request->load_map);
        break;
    case GRIDWALK__V1__REQUEST__BODY_UNLOAD_MAP:
        TIMED(gw_map_release(slot->map));
        slot->map = nullptr;
        break;
    default:
        driver_fail("the library has no such request");
    }
}

void driver_init(const char *)
{
    require_success(gw_search_create(&(gw_search_def){}, &search));
}

const Gridwalk__V1__Response *driver_execute(const Gridwalk__V1__Request *request)
{
    answer_resize(0, 0);
    response.body_case = GRIDWALK__V1__RESPONSE__BODY_POINTS;
    response.points = &answer;
    dispatch_request(request);
    return &response;
}

void driver_destroy()
{
    gw_scene_destroy(live_scene);
    for (size_t i = 0; i < MAX_MAPS; i++)
        gw_map_release(maps[i].map);
    gw_search_destroy(search);
    free(snapshot.bytes);
}
