#include "path/reachability.h"

#include "grid/bounded_flood_fill.h"
#include "path/avoid.h"
#include "path/portals.h"

static GW_DEFINE_SCRATCH(nearest_reachable_scratch);
static GW_DEFINE_SCRATCH(nearest_passable_scratch);
static GW_DEFINE_SCRATCH(region_scratch);

/// The passable cells of a grid; with `regions`, only those in `members`.
typedef struct cell_set {
    gw_search *search;
    const gw_bitgrid *passable;
    const gw_regions *regions;
    gw_region_set members;
} cell_set;

/// Extends `set`, which is one region, by all that links lead to from there: a depth-first search.
static gw_status follow_links(gw_path_query *query, cell_set *set)
{
    gw_portal_graph *graph;
    gw_status status = gw_query_get_portals(query, &graph);
    if (status != GW_OK)
        return status;
    size_t region_count = set->regions->count;
    if (!gw_consume_path_budget(query->search,
                                (int64_t)region_count / GW_WORK_REGIONS_PER_UNIT +
                                    (int64_t)graph->edge_count * 2 * GW_WORK_PORTAL_EDGE))
        return GW_OVER_BUDGET;
    uint32_t *first_edges = gw_scratch_reserve(
        query->search, &region_scratch,
        (2 * region_count + graph->edge_count) * sizeof(uint32_t) + region_count);
    if (!first_edges)
        return GW_OUT_OF_MEMORY;
    uint32_t *stack = first_edges + region_count;
    uint32_t *next_edges = stack + region_count;
    bool *members = memset(next_edges + graph->edge_count, false, region_count);
    memset(first_edges, 0xFF, region_count * sizeof *first_edges);
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        if (!gw_is_usable_link(&query->movement.view, graph, &graph->edges[i]))
            continue;
        uint32_t *first =
            &first_edges[gw_get_region(set->regions, graph->cells[graph->edges[i].from])];
        next_edges[i] = *first;
        *first = i;
    }
    stack[0] = set->members.region;
    members[stack[0]] = true;
    for (size_t depth = 1; depth;) {
        for (uint32_t i = first_edges[stack[--depth]]; i != GW_NO_INDEX; i = next_edges[i]) {
            uint32_t region = gw_get_region(set->regions, graph->cells[graph->edges[i].to]);
            if (!members[region])
                stack[depth++] = region;
            members[region] = true;
        }
    }
    set->members.members = members;
    return GW_OK;
}

static gw_status get_start_set(gw_path_query *query, cell_set *set)
{
    *set = (cell_set){.search = query->search, .passable = query->movement.view.passable};
    gw_status status = gw_query_get_regions(query, &set->regions);
    if (status == GW_OK)
        set->members.region = gw_get_region(set->regions, query->start);
    return status;
}

/// False if the tile is known to hold none of the set.
static bool read_tile(const cell_set *set, gw_cell tile_origin, uint32_t rows[GW_TILE])
{
    int32_t tile = gw_get_tile_index(tile_origin, set->passable->tiles_x);
    if (set->regions && !gw_region_intersects_tile(set->regions, set->members, tile))
        return false;
    gw_bitgrid_read_tile(set->passable, tile_origin, rows);
    if (set->regions)
        gw_region_filter_tile(set->regions, set->members, tile, rows);
    return true;
}

// Is a goal reachable?

bool gw_is_trivially_unreachable(const gw_path_query *query)
{
    const gw_mover_view *view = &query->movement.view;
    gw_connectivity connectivity = gw_query_get_connectivity(query);
    // With `avoid` the work is counted in full, so it must not depend on what is cached.
    const gw_regions *regions = query->movement.masked_tiles
                                    ? nullptr
                                    : gw_layer_get_cached_regions(view->layer, connectivity);
    if (query->goal.ranged)
        return false;
    if (regions && gw_get_region(regions, query->start) != gw_get_region(regions, query->goal.cell))
        return true;
    return !regions && gw_is_enclosed(view->passable, connectivity, query->goal.cell, query->start);
}

static gw_status find_accepted_in_tile(const cell_set *set, const gw_goal *goal,
                                       gw_cell tile_origin)
{
    uint32_t rows[GW_TILE];
    if (!read_tile(set, tile_origin, rows))
        return GW_UNREACHABLE;
    int32_t last_row = gw_min(goal->box.high.y - tile_origin.y, GW_TILE - 1);
    uint32_t columns =
        (uint32_t)gw_low_bits(gw_min(goal->box.high.x - tile_origin.x + 1, GW_TILE)) &
        UINT32_MAX << gw_max(goal->box.low.x - tile_origin.x, 0);
    for (int32_t y = gw_max(goal->box.low.y - tile_origin.y, 0); y <= last_row; y++) {
        for (uint32_t cells = rows[y] & columns; cells; cells &= cells - 1) {
            gw_cell cell = {tile_origin.x + __builtin_ctz(cells), tile_origin.y + y};
            if (!gw_consume_path_budget(set->search, gw_goal_get_test_work(goal, cell)))
                return GW_OVER_BUDGET;
            if (gw_goal_accepts(goal, cell))
                return GW_OK;
        }
    }
    return GW_UNREACHABLE;
}

static bool contains_cell(const gw_path_query *query, const cell_set *set, gw_cell cell)
{
    return gw_view_is_passable(&query->movement.view, cell) &&
           gw_region_set_contains(set->members, gw_get_region(set->regions, cell));
}

gw_status gw_check_reachable(gw_path_query *query)
{
    const gw_goal *goal = &query->goal;
    cell_set set;
    gw_status status = get_start_set(query, &set);
    if (status == GW_OK && gw_query_has_links(query) && !contains_cell(query, &set, goal->cell))
        status = follow_links(query, &set);
    if (status != GW_OK || contains_cell(query, &set, goal->cell))
        return status;
    status = GW_UNREACHABLE;
    for (int32_t y = gw_max(goal->box.low.y, 0) & -GW_TILE; y <= goal->box.high.y; y += GW_TILE)
        for (int32_t x = gw_max(goal->box.low.x, 0) & -GW_TILE;
             goal->ranged && status == GW_UNREACHABLE && x <= goal->box.high.x; x += GW_TILE)
            status = find_accepted_in_tile(&set, goal, (gw_cell){x, y});
    return status;
}

// The nearest cells

typedef struct nearest_cell_search {
    cell_set set;
    gw_grid_point position;
    gw_cell origin_cell; ///< The cell of the grid that is nearest to the position.
    gw_nearest_cells *nearest;
    const gw_scratch_key *storage;
    gw_status status;
} nearest_cell_search;

static void consider_cell(nearest_cell_search *self, gw_cell cell)
{
    gw_nearest_cells *nearest = self->nearest;
    double distance = gw_get_squared_distance(self->position, cell);
    if (distance > nearest->distance)
        return;
    if (distance < nearest->distance)
        *nearest = (gw_nearest_cells){.distance = distance};
    nearest->cells =
        gw_scratch_reserve(self->set.search, self->storage, (nearest->count + 1) * sizeof cell);
    if (nearest->cells)
        nearest->cells[nearest->count++] = cell;
    else
        self->status = GW_OUT_OF_MEMORY;
}

/// Returns whether any cell of the tile could be as near as the nearest so far.
static bool search_tile(nearest_cell_search *self, gw_cell tile_origin)
{
    gw_cell closest = {gw_clamp(self->origin_cell.x, tile_origin.x, tile_origin.x + GW_TILE - 1),
                       gw_clamp(self->origin_cell.y, tile_origin.y, tile_origin.y + GW_TILE - 1)};
    if (gw_get_squared_distance(self->position, closest) > self->nearest->distance)
        return false;
    uint32_t rows[GW_TILE];
    bool occupied = read_tile(&self->set, tile_origin, rows);
    if (!gw_consume_path_budget(self->set.search, occupied ? GW_WORK_SCAN_TILE : GW_WORK_SKIP_TILE))
        self->status = GW_OVER_BUDGET;
    // In each row only the first centre on either side of the position can be nearest.
    int32_t centres_to_left =
        gw_clamp((int32_t)(self->position.x + 0.5) - tile_origin.x, 0, GW_TILE);
    uint32_t rightward = (uint32_t)(UINT64_MAX << centres_to_left);
    for (int32_t y = 0; occupied && y < GW_TILE; y++) {
        uint32_t left = rows[y] & ~rightward;
        uint32_t right = rows[y] & rightward;
        if (left)
            consider_cell(self,
                          (gw_cell){tile_origin.x + 31 - __builtin_clz(left), tile_origin.y + y});
        if (right)
            consider_cell(self, (gw_cell){tile_origin.x + __builtin_ctz(right), tile_origin.y + y});
    }
    return true;
}

/// Returns whether a wider ring of tiles could still hold a cell as near.
static bool search_ring(nearest_cell_search *self, int32_t ring)
{
    const gw_bitgrid *grid = self->set.passable;
    gw_cell origin_cell = {self->origin_cell.x >> GW_TILE_BITS,
                           self->origin_cell.y >> GW_TILE_BITS};
    bool may_improve = false;
    for (int32_t y = gw_max(origin_cell.y - ring, 0);
         y <= gw_min(origin_cell.y + ring, grid->tiles_y - 1); y++) {
        int32_t stride = abs(y - origin_cell.y) == ring ? 1 : 2 * ring;
        for (int32_t x = origin_cell.x - ring; x <= origin_cell.x + ring; x += stride)
            if (x >= 0 && x < grid->tiles_x && self->status == GW_OK)
                may_improve |= search_tile(self, (gw_cell){x * GW_TILE, y * GW_TILE});
    }
    return may_improve;
}

static gw_status find_nearest(cell_set set, const gw_scratch_key *storage, gw_grid_point position,
                              double range, gw_nearest_cells *nearest)
{
    *nearest = (gw_nearest_cells){.distance = range * range};
    gw_cell origin_cell = {gw_clamp((int32_t)position.x, 0, set.passable->tiles_x * GW_TILE - 1),
                           gw_clamp((int32_t)position.y, 0, set.passable->tiles_y * GW_TILE - 1)};
    nearest_cell_search self = {set, position, origin_cell, nearest, storage, GW_OK};
    for (int32_t ring = 0; search_ring(&self, ring);)
        ring++;
    return self.status;
}

gw_status gw_find_nearest_reachable(gw_path_query *query, gw_grid_point position,
                                    gw_nearest_cells *nearest)
{
    cell_set set;
    gw_status status = get_start_set(query, &set);
    if (status == GW_OK && gw_query_has_links(query))
        status = follow_links(query, &set);
    return status == GW_OK
               ? find_nearest(set, &nearest_reachable_scratch, position, INFINITY, nearest)
               : status;
}

gw_status gw_find_nearest_passable(gw_path_query *query, gw_grid_point position, double range,
                                   gw_nearest_cells *nearest)
{
    cell_set set = {.search = query->search, .passable = query->movement.view.passable};
    return find_nearest(set, &nearest_passable_scratch, position, range, nearest);
}
