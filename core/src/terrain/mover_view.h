/// A scene as one mover sees it: what every query starts from.
#pragma once

#include "base/search.h"
#include "grid/cost.h"
#include "grid/line_kernels.h"
#include "index/landmarks.h"
#include "terrain/terrain_state.h"

#include <stdlib.h>

typedef struct gw_mover_view {
    gw_grid_transform transform;
    gw_mover mover; ///< With its size filled in.
    const gw_bitgrid *passable;
    gw_layer *layer;
    const gw_map *map;
    const gw_line_kernels *kernels;
} gw_mover_view;

[[nodiscard]] static inline gw_status gw_check_mover(gw_mover mover)
{
    if (mover.size > GW_MAX_MOVER_SIZE)
        return GW_BAD_MOVER_SIZE;
    return (unsigned)mover.diagonals > GW_DIAGONALS_ALWAYS ? GW_BAD_ENUM : GW_OK;
}

/// Checks `mover` and brings its layer up to date, which may need memory and budget. The view is
/// valid until the scene's next edit.
[[nodiscard]] GW_INLINE gw_status gw_view_init(gw_mover_view *view, gw_search *search,
                                               gw_scene *scene, gw_mover mover)
{
    gw_terrain_state *terrain = gw_get_terrain(scene);
    gw_status status = gw_check_mover(mover);
    mover.size += !mover.size;
    if (status == GW_OK)
        status = gw_layer_get(search, terrain, (int32_t)mover.size, mover.flies, &view->layer);
    if (status != GW_OK)
        return status;
    view->transform = terrain->map->transform;
    view->transform.footprint_offset = (mover.size - 1) * 0.5;
    view->mover = mover;
    view->passable = &view->layer->passable;
    view->map = terrain->map;
    view->kernels = gw_get_line_kernels(search->vectors);
    return GW_OK;
}

/// Whether `cell`, which may be outside the map, is passable.
static inline bool gw_view_is_passable(const gw_mover_view *view, gw_cell cell)
{
    return (uint32_t)cell.x < (uint32_t)view->transform.width &&
           (uint32_t)cell.y < (uint32_t)view->transform.height &&
           gw_bitgrid_is_passable(view->passable, cell);
}

/// Whether the segment enters only passable cells, both ends included. The ends must be within half
/// of GW_MARGIN of the map.
bool gw_view_line_is_clear(const gw_mover_view *view, gw_fixed from, gw_fixed to);

/// The rule of `need_sight`: whether the segment is clear until it enters its last cell.
bool gw_view_has_sight(const gw_mover_view *view, gw_fixed from, gw_fixed to);

/// Returns the cost of a step into `cell`, which must be on the map.
static inline gw_cost gw_view_get_step_cost(const gw_mover_view *view, gw_cell cell, bool diagonal)
{
    return view->map->step_costs[gw_layer_get_cost_class(view->layer, cell)][diagonal];
}

/// Returns a lower bound on the cost per unit of length in `view`: GW_COST_SCALE, unless the layer
/// has cells that cost less than floor.
static inline gw_cost gw_view_get_min_cost_scale(const gw_mover_view *view)
{
    return view->layer->cheap_tile_count ? view->map->min_cost_scale : GW_COST_SCALE;
}

/// Whether the map's landmarks bound the mover's paths over the map's own floor.
static inline bool gw_view_has_landmarks(const gw_mover_view *view)
{
    return view->map->landmarks && !gw_cuts_corners(view->mover.diagonals) &&
           !(view->mover.flies && view->map->has_low);
}

/// Returns those of the cell under the mover's centre. The mover must fit on the map at `cell`.
GW_INLINE const gw_landmark_distances *gw_view_get_landmark_distances(const gw_mover_view *view,
                                                                      gw_cell cell)
{
    const gw_landmarks *landmarks = view->map->landmarks;
    int32_t offset = (int32_t)(view->mover.size - 1) / 2;
    return &landmarks->cells[gw_get_landmark_index(landmarks,
                                                   (gw_cell){cell.x + offset, cell.y + offset})];
}

/// Returns a lower bound on the length of a path between two cells where the mover can stand.
GW_INLINE uint32_t gw_view_get_landmark_bound(const gw_mover_view *view, gw_cell cell,
                                              const gw_landmark_distances *other)
{
    return gw_get_landmark_bound(view->map->landmarks, gw_view_get_landmark_distances(view, cell),
                                 other);
}

typedef struct gw_segment_terrain {
    gw_cost max_step_cost; ///< Of a straight step, among the cells after the first. Else zero.
    double cost;           ///< In cells: the segment's length in each cell, times that cell's cost.
} gw_segment_terrain;

/// Both ends must be on the map.
gw_segment_terrain gw_view_measure_segment(const gw_mover_view *view, gw_fixed from, gw_fixed to);

/// Returns an upper bound on the work of `gw_view_line_is_clear`.
static inline int64_t gw_get_line_work(const gw_mover_view *view, gw_fixed from, gw_fixed to)
{
    int64_t cells = (abs(to.x - from.x) + abs(to.y - from.y)) >> GW_FRACTION_BITS;
    return GW_WORK_TEST_LINE + (gw_cuts_corners(view->mover.diagonals)
                                    ? cells * GW_WORK_TRAVERSE_CELL
                                    : cells / GW_WORK_LINE_CELLS_PER_UNIT);
}
