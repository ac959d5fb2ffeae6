/// Keeps a body clear of the cells where its mover cannot stand.
///
/// On a mover's eroded grid a body needs at most half a cell of clearance, so the 3 x 3 cells
/// around it decide any displacement of up to half a cell.
#pragma once

#include "agents/crowd/crowd.h"

constexpr float GW_MAX_WALL_STEP = 0.5F;

/// The surroundings of one position.
typedef struct gw_walls {
    const gw_bitgrid *passable;
    gw_vector fraction; ///< The position within `cell`, from 0 to 1.
    float clearance;
    int16_t cell_x, cell_y;
    uint16_t neighbor_mask; ///< As `gw_bitgrid_get_neighbor_mask`.
    bool passes_seams;      ///< The mover may pass between two diagonally adjacent walls.
} gw_walls;

/// Keeps a position far enough inside its cell that no rounding takes it out.
constexpr float GW_MIN_WALL_CLEARANCE = 2.0F / GW_FRACTIONS;

/// Returns the cell of the mover's grid at `position`, which must be on the map.
static inline gw_cell gw_get_mover_cell(const gw_mover_view *view, gw_position position)
{
    // The bias makes truncation round down, since the offset can make a coordinate negative.
    double bias = GW_TILE - view->transform.footprint_offset;
    return (gw_cell){(int32_t)(position.x + bias) - GW_TILE,
                     (int32_t)(position.y + bias) - GW_TILE};
}

static inline bool gw_is_beside_wall(const gw_mover_view *view, const gw_crowd_body *body)
{
    return gw_bitgrid_get_neighbor_mask(view->passable, gw_get_mover_cell(view, body->position)) !=
           GW_ALL_NEIGHBORS;
}

static inline gw_walls gw_get_walls(const gw_mover_view *view, const gw_crowd_body *body,
                                    gw_position position)
{
    double offset = view->transform.footprint_offset;
    gw_cell cell = gw_get_mover_cell(view, position);
    float clearance = gw_min_float(body->radius - (float)offset, 0.5F);
    return (gw_walls){
        .passable = view->passable,
        .fraction = {(float)(position.x - offset - cell.x), (float)(position.y - offset - cell.y)},
        .clearance = gw_max_float(clearance, GW_MIN_WALL_CLEARANCE),
        .cell_x = (int16_t)cell.x,
        .cell_y = (int16_t)cell.y,
        .neighbor_mask = (uint16_t)gw_bitgrid_get_neighbor_mask(view->passable, cell),
        .passes_seams = body->diagonals == GW_DIAGONALS_ALWAYS,
    };
}

static inline bool gw_has_nearby_wall(const gw_walls *walls)
{
    return walls->neighbor_mask != GW_ALL_NEIGHBORS;
}

static inline bool gw_is_wall(const gw_walls *walls, int32_t dx, int32_t dy)
{
    return !(walls->neighbor_mask & GW_NEIGHBOR_BIT(dx, dy));
}

/// Whether `displacement`, however it came about, ends in a cell where the mover can stand.
bool gw_ends_in_passable_cell(const gw_walls *walls, gw_vector displacement);

/// The slow path of `gw_slide_along_walls`.
gw_vector gw_resolve_wall_contacts(const gw_walls *walls, gw_vector displacement);

/// Returns what is left of `displacement` once it has slid along the walls in its way. A start that
/// lacks clearance is pushed out. The start must be in a passable cell.
static inline gw_vector gw_slide_along_walls(const gw_walls *walls, gw_vector displacement)
{
    bool is_short = gw_dot(displacement, displacement) <= GW_MAX_WALL_STEP * GW_MAX_WALL_STEP;
    return is_short && !gw_has_nearby_wall(walls) ? displacement
                                                  : gw_resolve_wall_contacts(walls, displacement);
}
