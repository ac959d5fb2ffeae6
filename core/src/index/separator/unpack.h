/// Expands the shortcuts of a separator tree into the waypoints of a cell path.
#pragma once

#include "grid/cell_path.h"
#include "index/separator/min_plus.h"

/// A cheapest path through the piece of `node`, between two cells of its front.
typedef struct gw_shortcut {
    uint32_t node;
    uint16_t from, to; ///< Indexes in the front.
    gw_packed_cell last_cell;
    gw_tree_distance distance;
} gw_shortcut;

/// Writes a path into `gw_cell_path_scratch`, from a stack of shortcuts.
typedef struct gw_unpacker {
    const gw_separator_tree *tree;
    gw_search *search;
    const gw_min_plus_kernels *kernels;
    gw_shortcut *stack;
    uint32_t stack_size, stack_capacity;
    gw_cell *waypoints;
    uint32_t waypoint_count, waypoint_capacity;
    gw_cell cell;       ///< The last waypoint.
    uint32_t direction; ///< Of the step that arrives there, or GW_NO_DIRECTION if unknown.
} gw_unpacker;

void gw_unpacker_init(gw_unpacker *self, gw_search *search, const gw_separator_tree *tree);

/// The shortcut pushed last is unpacked first. Returns false if out of memory.
[[nodiscard]] bool gw_unpacker_push(gw_unpacker *self, gw_shortcut shortcut);

/// Keeps the first `kept_count` waypoints in the scratch, and writes `start` after them. Returns
/// false if out of memory.
[[nodiscard]] bool gw_unpacker_start_path(gw_unpacker *self, uint32_t kept_count, gw_cell start);

/// Extends the path by all shortcuts on the stack.
[[nodiscard]] gw_status gw_unpacker_run(gw_unpacker *self);
