#include "agents/query/agent_index.h"

#include "agents/query/disc_filter.h"
#include "agents/tick_context.h"

static GW_DEFINE_SCRATCH(slot_scratch);

/// The row height of the grid is a fraction of the search radius, within these bounds in cells.
constexpr double ROWS_PER_RADIUS = 1.5;
constexpr double MIN_ROW_CELLS = 2;
constexpr double MAX_ROW_CELLS = 16;

void gw_index_agent(gw_agent_store *store, const gw_agent_state *agent)
{
    gw_spatial_index *spatial = &store->index.spatial;
    store->index.version++;
    if (agent->slot < spatial->capacity)
        gw_spatial_index_put(spatial, agent->slot,
                             (gw_spatial_entry){gw_get_position(store, agent), agent->body.radius,
                                                agent->body.groups, agent->id});
    else if (spatial->capacity) // The store has grown. The next use refills a larger index.
        gw_spatial_index_free(spatial, store->allocator);
}

void gw_unindex_agent(gw_agent_store *store, uint32_t slot)
{
    store->index.version++;
    if (slot < store->index.spatial.capacity)
        gw_spatial_index_remove(&store->index.spatial, slot);
}

bool gw_index_moved_agents(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_spatial_index *spatial = &store->index.spatial;
    const gw_segments *segments = &store->segments;
    uint32_t row_count = context->tick->duration_us ? segments->count : 0;
    store->index.version += row_count || store->moved.count;
    if (!spatial->capacity)
        return true;
    for (uint32_t row = 0; row < row_count; row++)
        gw_spatial_index_move(spatial, segments->cursors[row].slot,
                              (gw_point){segments->x[row], segments->y[row]});
    for (uint32_t i = 0; i < store->moved.count; i++) {
        const gw_agent_state *agent = &store->agents[store->moved.slots[i]];
        gw_spatial_index_move(spatial, agent->slot, gw_get_position(store, agent));
    }
    return true;
}

gw_status gw_prepare_agent_index(gw_search *search, gw_agent_store *store, double radius)
{
    gw_spatial_index *spatial = &store->index.spatial;
    if (!spatial->capacity) {
        if (!gw_spatial_index_reserve(spatial, store->allocator, store->capacity))
            return GW_OUT_OF_MEMORY;
        for (uint32_t i = 0; i < store->active.count; i++)
            gw_index_agent(store, &store->agents[store->active.slots[i]]);
    }
    if (!spatial->is_stale)
        return GW_OK;
    int64_t work = (int64_t)spatial->recent_count * GW_WORK_INDEX_AGENT;
    double cell_size = store->transform.cell_size;
    gw_spatial_index_update(spatial, (float)gw_clamp_double(radius / ROWS_PER_RADIUS,
                                                            MIN_ROW_CELLS * cell_size,
                                                            MAX_ROW_CELLS * cell_size));
    return gw_consume_budget(search, work) ? GW_OK : GW_OVER_BUDGET;
}

/// Rounding to floats is monotonic, so a float that lies within a bound lies within its rounding.
static gw_point get_corner(gw_point centre, double offset)
{
    return (gw_point){(float)gw_clamp_double(centre.x + offset, -FLT_MAX, FLT_MAX),
                      (float)gw_clamp_double(centre.y + offset, -FLT_MAX, FLT_MAX)};
}

static void collect_in_layer(gw_disc_filter *filter, const gw_spatial_layer *layer,
                             const gw_disc_query *query, gw_slot_list *list)
{
    enum { MAX_RUNS = 16 };
    double extent = query->radius + layer->max_radius;
    gw_spatial_window window = gw_spatial_get_window(
        &layer->grid, get_corner(query->centre, -extent), get_corner(query->centre, extent));
    gw_agent_columns columns = {layer->x, layer->y, layer->radii, layer->groups, layer->slots};
    for (int32_t row = window.first_row; row <= window.last_row;) {
        gw_spatial_run runs[MAX_RUNS];
        size_t run_count = 0;
        while (run_count < MAX_RUNS && row <= window.last_row)
            runs[run_count++] = gw_spatial_get_run(&layer->grid, window, row++);
        filter(&columns, runs, run_count, query, list);
    }
}

bool gw_collect_agents(gw_search *search, const gw_agent_index *index, gw_disc_query query,
                       gw_slot_list *list)
{
    static_assert(GW_SPATIAL_PADDING >= GW_FILTER_LANES);
    size_t max_count = (size_t)index->spatial.capacity + GW_FILTER_LANES;
    *list = (gw_slot_list){
        .slots = gw_scratch_reserve(search, &slot_scratch, max_count * sizeof *list->slots)};
    for (int i = 0; list->slots && i < GW_SPATIAL_LAYER_COUNT; i++)
        if (index->spatial.layers[i].grid.count)
            collect_in_layer(gw_select_disc_filter(search->vectors), &index->spatial.layers[i],
                             &query, list);
    return list->slots;
}
