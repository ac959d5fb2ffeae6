#include "samples.h"

#include "../endless/handler.h"

#include <gridwalk/base.h>

#include <stdlib.h>
#include <string.h>

static void *allocate_zeroed(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block)
        abort();
    return block;
}

static void append_grid(request_buffer *self, const char *name, int side, bool is_maze)
{
    size_t width = (size_t)side;
    uint8_t *cells = memset(allocate_zeroed(width, width), GW_FLOOR, width * width);
    for (size_t y = 1; is_maze && y < width; y += 2)
        memset(cells + y * width + (y % 4 == 1 ? 0 : 1), GW_WALL, width - 1);
    Gridwalk__V1__MapSettings unindexed = GRIDWALK__V1__MAP_SETTINGS__INIT;
    unindexed.index_off = true;
    Gridwalk__V1__Grid grid = GRIDWALK__V1__GRID__INIT;
    grid.width = grid.height = side;
    grid.cells = (ProtobufCBinaryData){width * width, cells};
    grid.settings = &unindexed;
    Gridwalk__V1__LoadMap load = GRIDWALK__V1__LOAD_MAP__INIT;
    load.source_case = GRIDWALK__V1__LOAD_MAP__SOURCE_GRID;
    load.grid = &grid;
    append_message(self, REQUEST((char *)name, LOAD_MAP, load_map, &load));
    free(cells);
}

void append_open_map(request_buffer *self, const char *name, int side)
{
    append_grid(self, name, side, false);
}

void append_maze(request_buffer *self, const char *name, int side)
{
    append_grid(self, name, side, true);
}

void append_map_file(request_buffer *self, const char *name, const char *key)
{
    Gridwalk__V1__Setting pair = GRIDWALK__V1__SETTING__INIT, *pairs[] = {&pair};
    pair.name = (char *)key;
    pair.value = "32";
    Gridwalk__V1__MapFile file = GRIDWALK__V1__MAP_FILE__INIT;
    file.content = (ProtobufCBinaryData){12, (uint8_t *)"1,0,1\n1,1,2\n"};
    file.settings = pairs;
    file.n_settings = 1;
    Gridwalk__V1__LoadMap load = GRIDWALK__V1__LOAD_MAP__INIT;
    load.source_case = GRIDWALK__V1__LOAD_MAP__SOURCE_FILE;
    load.file = &file;
    append_message(self, REQUEST((char *)name, LOAD_MAP, load_map, &load));
}

void append_barrier_checks(request_buffer *self, const char *name, size_t count)
{
    gw_segment *segments = allocate_zeroed(count, sizeof *segments);
    for (size_t i = 0; i < count; i++)
        segments[i] = (gw_segment){{0.5f, 0.5f}, {2.5f, 1.5f}};
    Gridwalk__V1__CheckBarriers query = GRIDWALK__V1__CHECK_BARRIERS__INIT;
    query.segments = (float *)segments;
    query.n_segments = 4 * count;
    append_message(self, REQUEST((char *)name, CHECK_BARRIERS, check_barriers, &query));
    free(segments);
}

void append_agent_placement(request_buffer *self, const char *name, uint32_t first, size_t count)
{
    Gridwalk__V1__OrderGroup group = GRIDWALK__V1__ORDER_GROUP__INIT, *groups[] = {&group};
    group.type = GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_PLACE;
    group.ids = allocate_zeroed(group.n_ids = count, sizeof *group.ids);
    group.points = allocate_zeroed(group.n_points = 2 * count, sizeof *group.points);
    for (size_t i = 0; i < count; i++) {
        group.ids[i] = first + (uint32_t)i;
        group.points[2 * i] = group.points[2 * i + 1] = 0.5f;
    }
    Gridwalk__V1__Tick tick = GRIDWALK__V1__TICK__INIT;
    tick.orders = groups;
    tick.n_orders = 1;
    append_message(self, REQUEST((char *)name, TICK, tick, &tick));
    free(group.ids);
    free(group.points);
}

void append_slow_paths(request_buffer *self, const char *name, int side, size_t count)
{
    gw_segment *segments = allocate_zeroed(count, sizeof *segments);
    for (size_t i = 0; i < count; i++)
        segments[i] = (gw_segment){{0.5f, 0.5f}, {(float)(i % 2) + 0.5f, (float)side - 0.5f}};
    // Four directions rule out jump points, so that each search visits every cell.
    Gridwalk__V1__Mover mover = GRIDWALK__V1__MOVER__INIT;
    mover.diagonals = GRIDWALK__V1__DIAGONALS__DIAGONALS_NONE;
    Gridwalk__V1__PathOptions options = GRIDWALK__V1__PATH_OPTIONS__INIT;
    options.mover = &mover;
    options.max_points = 1;
    Gridwalk__V1__FindPaths query = GRIDWALK__V1__FIND_PATHS__INIT;
    query.segments = (float *)segments;
    query.n_segments = 4 * count;
    query.options = &options;
    append_message(self, REQUEST((char *)name, FIND_PATHS, find_paths, &query));
    free(segments);
}

void append_endless_request(request_buffer *self, endless_kind kind, const char *name,
                            uint32_t deadline_ms)
{
    Gridwalk__V1__CheckBarriers query = GRIDWALK__V1__CHECK_BARRIERS__INIT;
    Gridwalk__V1__Tick tick = GRIDWALK__V1__TICK__INIT;
    request *message = kind == ENDLESS_TICK
                           ? REQUEST((char *)name, TICK, tick, &tick)
                           : REQUEST((char *)name, CHECK_BARRIERS, check_barriers, &query);
    message->id = ENDLESS_REQUEST_ID;
    message->deadline_ms = deadline_ms;
    append_message(self, message);
}
