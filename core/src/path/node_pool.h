/// What a search knows of each cell that it has seen.
///
/// Nodes are allocated in pages of 8 x 8 cells as the search reaches them, so memory grows with the
/// search and not with the map. Stamps tell this search's pages and nodes from those of earlier
/// ones, so they are cleared only once in 65,535 searches.
#pragma once

#include "base/search.h"
#include "grid/bitgrid.h"
#include "grid/cost.h"

/// Names the scratch of a node pool.
typedef struct gw_node_storage {
    gw_scratch_key page_table, nodes;
} gw_node_storage;

/// That of the engines' searches.
extern const gw_node_storage gw_engine_node_storage;

enum { GW_PAGE_BITS = 3, GW_PAGE = 1 << GW_PAGE_BITS, GW_PAGE_NODES = GW_PAGE * GW_PAGE };

typedef struct gw_node {
    gw_cost cost;
    uint16_t stamp;
    uint8_t direction; ///< The last step that led here, as a bit number of GW_NEIGHBOR_BIT.
    bool open;
    gw_packed_cell parent; ///< Itself, where the search began.
} gw_node;

typedef struct gw_page_slot {
    uint32_t stamp, first_node;
} gw_page_slot;

typedef struct gw_node_pool {
    const gw_node_storage *storage;
    gw_page_slot *slots;
    gw_node *pool;
    uint32_t used_count, pages_x;
    uint16_t stamp;
} gw_node_pool;

/// These two return false if allocation fails.
[[nodiscard]] static inline bool gw_node_pool_init(gw_node_pool *nodes, gw_search *search,
                                                   const gw_node_storage *storage,
                                                   const gw_bitgrid *grid)
{
    enum { PAGES_PER_TILE = GW_TILE / GW_PAGE };
    uint64_t *generation = &gw_scratch_get(search, &storage->nodes)->generation;
    if (!(uint16_t)++*generation) { // The stamp has wrapped around, so stale ones could match.
        gw_buffer_zero(&gw_scratch_get(search, &storage->page_table)->buffer);
        gw_buffer_zero(&gw_scratch_get(search, &storage->nodes)->buffer);
        ++*generation;
    }
    uint32_t pages_x = (uint32_t)grid->tiles_x * PAGES_PER_TILE;
    size_t bytes = sizeof(gw_page_slot) * pages_x * (size_t)grid->tiles_y * PAGES_PER_TILE;
    *nodes = (gw_node_pool){.storage = storage,
                            .slots = gw_scratch_reserve_zeroed(search, &storage->page_table, bytes),
                            .stamp = (uint16_t)*generation,
                            .pages_x = pages_x};
    return nodes->slots != nullptr;
}

/// Reserves capacity for `count` more cells, wherever they are. Nodes may move.
[[nodiscard]] static inline bool gw_node_pool_reserve(gw_node_pool *nodes, gw_search *search,
                                                      size_t count)
{
    nodes->pool =
        gw_scratch_reserve_zeroed(search, &nodes->storage->nodes,
                                  (nodes->used_count + count * GW_PAGE_NODES) * sizeof(gw_node));
    return nodes->pool != nullptr;
}

GW_INLINE gw_page_slot *gw_get_page_slot(const gw_node_pool *nodes, gw_cell cell)
{
    return &nodes->slots[(uint32_t)(cell.y >> GW_PAGE_BITS) * nodes->pages_x +
                         (uint32_t)(cell.x >> GW_PAGE_BITS)];
}

/// The node of a cell that has been claimed.
GW_INLINE gw_node *gw_get_node(const gw_node_pool *nodes, gw_cell cell)
{
    uint32_t offset = (uint32_t)((cell.y & (GW_PAGE - 1)) * GW_PAGE + (cell.x & (GW_PAGE - 1)));
    return &nodes->pool[gw_get_page_slot(nodes, cell)->first_node + offset];
}

/// Returns the node of any cell, from reserved capacity. It is stale unless it has this search's
/// stamp.
GW_INLINE gw_node *gw_claim_node(gw_node_pool *nodes, gw_cell cell)
{
    gw_page_slot *slot = gw_get_page_slot(nodes, cell);
    uint32_t is_new = -(uint32_t)(slot->stamp != nodes->stamp);
    *slot =
        (gw_page_slot){nodes->stamp, (nodes->used_count & is_new) | (slot->first_node & ~is_new)};
    nodes->used_count += GW_PAGE_NODES & is_new;
    return gw_get_node(nodes, cell);
}

/// GW_NO_COST if this search has not been there.
GW_INLINE gw_cost gw_get_node_cost(const gw_node_pool *nodes, const gw_node *node)
{
    return node->cost | -(gw_cost)(node->stamp != nodes->stamp);
}
