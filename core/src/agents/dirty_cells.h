/// Tracks what a scene's edits have changed, so that only the agents near a change are checked.
#pragma once

#include "agents/coarse_mask.h"
#include "base/id_table.h"
#include "terrain/terrain_state.h"

/// What is remembered of an edited tile. The bit masks are of walkers' cells, and then of flyers'.
typedef struct gw_tile_history {
    bool is_compared; ///< Otherwise `passable` is unset, and the map's own cells stand for it.
    uint32_t passable[2][GW_TILE]; ///< At the last comparison.
    uint64_t terrain_hash;         ///< The same, of the bytes beneath any obstacles.
    /// The cells that were passable before the last opening, and the version of that. A door that
    /// shuts again can block only the paths that were planned since.
    uint32_t before_opening[2][GW_TILE];
    uint64_t opening_version;
} gw_tile_history;

/// The cells that have become blocked since the agents were last checked.
typedef struct gw_blocked_cells {
    bool any;
    gw_box box;
    gw_coarse_mask mask;
    uint64_t min_version; ///< Paths whose masks are older than this do not cross them.
} gw_blocked_cells;

constexpr uint32_t GW_MAX_OPENED_BOXES = 16;

/// The cells that have become passable or cheaper since then.
typedef struct gw_opened_cells {
    uint32_t count;
    gw_box boxes[GW_MAX_OPENED_BOXES]; ///< One for each tile, unless there are too many.
    gw_box bounds;
    bool terrain_changed; ///< By more than the removal of obstacles.
} gw_opened_cells;

typedef struct gw_dirty_cells {
    uint64_t version;          ///< Starts at 1, and rises with each edit that is noticed.
    uint64_t improved_version; ///< `version` when an edit last opened cells or changed links.
    bool edited, links_changed;
    bool has_lost_history; ///< Memory has run out, so a tile with no history may have been edited.
    gw_blocked_cells blocked;
    gw_opened_cells opened;

    uint64_t overlay_version, links_version; ///< Of the terrain at the last synchronization.
    gw_buffer histories;
    gw_id_table history_indexes; ///< By tile.
} gw_dirty_cells;

/// Accumulates the edits since the last call. Call it after any edit, before an agent is placed or
/// given a path. `is_validated` says that every agent has been checked against all earlier edits.
/// Without memory it takes whole tiles for changed, so it cannot fail.
void gw_sync_dirty_cells(gw_dirty_cells *dirty, const gw_terrain_state *terrain, bool is_validated);

/// Forgets the accumulated changes, once the agents have been checked against them.
void gw_clear_dirty_cells(gw_dirty_cells *dirty);

/// Returns null if `tile` has no history.
gw_tile_history *gw_find_tile_history(const gw_dirty_cells *dirty, int32_t tile);

/// Creates the history if there is none. Returns null if allocation fails.
gw_tile_history *gw_ensure_tile_history(gw_dirty_cells *dirty, const gw_allocator *allocator,
                                        int32_t tile);

void gw_dirty_cells_destroy(gw_dirty_cells *dirty, const gw_allocator *allocator);
