#include "scene_workload.h"

#include "random.h"

#include <gridwalk/arena.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

constexpr uint32_t PLAYER_GROUP = 1;
constexpr uint32_t MONSTER_GROUP = 2;
/// A player's monsters start along at least this much of its walk.
constexpr uint32_t MIN_SPAWN_CELLS = 24;
constexpr int DOOR_LAG_CELLS = 3;
constexpr float STOP_RANGE_CELLS = 1.5F;
constexpr float ATTACK_RADIUS_CELLS = 5;
/// If this program dies, the server drops its scenes this long after the run would have ended.
constexpr int IDLE_MARGIN_MS = 60 * 1000;

bool scene_workload_init(scene_workload *scene, const load_options *options, const map_copy *map,
                         uint64_t run_id, uint32_t index)
{
    *scene = (scene_workload){.options = options,
                              .map = map,
                              .rng = (options->seed + index) * 0x9E3779B97F4A7C15U,
                              .positions = calloc(options->monster_count, sizeof(gw_point))};
    snprintf(scene->name, sizeof scene->name, "load-%" PRIx64 "-%" PRIu32, run_id, index);
    return scene->positions;
}

void scene_workload_free(scene_workload *scene)
{
    free(scene->positions);
}

bool scene_workload_has_expired(const scene_workload *scene)
{
    return scene->options->is_game && scene->tick_count >= scene->last_tick;
}

static uint64_t count_frames(const scene_workload *scene, float seconds)
{
    return (uint64_t)ceilf(seconds * scene->options->hz);
}

static const random_walk *get_walk(const scene_workload *scene, uint32_t player)
{
    return &scene->map->walks[(scene->first_walk_index + player) % RANDOM_WALK_COUNT];
}

/// Returns the position `offset_cells` ahead of a player on its walk.
static gw_point get_player_position(const scene_workload *scene, uint32_t player,
                                    double offset_cells)
{
    double distance_cells = (double)scene->tick_count * SPEED_CELLS_PER_SECOND / scene->options->hz;
    return random_walk_get_position(get_walk(scene, player), distance_cells + offset_cells);
}

// Requests

static void *resize_block(void *, void *block, size_t bytes)
{
    if (bytes)
        return realloc(block, bytes);
    free(block);
    return nullptr;
}

static const gw_allocator heap_allocator = {.resize = resize_block};

/// Gives `message` a column of `count` uninitialized values.
#define ADD_COLUMN(arena, message, field, count)                                                   \
    ((message)->n_##field = (count),                                                               \
     (message)->field = gw_arena_allocate(arena, (count) * sizeof(typeof(*(message)->field))))

/// Sends `request`, unless an allocation has failed, and frees its columns.
static bool send_and_free(gw_client *client, const Gridwalk__V1__Request *request,
                          gw_arena *columns)
{
    bool succeeded = !columns->failed && gw_client_send(client, request);
    gw_arena_free(columns);
    return succeeded;
}

constexpr size_t MAX_ORDER_GROUPS = 5;

typedef struct tick_orders {
    Gridwalk__V1__OrderGroup groups[MAX_ORDER_GROUPS], *group_list[MAX_ORDER_GROUPS];
    size_t group_count;
    Gridwalk__V1__PathOptions follow_options;
    gw_arena columns;
} tick_orders;

/// Adds a group for `count` consecutive ids from `first_id`.
static Gridwalk__V1__OrderGroup *add_group(tick_orders *orders, gw_order_type type,
                                           uint32_t first_id, uint32_t count)
{
    Gridwalk__V1__OrderGroup *group = &orders->groups[orders->group_count];
    orders->group_list[orders->group_count++] = group;
    gridwalk__v1__order_group__init(group);
    group->type = (Gridwalk__V1__OrderType)type;
    ADD_COLUMN(&orders->columns, group, ids, count);
    for (uint32_t i = 0; group->ids && i < count; i++)
        group->ids[i] = first_id + i;
    return group;
}

/// Players watch monsters for their area of interest. Monsters watch players, at half the distance.
static void add_bodies(const scene_workload *scene, tick_orders *orders,
                       Gridwalk__V1__OrderGroup *place, bool are_players)
{
    size_t count = place->n_ids;
    gw_arena *columns = &orders->columns;
    ADD_COLUMN(columns, place, radii, count);
    ADD_COLUMN(columns, place, groups, count);
    ADD_COLUMN(columns, place, views, count);
    ADD_COLUMN(columns, place, view_groups, count);
    place->fixed = (ProtobufCBinaryData){count, gw_arena_allocate(columns, count)};
    float view_cells = scene->options->view_cells / (are_players ? 1.0F : 2.0F);
    for (size_t i = 0; i < count && !columns->failed; i++) {
        place->radii[i] = scene_workload_to_units(scene, scene->options->radius_cells);
        place->groups[i] = are_players ? PLAYER_GROUP : MONSTER_GROUP;
        place->views[i] = scene_workload_to_units(scene, view_cells);
        place->view_groups[i] = are_players ? MONSTER_GROUP : PLAYER_GROUP;
        place->fixed.data[i] = are_players;
    }
}

static void place_players(const scene_workload *scene, tick_orders *orders)
{
    uint32_t count = scene->options->player_count;
    Gridwalk__V1__OrderGroup *place = add_group(orders, GW_ORDER_PLACE, 0, count);
    ADD_COLUMN(&orders->columns, place, points, 2 * count);
    for (uint32_t i = 0; place->points && i < count; i++)
        ((gw_point *)place->points)[i] = get_player_position(scene, i, 0);
    if (scene->options->is_game && scene->tick_count == 0)
        add_bodies(scene, orders, place, true);
}

static void spawn_monsters(scene_workload *scene, tick_orders *orders)
{
    uint32_t count = scene->options->monster_count, player_count = scene->options->player_count;
    Gridwalk__V1__OrderGroup *place = add_group(orders, GW_ORDER_PLACE, player_count, count);
    Gridwalk__V1__OrderGroup *follow = add_group(orders, GW_ORDER_FOLLOW, player_count, count);
    ADD_COLUMN(&orders->columns, place, points, 2 * count);
    ADD_COLUMN(&orders->columns, place, speeds, count);
    ADD_COLUMN(&orders->columns, follow, targets, count);
    uint32_t spawn_cells = MIN_SPAWN_CELLS;
    if (scene->options->radius_cells > 0 && count / player_count > spawn_cells)
        spawn_cells = count / player_count;
    for (uint32_t i = 0; i < count && !orders->columns.failed; i++) {
        follow->targets[i] = i % player_count;
        ((gw_point *)place->points)[i] =
            get_player_position(scene, i % player_count, random_below(&scene->rng, spawn_cells));
        place->speeds[i] = scene_workload_to_units(scene, SPEED_CELLS_PER_SECOND);
    }
    if (scene->options->is_game)
        add_bodies(scene, orders, place, false);
    gridwalk__v1__path_options__init(&orders->follow_options);
    orders->follow_options.stop_range = scene_workload_to_units(scene, STOP_RANGE_CELLS);
    follow->options = &orders->follow_options;
}

/// A door is 3 x 3 cells behind a player, clipped to the map.
static void set_door_area(const scene_workload *scene, uint32_t player, Gridwalk__V1__Area *area)
{
    const gw_map_def *grid = &scene->map->grid;
    gw_cell centre =
        map_copy_get_cell(scene->map, get_player_position(scene, player, -DOOR_LAG_CELLS));
    gridwalk__v1__area__init(area);
    area->x = centre.x - (centre.x > 0);
    area->y = centre.y - (centre.y > 0);
    area->width = centre.x + (centre.x + 1 < grid->width) - area->x + 1;
    area->height = centre.y + (centre.y + 1 < grid->height) - area->y + 1;
}

/// Each player has a door with its id. The doors' phases are spread evenly over the period.
static void toggle_doors(const scene_workload *scene, tick_orders *orders)
{
    uint32_t player_count = scene->options->player_count;
    uint64_t period = count_frames(scene, scene->options->door_interval_s);
    uint64_t frame = scene->tick_count + scene->door_phase;
    uint32_t first_id = (uint32_t)(frame % period * player_count / period);
    uint32_t count = (uint32_t)((frame % period + 1) * player_count / period) - first_id;
    if (count == 0)
        return;
    if (frame / period % 2) {
        add_group(orders, GW_ORDER_REMOVE_OBSTACLE, first_id, count);
        return;
    }
    Gridwalk__V1__OrderGroup *put = add_group(orders, GW_ORDER_PUT_OBSTACLE, first_id, count);
    Gridwalk__V1__Area *areas = gw_arena_allocate(&orders->columns, count * sizeof *areas);
    ADD_COLUMN(&orders->columns, put, areas, count);
    for (uint32_t i = 0; i < count && !orders->columns.failed; i++) {
        set_door_area(scene, first_id + i, &areas[i]);
        put->areas[i] = &areas[i];
    }
}

static bool send_tick(scene_workload *scene, Gridwalk__V1__Request request, gw_client *client)
{
    tick_orders orders = {.columns.source = &heap_allocator};
    place_players(scene, &orders);
    if (scene->tick_count == 0)
        spawn_monsters(scene, &orders);
    if (scene->options->is_game)
        toggle_doors(scene, &orders);

    Gridwalk__V1__Tick tick = GRIDWALK__V1__TICK__INIT;
    tick.number = ++scene->tick_count;
    tick.duration_us = (uint32_t)lroundf(1e6F / scene->options->hz);
    tick.orders = orders.group_list;
    tick.n_orders = orders.group_count;
    request.id = tick.number;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_TICK;
    request.tick = &tick;
    return send_and_free(client, &request, &orders.columns);
}

/// Searches a circle, a sector or a rectangle around each player in turn, for monsters in sight.
static bool send_find(scene_workload *scene, Gridwalk__V1__Request request, gw_client *client)
{
    uint32_t count = scene->options->find_count;
    gw_arena columns = {.source = &heap_allocator};
    Gridwalk__V1__FindAgents find = GRIDWALK__V1__FIND_AGENTS__INIT;
    find.need_sight = true;
    ADD_COLUMN(&columns, &find, centres, 2 * count);
    ADD_COLUMN(&columns, &find, radii, count);
    ADD_COLUMN(&columns, &find, headings, count);
    ADD_COLUMN(&columns, &find, half_angles, count);
    ADD_COLUMN(&columns, &find, widths, count);
    ADD_COLUMN(&columns, &find, groups, count);
    for (uint32_t i = 0; i < count && !columns.failed; i++) {
        uint32_t shape = random_below(&scene->rng, 3);
        ((gw_point *)find.centres)[i] =
            get_player_position(scene, i % scene->options->player_count, 0);
        find.radii[i] = scene_workload_to_units(scene, ATTACK_RADIUS_CELLS);
        find.headings[i] = (float)(random_below(&scene->rng, 360) * M_PI / 180);
        find.half_angles[i] = shape == 1 ? (float)M_PI / 4 : 0;
        find.widths[i] = shape == 2 ? scene_workload_to_units(scene, 2) : 0;
        find.groups[i] = MONSTER_GROUP;
    }
    request.id = scene->tick_count;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_FIND_AGENTS;
    request.find_agents = &find;
    return send_and_free(client, &request, &columns);
}

static bool send_create(scene_workload *scene, Gridwalk__V1__Request request, gw_client *client)
{
    // The first lifetime has a random length, so that the scenes do not all expire together.
    uint32_t lifetime = (uint32_t)count_frames(scene, scene->options->lifetime_s);
    scene->last_tick = scene->was_created ? lifetime : 1 + random_below(&scene->rng, lifetime);
    scene->was_created = true;
    scene->first_walk_index = random_below(&scene->rng, RANDOM_WALK_COUNT);
    scene->door_phase = random_below(&scene->rng, UINT32_MAX);
    scene->tick_count = 0;

    Gridwalk__V1__CreateScene create = GRIDWALK__V1__CREATE_SCENE__INIT;
    create.map = scene->map->name;
    create.map_hash = gw_map_describe(scene->map->map)->hash;
    create.idle_ms = (uint32_t)(scene->options->duration_s * 1000) + IDLE_MARGIN_MS;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_CREATE_SCENE;
    request.create_scene = &create;
    return gw_client_send(client, &request);
}

bool scene_workload_send(scene_workload *scene, request_kind kind, gw_client *client)
{
    Gridwalk__V1__Request request = GRIDWALK__V1__REQUEST__INIT;
    request.name = scene->name;
    if (kind == KIND_TICK)
        return send_tick(scene, request, client);
    if (kind == KIND_FIND)
        return send_find(scene, request, client);
    if (kind == KIND_CREATE)
        return send_create(scene, request, client);
    request.body_case = GRIDWALK__V1__REQUEST__BODY_DROP_SCENE;
    request.drop_scene = &(Gridwalk__V1__Empty)GRIDWALK__V1__EMPTY__INIT;
    return gw_client_send(client, &request);
}
