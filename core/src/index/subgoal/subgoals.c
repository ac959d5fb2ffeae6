/// Finds the subgoals, and the cells that list each.
///
/// A taut path can bend at a subgoal only if it grazes the wall there. So it arrives within one
/// cone of 90 degrees, and leaves within the opposite one: their axis is the subgoal's tangent. A
/// cell in those cones lists the subgoal if every path between them that is shortest on open ground
/// is passable, and meets no other subgoal with that tangent: it would do as well to go by that
/// one.
///
/// Where corners cannot be cut, a subgoal has a wall diagonally beside it, between two passable
/// cells, and a diagonal tangent. Where they can, it is beside the end of a wall, and its tangent
/// is a row or a column.
#include "index/subgoal/build.h"

/// The flags of a cell. A subgoal has either of the two tangents of the diagonal rule, or both.
enum { PASSABLE = 1, FIRST_TANGENT = 2, SECOND_TANGENT = 4, BOTH_TANGENTS = 6 };

typedef struct subgoal_finder {
    const gw_subgoal_builder *builder;
    gw_diagonals diagonals;
    uint8_t *flags; ///< Indexed like `lists.ends`.
    gw_subgoal_lists lists;
    size_t entry_count;
} subgoal_finder;

static gw_cell get_tangent(gw_diagonals diagonals, uint8_t tangent)
{
    bool is_first = tangent == FIRST_TANGENT;
    return gw_cuts_corners(diagonals) ? (gw_cell){is_first, !is_first}
                                      : (gw_cell){1, is_first ? 1 : -1};
}

static bool has_neighbor(uint32_t neighbors, int32_t dx, int32_t dy)
{
    return neighbors & GW_NEIGHBOR_BIT(dx, dy);
}

/// Whether a path along `tangent` can bend around a wall on the side `side` (1 or -1) of it.
static bool can_bend(uint32_t neighbors, gw_cell tangent, int32_t side)
{
    gw_cell wall = {-side * tangent.y, side * tangent.x};
    if (has_neighbor(neighbors, wall.x, wall.y))
        return false;
    if (wall.x && wall.y)
        return has_neighbor(neighbors, wall.x, 0) && has_neighbor(neighbors, 0, wall.y);
    bool can_cut_ahead = has_neighbor(neighbors, wall.x + tangent.x, wall.y + tangent.y);
    bool can_cut_behind = has_neighbor(neighbors, wall.x - tangent.x, wall.y - tangent.y);
    return (can_cut_ahead && (can_cut_behind || has_neighbor(neighbors, -tangent.x, -tangent.y))) ||
           (can_cut_behind && has_neighbor(neighbors, tangent.x, tangent.y));
}

static uint8_t classify_cell(const gw_subgoal_index *index, gw_cell cell)
{
    uint32_t neighbors = gw_bitgrid_get_neighbor_mask(index->grid, cell);
    if (!has_neighbor(neighbors, 0, 0) || neighbors == GW_ALL_NEIGHBORS)
        return has_neighbor(neighbors, 0, 0) ? PASSABLE : 0;
    uint8_t flags = PASSABLE;
    for (uint8_t flag = FIRST_TANGENT; flag & BOTH_TANGENTS; flag *= 2) {
        gw_cell tangent = get_tangent(index->diagonals, flag);
        if (can_bend(neighbors, tangent, 1) || can_bend(neighbors, tangent, -1))
            flags |= flag;
    }
    return flags;
}

// For a subgoal with one tangent, side 1 is the one that the tangent points to. Paths can pass a
// subgoal with both tangents in any direction, so it has only side 0.

uint32_t gw_get_sides_toward(const gw_subgoal_index *index, uint32_t subgoal, gw_cell next)
{
    gw_cell cell = gw_get_subgoal_cell(index, subgoal);
    uint8_t tangents = classify_cell(index, cell) & BOTH_TANGENTS;
    if (tangents == BOTH_TANGENTS)
        return 1;
    // Without diagonal steps, a right angle at the edges of one cone is no detour.
    if (index->diagonals == GW_DIAGONALS_NONE && (next.x == cell.x || next.y == cell.y))
        return 3;
    gw_cell tangent = get_tangent(index->diagonals, tangents);
    int32_t side = (next.x - cell.x) * tangent.x + (next.y - cell.y) * tangent.y;
    return (side >= 0 ? 1U : 0) | (side <= 0 ? 2U : 0);
}

/// Numbers the subgoals tile by tile, so that those near each other are near in memory.
static gw_status classify_cells(subgoal_finder *self)
{
    gw_subgoal_index *index = self->builder->index;
    gw_directed_subgoal *subgoals =
        gw_allocate(&self->builder->scratch, (GW_SUBGOAL_MAX_COUNT + 1) * sizeof *subgoals * 2);
    if (!subgoals)
        return GW_OUT_OF_MEMORY;
    size_t count = 0;
    for (int32_t tile = 0; tile < index->grid->tiles_x * index->grid->tiles_y; tile++) {
        gw_cell origin = gw_get_tile_origin(tile, index->grid->tiles_x);
        for (int32_t offset = 0; offset < GW_TILE_CELLS; offset++) {
            gw_cell cell = {origin.x + offset % GW_TILE, origin.y + offset / GW_TILE};
            uint8_t flags = classify_cell(index, cell);
            self->flags[gw_get_list_index(&self->lists, cell)] = flags;
            if (!(flags & BOTH_TANGENTS))
                continue;
            if (index->subgoal_count++ == GW_SUBGOAL_MAX_COUNT)
                return GW_LIMIT;
            subgoals[count] = subgoals[count + 1] =
                (gw_directed_subgoal){.cell = gw_pack_cell(cell)};
            count += 2;
        }
    }
    subgoals[count++] = (gw_directed_subgoal){};
    index->directed_subgoals =
        gw_duplicate(self->builder->allocator, subgoals, count * sizeof *subgoals);
    return index->directed_subgoals ? GW_OK : GW_OUT_OF_MEMORY;
}

/// Adds one directed subgoal to the lists in its cone. Cells and steps are list indexes.
typedef struct cone_scan {
    int32_t subgoal;
    uint16_t directed;
    uint8_t tangent;
} cone_scan;

static void add_to_list(subgoal_finder *self, int32_t cell, uint16_t directed)
{
    if (self->lists.entries)
        self->lists.entries[self->lists.ends[cell]] = directed;
    self->lists.ends[cell]++;
    self->entry_count++;
}

/// Lists the directed subgoal along a ray of at most `length` cells past `cell`. Returns how many
/// of them the next parallel ray may cover.
static int32_t scan_ray(subgoal_finder *self, cone_scan scan, int32_t cell, int32_t step,
                        int32_t length)
{
    for (int32_t count = 0; count < length; count++) {
        cell += step;
        if (self->flags[cell] & PASSABLE)
            add_to_list(self, cell, scan.directed);
        if ((self->flags[cell] & (PASSABLE | scan.tangent)) != PASSABLE)
            return count;
    }
    return length;
}

static bool can_take_step(const subgoal_finder *self, int32_t cell, gw_cell step)
{
    const uint8_t *flags = &self->flags[cell];
    int32_t row_step = step.y * self->lists.stride;
    int32_t min_sides = self->diagonals == GW_DIAGONALS_ALWAYS     ? 0
                        : self->diagonals == GW_DIAGONALS_ONE_SIDE ? 1
                                                                   : 2;
    // A straight step counts its own two cells as the sides.
    return flags[row_step + step.x] & PASSABLE &&
           (flags[step.x] & PASSABLE) + (flags[row_step] & PASSABLE) >= min_sides;
}

/// Scans the sector between two directions: a ray along `ray_step` from each cell along
/// `edge_step`.
static void scan_sector(subgoal_finder *self, cone_scan scan, gw_cell edge_step, gw_cell ray_step)
{
    int32_t stride = self->lists.stride;
    int32_t length = INT32_MAX;
    int32_t cell = scan.subgoal;
    do {
        length = scan_ray(self, scan, cell, ray_step.y * stride + ray_step.x, length);
        if (!can_take_step(self, cell, edge_step))
            return;
        cell += edge_step.y * stride + edge_step.x;
        add_to_list(self, cell, scan.directed);
    } while (!(self->flags[cell] & scan.tangent));
}

static void scan_cone(subgoal_finder *self, cone_scan scan, gw_cell axis)
{
    if (self->diagonals == GW_DIAGONALS_NONE) {
        scan_sector(self, scan, (gw_cell){0, axis.y}, (gw_cell){axis.x, 0});
    } else if (self->diagonals == GW_DIAGONALS_STRICT) {
        scan_sector(self, scan, axis, (gw_cell){axis.x, 0});
        scan_sector(self, scan, axis, (gw_cell){0, axis.y});
    } else {
        scan_sector(self, scan, (gw_cell){axis.x - axis.y, axis.y + axis.x}, axis);
        scan_sector(self, scan, (gw_cell){axis.x + axis.y, axis.y - axis.x}, axis);
    }
}

static gw_status scan_all_cones(subgoal_finder *self)
{
    const gw_subgoal_index *index = self->builder->index;
    self->entry_count = 0;
    for (uint32_t subgoal = 0; subgoal < index->subgoal_count; subgoal++) {
        int32_t cell = gw_get_list_index(&self->lists, gw_get_subgoal_cell(index, subgoal));
        uint8_t tangents = self->flags[cell] & BOTH_TANGENTS;
        for (uint8_t flag = FIRST_TANGENT; flag & BOTH_TANGENTS; flag *= 2) {
            gw_cell axis = get_tangent(self->diagonals, flag);
            for (int32_t sign = -1; sign <= 1 && tangents & flag; sign += 2) {
                uint16_t directed =
                    (uint16_t)(2 * subgoal + (sign > 0 && tangents != BOTH_TANGENTS));
                scan_cone(self, (cone_scan){cell, directed, flag},
                          (gw_cell){sign * axis.x, sign * axis.y});
            }
        }
        if (self->entry_count > GW_SUBGOAL_MAX_LIST_ENTRIES)
            return GW_LIMIT;
    }
    return GW_OK;
}

/// Scans once to count each cell's directed subgoals, and again to store them.
static gw_status fill_lists(subgoal_finder *self, size_t cell_count)
{
    gw_subgoal_lists *lists = &self->lists;
    gw_status status = scan_all_cones(self);
    if (status != GW_OK)
        return status;
    lists->entries =
        gw_allocate(self->builder->allocator, self->entry_count * sizeof *lists->entries);
    if (!lists->entries)
        return GW_OUT_OF_MEMORY;
    for (size_t cell = 0, start = 0; cell < cell_count; cell++) {
        uint32_t length = lists->ends[cell];
        lists->ends[cell] = (uint32_t)start;
        start += length;
    }
    return scan_all_cones(self);
}

gw_status gw_find_subgoals(const gw_subgoal_builder *builder)
{
    const gw_bitgrid *grid = builder->index->grid;
    if (grid->tiles_x * grid->tiles_y > GW_SUBGOAL_MAX_GRID_CELLS / GW_TILE_CELLS)
        return GW_LIMIT;
    subgoal_finder self = {.builder = builder,
                           .diagonals = builder->index->diagonals,
                           .lists.stride = grid->tiles_x * GW_TILE + 2};
    size_t cell_count = (size_t)self.lists.stride * (size_t)(grid->tiles_y * GW_TILE + 2);
    self.flags = gw_allocate_zeroed(&builder->scratch, cell_count);
    gw_status status = self.flags ? classify_cells(&self) : GW_OUT_OF_MEMORY;
    if (status != GW_OK)
        return status;
    self.lists.ends = gw_allocate_zeroed(&builder->scratch, cell_count * sizeof *self.lists.ends);
    status = self.lists.ends ? fill_lists(&self, cell_count) : GW_OUT_OF_MEMORY;
    if (status == GW_OK)
        status = gw_pack_subgoal_lists(builder, &self.lists);
    gw_free(builder->allocator, self.lists.entries);
    return status;
}
