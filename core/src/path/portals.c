#include "path/portals.h"

#include "base/assert.h"
#include "path/engine.h"

static GW_DEFINE_SCRATCH(edge_scratch);
static GW_DEFINE_SCRATCH(sort_scratch);

gw_status gw_edge_list_append(gw_edge_list *list, gw_portal_edge edge)
{
    list->edges = gw_scratch_reserve(list->search, &edge_scratch, (list->count + 1) * sizeof edge);
    if (!list->edges)
        return GW_OUT_OF_MEMORY;
    list->edges[list->count++] = edge;
    return GW_OK;
}

/// False if the mover cannot have its centre at `point` without leaving the map.
static bool locate_link_end(const gw_mover_view *view, gw_point point, uint32_t *cell_id)
{
    gw_cell cell = {};
    bool on_map = gw_locate_cell(&view->transform, point, &cell) && cell.x >= 0 && cell.y >= 0;
    *cell_id = gw_cell_to_id(cell);
    return on_map;
}

static gw_status list_links(const gw_path_query *query, gw_edge_list *list)
{
    const gw_mover_view *view = &query->movement.view;
    const gw_link *links = query->terrain->links.list.data;
    gw_status status = GW_OK;
    for (uint32_t i = 0; i < query->terrain->links.indexes.count && status == GW_OK; i++) {
        uint32_t from;
        uint32_t to;
        if (!locate_link_end(view, links[i].from, &from) ||
            !locate_link_end(view, links[i].to, &to) || from == to)
            continue;
        gw_cost cost =
            (gw_cost)(links[i].cost / view->transform.cell_size * GW_STRAIGHT_COST + 0.5);
        status = gw_edge_list_append(list, (gw_portal_edge){from, to, cost, i, false});
        if (status == GW_OK && !links[i].one_way)
            status = gw_edge_list_append(list, (gw_portal_edge){to, from, cost, i, true});
    }
    return status;
}

/// Whether a link ends on a cell that the scene has dug, from which the index has no distance.
static bool has_dug_end(const gw_layer *layer, const gw_edge_list *list)
{
    for (uint32_t i = 0; i < 2 * list->count; i++) {
        gw_cell cell = gw_id_to_cell(i % 2 ? list->edges[i / 2].to : list->edges[i / 2].from);
        if (gw_bitgrid_is_passable(&layer->passable, cell) &&
            !gw_bitgrid_is_passable(&layer->base->passable, cell))
            return true;
    }
    return false;
}

static gw_status list_shortcuts(const gw_path_query *query, gw_portal_graph *graph,
                                gw_edge_list *list)
{
    const gw_layer *layer = query->movement.view.layer;
    graph->completes_index = !layer->improved_tile_count;
    if (!layer->improved_tile_count || !gw_path_index_exists(gw_query_get_index(query)) ||
        has_dug_end(layer, list))
        return GW_OK;
    uint32_t link_edge_count = list->count;
    gw_status status = gw_find_shortcuts(&query->movement.view, list);
    graph->completes_index = status == GW_OK;
    if (status == GW_LIMIT)
        list->count = link_edge_count;
    return status == GW_LIMIT ? GW_OK : status;
}

/// Replaces the cell id in `end` by the number of its portal, which is added if it is new.
static bool assign_portal(gw_portal_graph *graph, const gw_allocator *allocator, uint32_t *end)
{
    uint32_t portal = gw_id_table_find(&graph->portals_by_cell, *end);
    if (portal == GW_NO_INDEX) {
        if (!gw_id_table_reserve(&graph->portals_by_cell, allocator))
            return false;
        portal = graph->portal_count++;
        gw_id_table_set(&graph->portals_by_cell, *end, portal);
        graph->cells[portal] = gw_id_to_cell(*end);
    }
    *end = portal;
    return true;
}

/// Numbers the portals in order of appearance, and counting-sorts the edges by `from`.
static bool store_edges(gw_portal_graph *graph, const gw_allocator *allocator,
                        const gw_edge_list *list)
{
    graph->cells = gw_allocate(allocator, 2 * (size_t)list->count * sizeof *graph->cells);
    graph->edges = gw_allocate(allocator, list->count * sizeof *graph->edges);
    if (!graph->cells || !graph->edges)
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        if (!assign_portal(graph, allocator, &list->edges[i].from) ||
            !assign_portal(graph, allocator, &list->edges[i].to))
            return false;
    graph->first_edges =
        gw_allocate_zeroed(allocator, (graph->portal_count + 1) * sizeof(uint32_t));
    graph->neighbors = gw_allocate_zeroed(allocator, graph->portal_count * sizeof(void *));
    if (!graph->first_edges || !graph->neighbors)
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        graph->first_edges[list->edges[i].from]++;
    for (uint32_t portal = 0; portal < graph->portal_count; portal++)
        graph->first_edges[portal + 1] += graph->first_edges[portal];
    for (uint32_t i = list->count; i--;)
        graph->edges[--graph->first_edges[list->edges[i].from]] = list->edges[i];
    graph->edge_count = list->count;
    return true;
}

/// Links are listed before shortcuts, so their ends are the first portals.
static bool store_link_ends(gw_portal_graph *graph, const gw_allocator *allocator)
{
    uint32_t count = 0;
    graph->min_link_cost = GW_NO_COST;
    for (const gw_portal_edge *edge = graph->edges; edge < graph->edges + graph->edge_count;
         edge++) {
        if (edge->link_index == GW_NO_INDEX)
            continue;
        graph->min_link_cost = gw_min_cost(graph->min_link_cost, edge->cost);
        count =
            (uint32_t)gw_max((int32_t)count, gw_max((int32_t)edge->from, (int32_t)edge->to) + 1);
    }
    graph->link_end_count = (count + GW_LINK_END_LANES - 1) / GW_LINK_END_LANES * GW_LINK_END_LANES;
    graph->link_end_x = gw_allocate(allocator, 2 * (size_t)graph->link_end_count * sizeof(int16_t));
    if (!graph->link_end_x)
        return false;
    graph->link_end_y = graph->link_end_x + graph->link_end_count;
    for (uint32_t i = 0; i < graph->link_end_count; i++) {
        graph->link_end_x[i] = (int16_t)graph->cells[i < count ? i : 0].x;
        graph->link_end_y[i] = (int16_t)graph->cells[i < count ? i : 0].y;
    }
    return true;
}

static gw_status build_graph(const gw_path_query *query, gw_portal_graph *graph)
{
    const gw_terrain_state *terrain = query->terrain;
    gw_portal_graph_clear(graph, &terrain->allocator);
    if (!gw_consume_budget(query->search,
                           (int64_t)terrain->links.indexes.count * GW_WORK_BUILD_LINK))
        return GW_OVER_BUDGET;
    gw_edge_list list = {.search = query->search};
    gw_status status = list_links(query, &list);
    if (status == GW_OK)
        status = list_shortcuts(query, graph, &list);
    if (status != GW_OK)
        return status;
    graph->is_built = store_edges(graph, &terrain->allocator, &list) &&
                      store_link_ends(graph, &terrain->allocator);
    graph->links_version = terrain->links.version;
    graph->improved_version = query->movement.view.layer->improved_version;
    return graph->is_built ? GW_OK : GW_OUT_OF_MEMORY;
}

gw_status gw_query_get_portals(gw_path_query *query, gw_portal_graph **graph)
{
    gw_terrain_state *terrain = query->terrain;
    gw_mover mover = query->movement.view.mover;
    GW_ASSERT(!terrain->read_only);
    gw_portal_graph **slot = &terrain->portal_graphs;
    while (*slot && ((*slot)->mover.size != mover.size || (*slot)->mover.flies != mover.flies ||
                     (*slot)->mover.diagonals != mover.diagonals))
        slot = &(*slot)->next;
    if (!*slot) {
        if (!(*slot = gw_allocate(&terrain->allocator, sizeof **slot)))
            return GW_OUT_OF_MEMORY;
        **slot = (gw_portal_graph){.mover = mover};
    }
    *graph = *slot;
    bool is_current = (*graph)->is_built && (*graph)->links_version == terrain->links.version &&
                      (*graph)->improved_version == query->movement.view.layer->improved_version;
    return is_current ? GW_OK : build_graph(query, *graph);
}

/// One pass of a radix sort, by the byte of `min_cells` that starts at bit `shift`.
static void sort_by_byte(const gw_portal_neighbor *source, gw_portal_neighbor *destination,
                         uint32_t count, int shift)
{
    uint16_t offsets[UINT8_MAX + 2] = {};
    for (uint32_t i = 0; i < count; i++)
        offsets[(uint8_t)(source[i].min_cells >> shift) + 1]++;
    for (int byte = 0; byte < UINT8_MAX; byte++)
        offsets[byte + 1] += offsets[byte];
    for (uint32_t i = 0; i < count; i++)
        destination[offsets[(uint8_t)(source[i].min_cells >> shift)]++] = source[i];
}

gw_status gw_get_portal_neighbors(gw_path_query *query, gw_portal_graph *graph, uint32_t portal,
                                  gw_portal_neighbor **neighbors)
{
    *neighbors = graph->neighbors[portal];
    if (*neighbors)
        return GW_OK;
    uint32_t count = graph->portal_count;
    if (!gw_consume_budget(query->search, (int64_t)count * GW_WORK_SORT_PORTAL))
        return GW_OVER_BUDGET;
    gw_portal_neighbor *partly_sorted =
        gw_scratch_reserve(query->search, &sort_scratch, count * sizeof *partly_sorted);
    if (!partly_sorted ||
        !(*neighbors = gw_allocate(&query->terrain->allocator, count * sizeof **neighbors)))
        return GW_OUT_OF_MEMORY;
    uint32_t diagonal_extra = gw_get_diagonal_extra(graph->mover.diagonals);
    gw_cell origin = graph->cells[portal];
    for (uint32_t other = 0; other < count; other++) {
        gw_cell cell = graph->cells[other];
        uint32_t length = gw_grid_distance(cell.x - origin.x, cell.y - origin.y, diagonal_extra);
        (*neighbors)[other] =
            (gw_portal_neighbor){.portal = other, .min_cells = length / GW_STRAIGHT_LENGTH};
    }
    sort_by_byte(*neighbors, partly_sorted, count, 0);
    sort_by_byte(partly_sorted, *neighbors, count, 8);
    graph->neighbors[portal] = *neighbors;
    return GW_OK;
}

/// Returns the fewest steps from `box` to a link's end. The fixed inner loop is vectorized.
static uint32_t count_steps_to_link(const gw_portal_graph *graph, gw_box box)
{
    int16_t negated_steps[GW_LINK_END_LANES];
    for (uint32_t lane = 0; lane < GW_LINK_END_LANES; lane++)
        negated_steps[lane] = -INT16_MAX;
    for (uint32_t first = 0; first < graph->link_end_count; first += GW_LINK_END_LANES) {
        const int16_t *x = graph->link_end_x + first;
        const int16_t *y = graph->link_end_y + first;
        for (uint32_t lane = 0; lane < GW_LINK_END_LANES; lane++) {
            int16_t dx =
                gw_max_int16((int16_t)(box.low.x - x[lane]), (int16_t)(x[lane] - box.high.x));
            int16_t dy =
                gw_max_int16((int16_t)(box.low.y - y[lane]), (int16_t)(y[lane] - box.high.y));
            negated_steps[lane] = gw_max_int16(negated_steps[lane], (int16_t)-gw_max_int16(dx, dy));
        }
    }
    int16_t result = -INT16_MAX;
    for (uint32_t lane = 0; lane < GW_LINK_END_LANES; lane++)
        result = gw_max_int16(result, negated_steps[lane]);
    return (uint32_t)gw_max(-result, 0);
}

gw_status gw_get_min_linked_cost(gw_path_query *query, gw_cost *cost)
{
    gw_portal_graph *graph;
    gw_status status = gw_query_get_portals(query, &graph);
    if (status != GW_OK)
        return status;
    if (!gw_consume_path_budget(query->search, graph->link_end_count / GW_WORK_LINK_ENDS_PER_UNIT))
        return GW_OVER_BUDGET;
    gw_cost step_count = count_steps_to_link(graph, (gw_box){query->start, query->start}) +
                         count_steps_to_link(graph, query->goal.box);
    *cost =
        gw_add_costs(graph->min_link_cost, step_count * GW_STRAIGHT_LENGTH *
                                               gw_view_get_min_cost_scale(&query->movement.view));
    return GW_OK;
}
