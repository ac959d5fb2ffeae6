#include "agents/spatial/index.h"

static void lay_out_layer(gw_spatial_layer *layer, gw_layout *layout, uint32_t capacity)
{
    size_t padded = (size_t)capacity + GW_SPATIAL_PADDING;
    gw_spatial_grid_lay_out(&layer->grid, layout, capacity);
    GW_LAY_OUT(layout, layer->x, padded);
    GW_LAY_OUT(layout, layer->y, padded);
    GW_LAY_OUT(layout, layer->radii, padded);
    GW_LAY_OUT(layout, layer->groups, padded);
    GW_LAY_OUT(layout, layer->ids, padded);
    GW_LAY_OUT(layout, layer->slots, padded);
}

/// Assigns the arrays within `index->block`, and returns their total size in bytes.
static size_t lay_out_index(gw_spatial_index *index)
{
    gw_layout layout = {.block = index->block};
    for (int i = 0; i < GW_SPATIAL_LAYER_COUNT; i++)
        lay_out_layer(&index->layers[i], &layout, index->capacity);
    GW_LAY_OUT(&layout, index->entries, index->capacity);
    GW_LAY_OUT(&layout, index->states, index->capacity);
    GW_LAY_OUT(&layout, index->offsets, index->capacity);
    GW_LAY_OUT(&layout, index->recent_slots, index->capacity);
    GW_LAY_OUT(&layout, index->scratch_slots, index->capacity);
    GW_LAY_OUT(&layout, index->scratch_points, index->capacity);
    return layout.bytes;
}

bool gw_spatial_index_reserve(gw_spatial_index *index, const gw_allocator *allocator,
                              uint32_t capacity)
{
    if (capacity <= index->capacity)
        return true;
    gw_spatial_index grown = {.capacity = capacity};
    grown.block = gw_allocate_zeroed(allocator, lay_out_index(&grown));
    if (!grown.block)
        return false;
    lay_out_index(&grown);
    for (uint32_t slot = 0; slot < index->capacity; slot++)
        if (index->states[slot] != GW_SPATIAL_ABSENT)
            gw_spatial_index_put(&grown, slot, index->entries[slot]);
    gw_free(allocator, index->block);
    *index = grown;
    return true;
}

void gw_spatial_index_free(gw_spatial_index *index, const gw_allocator *allocator)
{
    gw_free(allocator, index->block);
    *index = (gw_spatial_index){};
}

void gw_spatial_index_remove(gw_spatial_index *index, uint32_t slot)
{
    if (index->states[slot] == GW_SPATIAL_ABSENT)
        return;
    uint32_t offset = index->offsets[slot];
    if (index->states[slot] == GW_SPATIAL_IN_STABLE) {
        index->layers[GW_SPATIAL_STABLE].x[offset] = INFINITY;
        index->layers[GW_SPATIAL_STABLE].groups[offset] = 0;
        index->wasted_work++;
    } else {
        uint32_t last_slot = index->recent_slots[--index->recent_count];
        index->recent_slots[offset] = last_slot;
        index->offsets[last_slot] = offset;
    }
    index->states[slot] = GW_SPATIAL_ABSENT;
    index->is_stale = true;
}

void gw_spatial_index_put(gw_spatial_index *index, uint32_t slot, gw_spatial_entry entry)
{
    if (index->states[slot] == GW_SPATIAL_IN_STABLE)
        gw_spatial_index_remove(index, slot);
    if (index->states[slot] == GW_SPATIAL_ABSENT) {
        index->offsets[slot] = index->recent_count;
        index->recent_slots[index->recent_count++] = slot;
    }
    index->entries[slot] = entry;
    index->states[slot] = GW_SPATIAL_MODIFIED;
    index->is_stale = true;
}

static void build_layer(const gw_spatial_index *index, gw_spatial_layer *layer,
                        const uint32_t *slots, uint32_t count, float row_height)
{
    for (uint32_t i = 0; i < count; i++)
        index->scratch_points[i] = index->entries[slots[i]].position;
    gw_spatial_grid_build(&layer->grid, index->scratch_points, count, row_height);
    float max_radius = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = slots[layer->grid.order[i]];
        gw_spatial_entry entry = index->entries[slot];
        layer->x[i] = entry.position.x;
        layer->y[i] = entry.position.y;
        layer->radii[i] = entry.radius;
        layer->groups[i] = entry.groups;
        layer->ids[i] = entry.id;
        layer->slots[i] = slot;
        max_radius = max_radius > entry.radius ? max_radius : entry.radius;
    }
    layer->max_radius = max_radius;
}

/// Rebuilds the stable layer from its live entries and the unmodified entries of the recent list.
static void merge_layers(gw_spatial_index *index, float row_height)
{
    gw_spatial_layer *stable = &index->layers[GW_SPATIAL_STABLE];
    uint32_t count = 0;
    for (uint32_t i = 0; i < stable->grid.count; i++)
        if (index->states[stable->slots[i]] == GW_SPATIAL_IN_STABLE)
            index->scratch_slots[count++] = stable->slots[i];
    for (uint32_t i = index->recent_count; i--;) {
        uint32_t slot = index->recent_slots[i];
        if (index->states[slot] == GW_SPATIAL_IN_RECENT) {
            gw_spatial_index_remove(index, slot);
            index->states[slot] = GW_SPATIAL_IN_STABLE;
            index->scratch_slots[count++] = slot;
        }
    }
    build_layer(index, stable, index->scratch_slots, count, row_height);
    for (uint32_t i = 0; i < count; i++)
        index->offsets[stable->slots[i]] = i;
    index->wasted_work = 0;
}

void gw_spatial_index_update(gw_spatial_index *index, float row_height)
{
    if (!index->is_stale)
        return;
    for (uint32_t i = 0; i < index->recent_count; i++)
        index->wasted_work += index->states[index->recent_slots[i]] == GW_SPATIAL_IN_RECENT;
    if (index->wasted_work > index->layers[GW_SPATIAL_STABLE].grid.count + index->recent_count / 2)
        merge_layers(index, row_height);
    build_layer(index, &index->layers[GW_SPATIAL_RECENT], index->recent_slots, index->recent_count,
                row_height);
    for (uint32_t i = 0; i < index->recent_count; i++)
        index->states[index->recent_slots[i]] = GW_SPATIAL_IN_RECENT;
    index->is_stale = false;
}
