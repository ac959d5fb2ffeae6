/// Reduces a scene's dug and cheapened cells to a few edges between cells of the map.
///
/// The relaxed grid has every step of the map and of the scene, each at its lower cost. An
/// excursion is a path in it between two cells of the map that is one improved step, or whose inner
/// cells are all dug. It becomes a shortcut if it is cheaper than every other kind of path between
/// its ends: any of those splits into steps of the map and cheaper excursions.
#include "base/priority_queue.h"
#include "path/node_pool.h"
#include "path/portals.h"
#include "path/successors.h"

static GW_DEFINE_SCRATCH(queue_scratch);
/// Whether this search runs depends on what is cached, so it must not end a shared one.
static const gw_node_storage node_storage = {};

// Past these, searching the scene is quicker than keeping its shortcuts up to date.
constexpr int32_t MAX_IMPROVED_CELLS = 2048;
constexpr int32_t MAX_EXPANSIONS = 1 << 16;
constexpr uint32_t MAX_SHORTCUTS = 4096;

typedef struct shortcut_search {
    const gw_mover_view *view;
    const gw_layer *layer, *base;
    gw_edge_list *list;
    int32_t expansion_count;
    gw_node_pool nodes; ///< A node's `direction` is 1 if an excursion is its only cheapest path.
    gw_priority_queue queue;
    uint32_t open_excursion_count;
} shortcut_search;

static gw_cost get_base_cost(const shortcut_search *self, gw_cell cell, bool diagonal)
{
    return self->view->map->step_costs[gw_layer_get_cost_class(self->base, cell)][diagonal];
}

static gw_cost get_relaxed_cost(const shortcut_search *self, gw_cell cell, bool diagonal)
{
    bool in_base = gw_bitgrid_is_passable(&self->base->passable, cell);
    bool in_scene = gw_bitgrid_is_passable(&self->layer->passable, cell);
    return gw_min_cost(in_base ? get_base_cost(self, cell, diagonal) : GW_NO_COST,
                       in_scene ? gw_view_get_step_cost(self->view, cell, diagonal) : GW_NO_COST);
}

static void relax_edge(shortcut_search *self, gw_cell cell, gw_cost cost, bool is_excursion)
{
    gw_node *node = gw_claim_node(&self->nodes, cell);
    gw_cost known_cost = gw_get_node_cost(&self->nodes, node);
    if (cost > known_cost || (cost == known_cost && is_excursion))
        return;
    self->open_excursion_count +=
        (uint32_t)(is_excursion - (known_cost != GW_NO_COST && node->direction));
    *node = (gw_node){
        .cost = cost, .stamp = self->nodes.stamp, .direction = is_excursion, .open = true};
    if (cost < known_cost)
        gw_priority_queue_push(&self->queue,
                               (gw_priority_entry){.key = cost, .item = gw_cell_to_id(cell)});
}

static gw_status expand_node(shortcut_search *self, gw_cell cell, gw_node node, bool is_source)
{
    if (++self->expansion_count > MAX_EXPANSIONS)
        return GW_LIMIT;
    if (!gw_consume_budget(self->list->search, GW_WORK_EXPAND_SHORTCUT_NODE))
        return GW_OVER_BUDGET;
    if (!gw_node_pool_reserve(&self->nodes, self->list->search, 8))
        return GW_OUT_OF_MEMORY;
    gw_diagonals diagonals = self->view->mover.diagonals;
    uint32_t base_mask = gw_bitgrid_get_neighbor_mask(&self->base->passable, cell);
    uint32_t base_steps = gw_get_passable_steps(base_mask, diagonals);
    uint32_t relaxed_mask = base_mask | gw_bitgrid_get_neighbor_mask(&self->layer->passable, cell);
    // Ignoring the paths that stray from the dug cells can only add shortcuts, and saves a flood.
    if (relaxed_mask == base_mask && !is_source && node.cost > 2 * GW_DIAGONAL_COST)
        return GW_OK;
    uint32_t steps = gw_get_passable_steps(relaxed_mask, diagonals);
    bool continues_excursion = node.direction && !(base_mask & GW_NEIGHBOR_BIT(0, 0));
    for (; steps; steps &= steps - 1) {
        uint32_t direction = (uint32_t)__builtin_ctz(steps);
        gw_cell step = gw_direction_to_step(direction);
        gw_cell next = {cell.x + step.x, cell.y + step.y};
        bool diagonal = step.x && step.y;
        gw_cost cost = get_relaxed_cost(self, next, diagonal);
        bool starts_excursion = is_source && (!(base_steps >> direction & 1) ||
                                              cost < get_base_cost(self, next, diagonal));
        relax_edge(self, next, node.cost + cost, starts_excursion || continues_excursion);
    }
    return self->queue.failed ? GW_OUT_OF_MEMORY : GW_OK;
}

/// Runs Dijkstra's algorithm from `source` until no excursion is open.
static gw_status find_shortcuts_from(shortcut_search *self, gw_cell source)
{
    gw_search *search = self->list->search;
    if (!gw_node_pool_init(&self->nodes, search, &node_storage, &self->base->passable) ||
        !gw_node_pool_reserve(&self->nodes, search, 1))
        return GW_OUT_OF_MEMORY;
    self->queue.count = 0;
    self->open_excursion_count = 0;
    gw_node source_node = *gw_claim_node(&self->nodes, source) =
        (gw_node){.stamp = self->nodes.stamp};
    gw_status status = expand_node(self, source, source_node, true);
    while (status == GW_OK && self->open_excursion_count) {
        uint32_t cell_id = gw_priority_queue_pop(&self->queue).item;
        gw_cell cell = gw_id_to_cell(cell_id);
        gw_node *node = gw_get_node(&self->nodes, cell);
        if (!node->open)
            continue;
        node->open = false;
        self->open_excursion_count -= node->direction;
        if (node->direction && gw_bitgrid_is_passable(&self->base->passable, cell))
            status =
                gw_edge_list_append(self->list, (gw_portal_edge){gw_cell_to_id(source), cell_id,
                                                                 node->cost, GW_NO_INDEX, false});
        if (status == GW_OK)
            status = expand_node(self, cell, *node, false);
    }
    return status;
}

static bool is_improved(const shortcut_search *self, gw_cell cell)
{
    return gw_bitgrid_is_passable(&self->layer->passable, cell) &&
           (!gw_bitgrid_is_passable(&self->base->passable, cell) ||
            gw_view_get_step_cost(self->view, cell, false) < get_base_cost(self, cell, false));
}

/// Returns the first improved cell of the 3 x 3 around `cell`, which must have one.
static gw_cell find_first_improved(const shortcut_search *self, gw_cell cell)
{
    for (uint32_t direction = 0;; direction++) {
        gw_cell step = gw_direction_to_step(direction);
        if (is_improved(self, (gw_cell){cell.x + step.x, cell.y + step.y}))
            return (gw_cell){cell.x + step.x, cell.y + step.y};
    }
}

/// Searches from the map's cells around `improved`, unless an earlier improved cell has done so.
static gw_status find_shortcuts_around(shortcut_search *self, gw_cell improved)
{
    gw_status status = GW_OK;
    for (uint32_t mask = gw_bitgrid_get_neighbor_mask(&self->base->passable, improved);
         mask && status == GW_OK; mask &= mask - 1) {
        gw_cell step = gw_direction_to_step((uint32_t)__builtin_ctz(mask));
        gw_cell source = {improved.x + step.x, improved.y + step.y};
        if (gw_cells_equal(find_first_improved(self, source), improved))
            status = find_shortcuts_from(self, source);
    }
    return status;
}

static int32_t count_improved_cells(const gw_mover_view *view)
{
    int32_t count = 0;
    for (int32_t tile = 0;
         tile < view->map->tiles_x * view->map->tiles_y && count <= MAX_IMPROVED_CELLS; tile++) {
        if (!gw_layer_tile_is_improved(view->layer, tile))
            continue;
        uint32_t rows[GW_TILE];
        gw_layer_read_improved(view->layer, view->map, tile, rows);
        for (int y = 0; y < GW_TILE; y++)
            count += __builtin_popcount(rows[y]);
    }
    return count;
}

static gw_status find_shortcuts_in_tile(shortcut_search *self, int32_t tile)
{
    uint32_t rows[GW_TILE];
    gw_layer_read_improved(self->layer, self->view->map, tile, rows);
    gw_cell origin = gw_get_tile_origin(tile, self->view->map->tiles_x);
    gw_status status = GW_OK;
    for (int y = 0; y < GW_TILE; y++)
        for (uint32_t cells = rows[y]; cells && status == GW_OK; cells &= cells - 1)
            status = find_shortcuts_around(
                self, (gw_cell){origin.x + __builtin_ctz(cells), origin.y + y});
    return status;
}

gw_status gw_find_shortcuts(const gw_mover_view *view, gw_edge_list *list)
{
    if (count_improved_cells(view) > MAX_IMPROVED_CELLS)
        return GW_LIMIT;
    shortcut_search self = {.view = view,
                            .layer = view->layer,
                            .base = view->layer->base,
                            .list = list,
                            .queue = {.search = list->search, .storage = &queue_scratch}};
    uint32_t first_shortcut = list->count;
    gw_status status = GW_OK;
    for (int32_t tile = 0; tile < view->map->tiles_x * view->map->tiles_y && status == GW_OK;
         tile++)
        if (gw_layer_tile_is_improved(view->layer, tile))
            status = find_shortcuts_in_tile(&self, tile);
    return status == GW_OK && list->count - first_shortcut > MAX_SHORTCUTS ? GW_LIMIT : status;
}
