#include "agents/crowd/walls.h"

static bool is_seam(const gw_walls *walls, int32_t dx, int32_t dy)
{
    return gw_is_wall(walls, dx, 0) && gw_is_wall(walls, 0, dy) && !gw_is_wall(walls, dx, dy);
}

/// A body's `size` alone decides where it can go, so beside a seam it gives up its clearance.
static float get_clearance(const gw_walls *walls)
{
    bool is_beside_seam = walls->passes_seams && (is_seam(walls, -1, -1) || is_seam(walls, 1, -1) ||
                                                  is_seam(walls, -1, 1) || is_seam(walls, 1, 1));
    return is_beside_seam ? GW_MIN_WALL_CLEARANCE : walls->clearance;
}

/// `gap` is the distance along each axis to a diagonal wall, and is negative past its face.
static gw_vector push_out_of_corner(gw_vector gap, float clearance)
{
    if (gap.x <= 0 || gap.y <= 0)
        return gap.x > gap.y ? (gw_vector){gw_max_float(gap.x, clearance), gap.y}
                             : (gw_vector){gap.x, gw_max_float(gap.y, clearance)};
    float distance = gw_get_norm(gap);
    return distance < clearance ? gw_scale(gw_normalize(gap), clearance) : gap;
}

/// `displacement` is at most GW_MAX_WALL_STEP on each axis.
static gw_vector slide_short_step(const gw_walls *walls, gw_vector displacement)
{
    gw_vector end = gw_add(walls->fraction, displacement);
    int32_t dx = end.x > 0.5F ? 1 : -1;
    int32_t dy = end.y > 0.5F ? 1 : -1;
    const gw_vector gap = {dx > 0 ? 1 - end.x : end.x, dy > 0 ? 1 - end.y : end.y};
    float clearance = get_clearance(walls);
    gw_vector new_gap = gap;
    if (walls->passes_seams && is_seam(walls, dx, dy) && gap.x < clearance && gap.y < clearance) {
        new_gap = (gw_vector){gw_min_float(gap.x, -clearance), gw_min_float(gap.y, -clearance)};
    } else if (gw_is_wall(walls, dx, 0) || gw_is_wall(walls, 0, dy)) {
        new_gap.x = gw_is_wall(walls, dx, 0) ? gw_max_float(gap.x, clearance) : gap.x;
        new_gap.y = gw_is_wall(walls, 0, dy) ? gw_max_float(gap.y, clearance) : gap.y;
    } else if (gw_is_wall(walls, dx, dy)) {
        new_gap = push_out_of_corner(gap, clearance);
    }
    return (gw_vector){displacement.x - (float)dx * (new_gap.x - gap.x),
                       displacement.y - (float)dy * (new_gap.y - gap.y)};
}

static gw_walls move_walls(const gw_walls *walls, gw_vector displacement)
{
    gw_walls moved = *walls;
    gw_vector end = gw_add(walls->fraction, displacement);
    gw_vector cell_step = {floorf(end.x), floorf(end.y)};
    gw_cell cell = {walls->cell_x + (int32_t)cell_step.x, walls->cell_y + (int32_t)cell_step.y};
    moved.fraction = gw_subtract(end, cell_step);
    moved.cell_x = (int16_t)cell.x;
    moved.cell_y = (int16_t)cell.y;
    moved.neighbor_mask = (uint16_t)gw_bitgrid_get_neighbor_mask(walls->passable, cell);
    return moved;
}

bool gw_ends_in_passable_cell(const gw_walls *walls, gw_vector displacement)
{
    gw_walls moved = move_walls(walls, displacement);
    return !gw_is_wall(&moved, 0, 0);
}

gw_vector gw_resolve_wall_contacts(const gw_walls *walls, gw_vector displacement)
{
    float length = gw_max_float(fabsf(displacement.x), fabsf(displacement.y));
    if (length <= GW_MAX_WALL_STEP)
        return slide_short_step(walls, displacement);
    int32_t component_count = (int32_t)(length / GW_MAX_WALL_STEP) + 1;
    gw_vector part = gw_scale(displacement, 1 / (float)component_count);
    gw_walls current = *walls;
    gw_vector total = {};
    bool has_touched_wall = false;
    for (int32_t i = 0; i < component_count; i++) {
        gw_vector step = slide_short_step(&current, part);
        has_touched_wall |= !gw_points_equal(step, part);
        total = gw_add(total, step);
        current = move_walls(&current, step);
    }
    return has_touched_wall ? total : displacement;
}
