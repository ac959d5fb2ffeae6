#include "path/snap.h"

#include "base/heap.h"
#include "base/id_table.h"
#include "base/sort_key.h"
#include "grid/grid_traversal.h"
#include "path/reachability.h"

static GW_DEFINE_SCRATCH(frontier_scratch);

/// A flood fill over the terrain that always continues at the cell nearest to `origin`. So it finds
/// a passable cell beside an obstacle before one that lies behind a wall, however near that is.
typedef struct snap_search {
    gw_path_query *query;
    gw_grid_point origin;
    double range; ///< In cells.
    gw_allocator arena;
    gw_id_table visited;
    gw_heap frontier;
} snap_search;

/// Whether the mover could stand in `cell` if the scene had no obstacles.
static bool is_terrain_passable(const gw_path_query *query, gw_cell cell)
{
    const gw_mover_view *view = &query->movement.view;
    int32_t size = (int32_t)view->mover.size;
    if (cell.x < 0 || cell.y < 0 || cell.x + size > view->transform.width ||
        cell.y + size > view->transform.height)
        return false;
    for (int32_t i = 0; i < size * size; i++) {
        gw_cell covered = {cell.x + i % size, cell.y + i / size};
        const gw_terrain_tile *tile = gw_overlay_get_terrain(
            &query->terrain->overlay, gw_get_tile_index(covered, view->map->tiles_x));
        uint8_t terrain = tile->bytes[gw_get_offset_in_tile(covered)];
        if (terrain == GW_WALL || (terrain == GW_LOW && !view->mover.flies))
            return false;
    }
    return true;
}

static bool consume_cells(const gw_path_query *query, int64_t cell_count)
{
    int64_t size = query->movement.view.mover.size;
    return gw_consume_path_budget(query->search, cell_count * (GW_WORK_SNAP_CELL + size * size));
}

/// Whether the line from the start's centre to that of `cell` touches only passable terrain.
static bool is_terrain_line_clear(const gw_path_query *query, gw_cell cell)
{
    gw_grid_traversal line =
        gw_traversal_start(gw_cell_to_fixed(query->start), gw_cell_to_fixed(cell));
    while (!gw_traversal_is_done(&line)) {
        gw_cell previous = line.cell;
        gw_cell step = gw_traversal_step(&line);
        if (!is_terrain_passable(query, line.cell) ||
            (step.x && step.y && !is_terrain_passable(query, (gw_cell){previous.x, line.cell.y})))
            return false;
    }
    return true;
}

/// Adds `cell` to the frontier, if it is eligible and unvisited. False if out of memory.
static bool visit_cell(snap_search *self, gw_cell cell)
{
    double squared_distance = gw_get_squared_distance(self->origin, cell);
    if (squared_distance > self->range * self->range || !is_terrain_passable(self->query, cell))
        return true;
    uint32_t key = (uint32_t)(cell.y * GW_MAX_SIDE + cell.x);
    if (gw_id_table_find(&self->visited, key) != GW_NO_INDEX)
        return true;
    self->frontier.keys = gw_scratch_reserve(self->query->search, &frontier_scratch,
                                             (self->frontier.count + 1) * sizeof(uint64_t));
    if (!self->frontier.keys || !gw_id_table_reserve(&self->visited, &self->arena))
        return false;
    gw_id_table_set(&self->visited, key, 0);
    gw_heap_push(&self->frontier, gw_make_sort_key(squared_distance, key));
    return true;
}

/// The strict rule needs no diagonal steps: of its two corner cells, one is never a detour.
static bool is_step_needed(const gw_path_query *query, gw_cell from, gw_cell to)
{
    gw_diagonals diagonals = query->movement.view.mover.diagonals;
    if (from.x == to.x || from.y == to.y || diagonals == GW_DIAGONALS_ALWAYS)
        return true;
    return diagonals == GW_DIAGONALS_ONE_SIDE &&
           (is_terrain_passable(query, (gw_cell){from.x, to.y}) ||
            is_terrain_passable(query, (gw_cell){to.x, from.y}));
}

static gw_status flood_to_passable_cell(snap_search *self)
{
    static const gw_cell steps[] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                    {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    gw_path_query *query = self->query;
    gw_cell cell = query->start;
    while (!gw_bitgrid_is_passable(query->movement.view.passable, cell)) {
        if (!consume_cells(query, 1))
            return GW_OVER_BUDGET;
        for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
            gw_cell next = {cell.x + steps[i].x, cell.y + steps[i].y};
            if (is_step_needed(query, cell, next) && !visit_cell(self, next))
                return GW_OUT_OF_MEMORY;
        }
        if (!self->frontier.count)
            return GW_START_BLOCKED;
        uint32_t key = (uint32_t)gw_heap_pop(&self->frontier);
        cell = (gw_cell){(int32_t)(key % GW_MAX_SIDE), (int32_t)(key / GW_MAX_SIDE)};
    }
    query->start = cell;
    return GW_OK;
}

gw_status gw_snap_start(gw_path_query *query, gw_point point)
{
    if (query->options->snap == 0)
        return GW_START_BLOCKED;
    const gw_grid_transform *transform = &query->movement.view.transform;
    snap_search self = {.query = query,
                        .origin = gw_to_grid_point(transform, point),
                        .range = query->options->snap / transform->cell_size};
    gw_nearest_cells nearest;
    gw_status status = gw_find_nearest_passable(query, self.origin, self.range, &nearest);
    if (status != GW_OK || !nearest.count)
        return status == GW_OK ? GW_START_BLOCKED : status;
    gw_cell cell = nearest.cells[0];
    if (!consume_cells(query, abs(cell.x - query->start.x) + abs(cell.y - query->start.y)))
        return GW_OVER_BUDGET;
    if (!is_terrain_passable(query, query->start) || is_terrain_line_clear(query, cell)) {
        query->start = cell;
        return GW_OK;
    }
    // The grids that `avoid` has masked are in the arena.
    self.arena = query->movement.masked_tiles ? query->arena
                                              : gw_arena_start_allocator(&query->search->arena);
    return flood_to_passable_cell(&self);
}
