#include "index/landmarks.h"

#include "base/layout.h"
#include "grid/steps.h"

constexpr int PAGE_SIDE = 1 << GW_LANDMARK_PAGE_BITS;
constexpr uint32_t PAGE_CELLS = PAGE_SIDE * PAGE_SIDE;
constexpr uint32_t UNREACHED = UINT32_MAX;
/// Longer distances are clamped to this. Every bound stays valid, and within the span of priorities
/// that a bucket queue holds.
constexpr uint32_t MAX_DISTANCE = GW_MAX_SIDE * GW_STRAIGHT_LENGTH;

typedef struct queue_entry {
    gw_packed_cell cell;
    uint32_t distance;
} queue_entry;

/// Its arrays are indexed as the landmarks' cells are.
typedef struct builder {
    const gw_bitgrid *grid;
    gw_landmarks *landmarks;
    uint32_t cell_count;
    uint32_t *distances;
    uint32_t *nearest_distances; ///< To any landmark so far.
    gw_packed_cell *cells;
    queue_entry *queues[2]; ///< Of cells reached by a straight step, and by a diagonal one.
} builder;

/// Dijkstra's algorithm. With two step lengths, a FIFO for each is always sorted.
static void compute_distances(const builder *self, gw_cell source)
{
    memset(self->distances, 0xFF, self->cell_count * sizeof *self->distances);
    queue_entry *heads[] = {self->queues[0], self->queues[1]};
    queue_entry *tails[] = {self->queues[0], self->queues[1]};
    *tails[0]++ = (queue_entry){gw_pack_cell(source), 0};
    self->distances[gw_get_landmark_index(self->landmarks, source)] = 0;
    while (heads[0] < tails[0] || heads[1] < tails[1]) {
        bool is_diagonal = heads[0] == tails[0] ||
                           (heads[1] < tails[1] && heads[1]->distance < heads[0]->distance);
        queue_entry entry = *heads[is_diagonal]++;
        gw_cell cell = gw_unpack_cell(entry.cell);
        if (entry.distance > self->distances[gw_get_landmark_index(self->landmarks, cell)])
            continue;
        uint32_t steps = gw_get_passable_steps(gw_bitgrid_get_neighbor_mask(self->grid, cell),
                                               GW_DIAGONALS_STRICT);
        for (; steps; steps &= steps - 1) {
            gw_cell step = gw_direction_to_step((uint32_t)__builtin_ctz(steps));
            gw_cell next = {cell.x + step.x, cell.y + step.y};
            bool is_diagonal_step = step.x && step.y;
            uint32_t distance =
                entry.distance + (is_diagonal_step ? GW_DIAGONAL_LENGTH : GW_STRAIGHT_LENGTH);
            distance = distance < MAX_DISTANCE ? distance : MAX_DISTANCE;
            uint32_t *known = &self->distances[gw_get_landmark_index(self->landmarks, next)];
            if (distance < *known) {
                *known = distance;
                *tails[is_diagonal_step]++ = (queue_entry){gw_pack_cell(next), distance};
            }
        }
    }
}

/// Returns the index of the reached cell with the highest of `distances`.
static uint32_t find_farthest(const builder *self, const uint32_t *distances)
{
    uint32_t farthest = 0, highest = 0;
    for (uint32_t i = 0; i < self->cell_count; i++) {
        if (distances[i] + 1 > highest) { // UNREACHED wraps to zero.
            highest = distances[i] + 1;
            farthest = i;
        }
    }
    return farthest;
}

/// Each landmark is the cell that is farthest from all earlier ones.
static void place_landmarks(builder *self, gw_cell seed)
{
    compute_distances(self, seed);
    uint32_t next = find_farthest(self, self->distances);
    // No two cells are more than twice as far apart as the farthest is from the seed.
    self->landmarks->unit = (uint32_t)(2 * (uint64_t)self->distances[next] / INT16_MAX + 1);
    memset(self->nearest_distances, 0xFF, self->cell_count * sizeof *self->nearest_distances);
    for (int landmark = 0; landmark < GW_LANDMARK_COUNT; landmark++) {
        compute_distances(self, gw_unpack_cell(self->cells[next]));
        for (uint32_t i = 0; i < self->cell_count; i++) {
            uint32_t distance = self->distances[i];
            self->landmarks->cells[i].units[landmark] =
                (int16_t)(distance == UNREACHED ? 0 : distance / self->landmarks->unit);
            if (distance < self->nearest_distances[i])
                self->nearest_distances[i] = distance;
        }
        next = find_farthest(self, self->nearest_distances);
    }
}

static bool has_floor(const gw_bitgrid *grid, gw_cell origin)
{
    uint64_t cells = 0;
    for (int32_t y = 0; y < PAGE_SIDE; y++)
        cells |= gw_plane_get_window(&grid->planes[GW_BY_ROWS], origin.x, origin.y + y);
    return cells & gw_low_bits(PAGE_SIDE);
}

/// Counts the cells of the pages with floor, after one page for all others. With `self->landmarks`
/// set, also numbers them.
static void assign_pages(builder *self, int32_t pages_x, int32_t page_count)
{
    self->cell_count = PAGE_CELLS;
    for (int32_t page = 0; page < page_count; page++) {
        gw_cell origin = {page % pages_x * PAGE_SIDE, page / pages_x * PAGE_SIDE};
        uint32_t first = has_floor(self->grid, origin) ? self->cell_count : 0;
        self->cell_count += first ? PAGE_CELLS : 0;
        if (!self->landmarks)
            continue;
        self->landmarks->first_cells[page] = first;
        for (int32_t i = 0; i < (int32_t)PAGE_CELLS; i++)
            self->cells[first + (uint32_t)i] =
                gw_pack_cell((gw_cell){origin.x + i % PAGE_SIDE, origin.y + i / PAGE_SIDE});
    }
}

static void lay_out_builder(builder *self, gw_layout *layout)
{
    GW_LAY_OUT(layout, self->distances, self->cell_count);
    GW_LAY_OUT(layout, self->nearest_distances, self->cell_count);
    GW_LAY_OUT(layout, self->cells, self->cell_count);
    // Cells are expanded in order, so each enters each queue at most once.
    GW_LAY_OUT(layout, self->queues[0], self->cell_count);
    GW_LAY_OUT(layout, self->queues[1], self->cell_count);
}

gw_landmarks *gw_landmarks_build(const gw_allocator *allocator, const gw_bitgrid *grid,
                                 gw_cell seed)
{
    int32_t pages_x = grid->tiles_x * (GW_TILE / PAGE_SIDE);
    int32_t page_count = pages_x * grid->tiles_y * (GW_TILE / PAGE_SIDE);
    builder self = {.grid = grid};
    assign_pages(&self, pages_x, page_count);
    gw_layout layout = {};
    lay_out_builder(&self, &layout);
    layout = (gw_layout){.block = gw_allocate(allocator, layout.bytes)};
    gw_landmarks *landmarks = self.landmarks =
        gw_allocate(allocator, sizeof *landmarks + self.cell_count * sizeof *landmarks->cells +
                                   (size_t)page_count * sizeof(uint32_t));
    if (layout.block && landmarks) {
        lay_out_builder(&self, &layout);
        *landmarks = (gw_landmarks){
            .pages_x = pages_x, .first_cells = (uint32_t *)(landmarks->cells + self.cell_count)};
        assign_pages(&self, pages_x, page_count);
        place_landmarks(&self, seed);
    } else {
        gw_free(allocator, landmarks);
        landmarks = nullptr;
    }
    gw_free(allocator, layout.block);
    return landmarks;
}
