#include "request_sequence.h"

#include "samples.h"

#include <stdlib.h>

constexpr int MAZE_SIDE = 9;
constexpr size_t PATH_COUNT = 70;

// The requests that no text command produces

static void load_maze(request_buffer *self)
{
    append_maze(self, "m", MAZE_SIDE);
}

static void load_file(request_buffer *self)
{
    append_map_file(self, "f", "cell_size");
}

static void find_many_paths(request_buffer *self)
{
    append_slow_paths(self, "m", MAZE_SIDE, PATH_COUNT);
}

static void read_rebuild(request_buffer *self)
{
    Gridwalk__V1__ReadScene read = GRIDWALK__V1__READ_SCENE__INIT;
    read.rebuild = true;
    append_message(self, REQUEST("s", READ_SCENE, read_scene, &read));
}

static void read_map(request_buffer *self)
{
    Gridwalk__V1__Empty empty = GRIDWALK__V1__EMPTY__INIT;
    append_message(self, REQUEST("s", READ_MAP, read_map, &empty));
}

constexpr int GRID_SIDE = 3;
static uint8_t grid_cells[GRID_SIDE * GRID_SIDE] = {1, 0, 1, 1, 1, 1, 1, 1, 2};

static gw_map *create_grid_map()
{
    gw_map *map = nullptr;
    if (gw_map_create(&(gw_map_def){.width = GRID_SIDE, .height = GRID_SIDE, .cells = grid_cells},
                      &map) != GW_OK)
        abort();
    return map;
}

static void create_scene_from_grid(request_buffer *self)
{
    Gridwalk__V1__Grid grid = GRIDWALK__V1__GRID__INIT;
    grid.width = grid.height = GRID_SIDE;
    grid.cells = (ProtobufCBinaryData){sizeof grid_cells, grid_cells};
    gw_map *map = create_grid_map();
    Gridwalk__V1__CreateScene create = GRIDWALK__V1__CREATE_SCENE__INIT;
    create.map = "unloaded";
    create.map_hash = gw_map_describe(map)->hash;
    create.grid = &grid;
    gw_map_release(map);
    request *message = REQUEST("t", CREATE_SCENE, create_scene, &create);
    message->epoch = 1;
    append_message(self, message);
}

/// Returns the snapshot of a scene of the grid with one moving agent, for the caller to free.
static ProtobufCBinaryData create_snapshot()
{
    gw_map *map = create_grid_map();
    gw_scene *scene = nullptr;
    gw_search *search = nullptr;
    const gw_order orders[] = {{.type = GW_ORDER_PLACE, .id = 1, .point = {0.5f, 0.5f}},
                               {.type = GW_ORDER_MOVE, .id = 1, .point = {2.5f, 0.5f}}};
    gw_tick tick = {.duration_us = 50000, .orders = orders, .order_count = COUNT_OF(orders)};
    if (gw_scene_create(&(gw_scene_def){.map = map}, &scene) != GW_OK ||
        gw_search_create(&(gw_search_def){}, &search) != GW_OK ||
        gw_scene_tick(search, scene, &tick, &(gw_tick_result){}) != GW_OK)
        abort();
    size_t size = gw_scene_snapshot_size(scene);
    ProtobufCBinaryData snapshot = {size, malloc(size)};
    gw_scene_save(scene, snapshot.data);
    gw_search_destroy(search);
    gw_scene_destroy(scene);
    gw_map_release(map);
    return snapshot;
}

static void restore_in_two_parts(request_buffer *self)
{
    ProtobufCBinaryData snapshot = create_snapshot();
    size_t offsets[] = {0, snapshot.len / 2, snapshot.len};
    Gridwalk__V1__SnapshotPart parts[2];
    Gridwalk__V1__OrderGroup groups[2], *group_list[2];
    for (size_t i = 0; i < 2; i++) {
        gridwalk__v1__snapshot_part__init(&parts[i]);
        parts[i].offset = offsets[i];
        parts[i].total_bytes = snapshot.len;
        parts[i].data =
            (ProtobufCBinaryData){offsets[i + 1] - offsets[i], snapshot.data + offsets[i]};
        gridwalk__v1__order_group__init(group_list[i] = &groups[i]);
        groups[i].type = GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_RESTORE;
        groups[i].snapshot = &parts[i];
    }
    Gridwalk__V1__Tick tick = GRIDWALK__V1__TICK__INIT;
    tick.orders = group_list;
    tick.n_orders = COUNT_OF(group_list);
    append_message(self, REQUEST("t", TICK, tick, &tick));
    free(snapshot.data);
}

/// The text commands send edits as EditScene. This sends each kind as an order of a tick.
static void edit_by_orders(request_buffer *self)
{
    static const gw_order_type types[] = {GW_ORDER_SET_CELLS, GW_ORDER_PUT_OBSTACLE,
                                          GW_ORDER_REMOVE_OBSTACLE, GW_ORDER_PUT_LINK,
                                          GW_ORDER_REMOVE_LINK};
    Gridwalk__V1__Area area = GRIDWALK__V1__AREA__INIT, *areas[] = {&area};
    area.x = area.y = 6;
    area.width = area.height = 1;
    uint32_t id = 7;
    float entry_point[] = {0.5f, 6.5f}, exit_point[] = {8.5f, 8.5f}, cost = 2;
    Gridwalk__V1__OrderGroup groups[COUNT_OF(types)], *group_list[COUNT_OF(types)];
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        bool is_link = types[i] == GW_ORDER_PUT_LINK;
        Gridwalk__V1__OrderGroup *group = group_list[i] = &groups[i];
        gridwalk__v1__order_group__init(group);
        group->type = (Gridwalk__V1__OrderType)types[i];
        group->ids = &id;
        group->n_ids = 1;
        group->areas = areas;
        group->n_areas = types[i] == GW_ORDER_SET_CELLS || types[i] == GW_ORDER_PUT_OBSTACLE;
        group->points = entry_point;
        group->exits = exit_point;
        group->n_points = group->n_exits = is_link ? 2 : 0;
        group->costs = &cost;
        group->n_costs = is_link;
    }
    Gridwalk__V1__Tick tick = GRIDWALK__V1__TICK__INIT;
    tick.orders = group_list;
    tick.n_orders = COUNT_OF(types);
    append_message(self, REQUEST("s", TICK, tick, &tick));
}

static const struct {
    const char *command;
    void (*append)(request_buffer *self);
} steps[] = {
    {.append = load_maze},
    {.command = "hello"},
    {.command = "scene s m epoch=2 idle_ms=600000"},
    {.command = "barrier m 0.5 0.5 6.5 2.5 flies=true max_range=50"},
    {.command = "block s 1 3 0 1 1 epoch=2"},
    {.command = "block s 2 cells=5,2,6,2 cover=low"},
    {.command = "set s 0 1 4 3 1"},
    {.command = "set s 4 3 2 1 2"},
    {.command = "link s 1 0.5 2.5 0.5 8.5 cost=1"},
    {.command = "path s 0.5 0.5 2.5 4.5 shape=smooth partial=true snap=2 avoid=1,1"},
    {.command = "path m 0.5 0.5 8.5 8.5 stop_range=2 need_sight=true diagonals=always"},
    {.command = "path s 1 1 3 3 size=2"},
    {.command = "path s 0.5 0.5 4.5 8.5"},
    {.command = "ray s 0.5 0.5 9 3 flies=true land=true"},
    {.command = "check s 9 0.5 0.5 2.5 2.5 2.5 3.5 max_detour=2"},
    {.command = "points s 1.5 1.5 4 6 seed=3"},
    {.command = "fov s 1.5 1.5 5"},
    {.command = "read s 1 1 4 4"},
    {.command = "place s 1 0.5 0.5 speed=3"},
    {.command = "place s 2 2.5 4.5 flies=true"},
    {.command = "place s 3 1.5 2.5"},
    {.command = "place s 4 2.5 1.5 radius=0.4 mass=2 groups=2 view=4 view_groups=3"},
    {.command = "place s 5 2.5 2.5 radius=0.3 view=3 view_sight=true"},
    {.command = "place s 6 0.5 3.5"},
    {.command = "place s 7 1.6 1.5 radius=0.4 fixed=true collides=2 heading=1"},
    {.command = "place s 8 2.5 1.5"},
    {.command = "follow s 8 7 min_range=1 stop_range=2 through_walls=true"},
    {.command = "move s 1 3.5 3.5 tag=5"},
    {.command = "follow s 2 1 stop_range=1 offset=1,0 leash=20"},
    {.command = "walk s 3 2.5 2.5 2.5 0.5 loop=true"},
    {.command = "push s 3 1 0 200"},
    {.command = "speed s 2 5"},
    {.command = "flee s 4 1 4"},
    {.command = "steer s 5 0.5 -1"},
    {.command = "move s 6 4.5 8.5"},
    {.command = "tick s 100 number=1 routes=true"},
    {.command = "tick s 900 number=2"},
    {.command = "find s 2 2 4 heading=0 half_angle=2 groups=3 need_sight=true count=3"},
    {.command = "ray s 0.5 1.5 3.5 1.5 groups=3 radius=0.2"},
    {.append = edit_by_orders},
    {.append = find_many_paths},
    {.append = load_file},
    {.append = read_rebuild},
    {.append = read_map},
    {.append = create_scene_from_grid},
    {.append = restore_in_two_parts},
    {.command = "tick t 1000"},
    {.command = "agents s id=2"},
    {.command = "agents s routes=true"},
    {.command = "obstacles s"},
    {.command = "stop s 1"},
    {.command = "remove s 1"},
    {.command = "unblock s 1"},
    {.command = "unlink s 1"},
    {.command = "keep s"},
    {.command = "describe s"},
    {.command = "maps"},
    {.command = "scenes"},
    {.command = "stats"},
    {.command = "health"},
    {.command = "scene s m epoch=3"},
    {.command = "drop s"},
    {.command = "drop t"},
    {.command = "unload m"},
};

bool append_sequence_step(request_buffer *self, size_t index)
{
    if (index >= COUNT_OF(steps))
        return false;
    if (steps[index].command)
        append_command(self, steps[index].command);
    else
        steps[index].append(self);
    return true;
}
