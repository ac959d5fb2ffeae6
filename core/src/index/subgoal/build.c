#include "index/subgoal/build.h"

static bool lists_subgoal(const gw_subgoal_index *index, uint32_t owner, uint32_t subgoal)
{
    const uint16_t *list = gw_get_subgoal_list(index, gw_get_subgoal_cell(index, owner));
    uint32_t low = 1;
    for (uint32_t high = list[0] + 1U; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (list[middle] / 2U < subgoal)
            low = middle + 1;
        else
            high = middle;
    }
    return low <= list[0] && list[low] / 2U == subgoal;
}

/// A taut path bends around both ends of each segment, so each end lists the other.
static gw_status build_graph(const gw_subgoal_builder *builder, gw_subgoal_graph *graph)
{
    const gw_subgoal_index *index = builder->index;
    size_t max_edge_count = 0;
    for (uint32_t c = 0; c < index->subgoal_count; c++)
        max_edge_count += gw_get_subgoal_list(index, gw_get_subgoal_cell(index, c))[0];
    *graph = (gw_subgoal_graph){
        .count = index->subgoal_count,
        .first_edge = gw_allocate(&builder->scratch, (index->subgoal_count + 1) * sizeof(uint32_t)),
        .edges = gw_allocate(&builder->scratch, max_edge_count * sizeof(gw_subgoal_edge)),
    };
    if (!graph->first_edge || !graph->edges)
        return GW_OUT_OF_MEMORY;

    uint32_t edges = 0;
    for (uint32_t c = 0; c < index->subgoal_count; c++) {
        gw_cell cell = gw_get_subgoal_cell(index, c);
        const uint16_t *list = gw_get_subgoal_list(index, cell);
        graph->first_edge[c] = edges;
        for (uint32_t i = 1; i <= list[0]; i++) {
            uint32_t other = list[i] / 2U;
            if (lists_subgoal(index, other, c))
                graph->edges[edges++] = (gw_subgoal_edge){
                    other,
                    gw_get_open_length(cell, gw_get_subgoal_cell(index, other), index->diagonals)};
        }
    }
    graph->first_edge[index->subgoal_count] = edges;
    return GW_OK;
}

gw_status gw_subgoal_index_build(const gw_allocator *allocator, const gw_bitgrid *grid,
                                 gw_diagonals diagonals, gw_subgoal_index **index)
{
    *index = gw_allocate(allocator, sizeof **index);
    if (!*index)
        return GW_OUT_OF_MEMORY;
    **index = (gw_subgoal_index){.grid = grid, .diagonals = diagonals};

    gw_arena arena = {.source = allocator};
    gw_subgoal_builder builder = {allocator, gw_arena_start_allocator(&arena), *index};
    gw_status status = gw_find_subgoals(&builder);
    gw_arena_free(&arena);
    gw_subgoal_graph graph;
    if (status == GW_OK)
        status = build_graph(&builder, &graph);
    if (status == GW_OK)
        status = gw_label_subgoals(&builder, &graph);
    gw_arena_free(&arena);

    if (status != GW_OK) {
        gw_subgoal_index_destroy(*index, allocator);
        *index = nullptr;
    }
    return status == GW_LIMIT ? GW_OK : status;
}

void gw_subgoal_index_destroy(gw_subgoal_index *index, const gw_allocator *allocator)
{
    if (!index)
        return;
    for (int32_t tile = index->grid->tiles_x * index->grid->tiles_y; index->lists && tile--;)
        if (!tile || index->lists[tile] != index->lists[tile - 1])
            gw_free(allocator, index->lists[tile]);
    gw_free(allocator, index->lists);
    gw_free(allocator, index->directed_subgoals);
    gw_free(allocator, index->blocks);
    gw_free(allocator, index->next_hops);
    gw_free(allocator, index);
}
