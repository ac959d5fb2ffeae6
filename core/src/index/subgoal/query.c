#include "grid/segment.h"
#include "index/subgoal/index.h"

static GW_DEFINE_SCRATCH(block_ref_scratch);

// A value in `by_hub` is, from the top: an epoch, a distance to the goal, and the hop that it
// starts with. So one comparison prefers this query's values, and among them the nearest.
enum { EPOCH_SHIFT = 56, HOP_MASK = (1 << GW_HOP_BITS) - 1 };

enum { BLOCK_UNROLL_COUNT = 4 };

/// A block of a label, and how far its directed subgoal is from the cell that lists it.
typedef struct gw_label_block_ref {
    uint32_t block, distance;
} gw_label_block_ref;

static uint64_t min_value(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t *reserve_hubs(gw_search *search, const gw_scratch_key *storage, uint32_t count)
{
    gw_scratch *scratch = gw_scratch_get(search, storage);
    const gw_buffer *buffer = &scratch->buffer;
    size_t old_bytes = buffer->bytes;
    uint64_t *by_hub = gw_scratch_reserve(search, storage, count * sizeof *by_hub);
    if (by_hub && (!scratch->generation || buffer->bytes != old_bytes)) {
        memset(by_hub, INT8_MAX, buffer->bytes);
        scratch->generation = INT8_MAX;
    }
    return by_hub;
}

gw_status gw_subgoal_query_init(gw_subgoal_query *query, gw_search *search,
                                const gw_subgoal_index *index, const gw_scratch_key *storage,
                                gw_cell goal)
{
    uint32_t hubs = index->subgoal_count + GW_BLOCK_ENTRIES;
    size_t max_block_refs =
        (size_t)index->max_list_length * index->max_block_count + BLOCK_UNROLL_COUNT;
    *query = (gw_subgoal_query){
        .index = index,
        .search = search,
        .storage = storage,
        .goal = goal,
        .by_hub = reserve_hubs(search, storage, hubs + 2 * index->subgoal_count),
        .block_refs = gw_scratch_reserve(search, &block_ref_scratch,
                                         max_block_refs * sizeof(gw_label_block_ref) +
                                             (index->max_list_length + 2) * sizeof(uint16_t)),
    };
    if (!query->by_hub || !query->block_refs)
        return GW_OUT_OF_MEMORY;
    query->filtered_list = (uint16_t *)(query->block_refs + max_block_refs);
    query->by_subgoal = query->by_hub + hubs;
    query->epoch = --gw_scratch_get(search, storage)->generation << EPOCH_SHIFT;
    return GW_OK;
}

/// Copies the directed subgoals of `list` that are in `box`, as a list. Both axes are compared at
/// once, each in half a word, where a borrow clears the top bit.
GW_INLINE const uint16_t *filter_list(const gw_subgoal_query *query, const uint16_t *list,
                                      const gw_box *box)
{
    const uint32_t sign_bits = 0x80008000;
    uint32_t low = (uint32_t)gw_max(box->low.x, 0) | (uint32_t)gw_max(box->low.y, 0) << 16;
    uint32_t high = (uint32_t)box->high.x | (uint32_t)box->high.y << 16;
    const gw_directed_subgoal *subgoals = query->index->directed_subgoals;
    uint16_t *output = query->filtered_list;
    uint32_t count = 0;
    for (const uint16_t *last = list + list[0]; list++ < last;) {
        uint32_t cell = subgoals[*list].cell.x | (uint32_t)subgoals[*list].cell.y << 16;
        output[1 + count] = *list;
        count += ((cell + sign_bits - low) & (high + sign_bits - cell) & sign_bits) == sign_bits;
    }
    output[0] = (uint16_t)count;
    return output;
}

/// Lists the blocks of the directed subgoals of `cell`, all or only those `within`, and returns the
/// list's end. One flat list costs one mispredicted branch, where a loop for each directed subgoal
/// would cost one each.
GW_INLINE const gw_label_block_ref *list_block_refs(const gw_subgoal_query *query, gw_cell cell,
                                                    const gw_box *within)
{
    const uint16_t *list = gw_get_subgoal_list(query->index, cell);
    if (within)
        list = filter_list(query, list, within);
    const gw_directed_subgoal *subgoals = query->index->directed_subgoals;
    gw_diagonals diagonals = query->index->diagonals;
    gw_label_block_ref *end = query->block_refs;
    for (const uint16_t *last = list + list[0]; list++ < last;) {
        const gw_directed_subgoal *directed = &subgoals[*list];
        uint32_t distance = gw_get_open_length(gw_unpack_cell(directed->cell), cell, diagonals);
        uint32_t first = directed[0].first_block;
        uint32_t count = directed[1].first_block - first;
        uint32_t listed = 0;
        do {
#pragma GCC unroll 4
            for (uint32_t i = 0; i < BLOCK_UNROLL_COUNT; i++)
                end[listed + i] = (gw_label_block_ref){first + listed + i, distance};
        } while ((listed += BLOCK_UNROLL_COUNT) < count);
        end += count;
    }
    return end;
}

/// Enters the labels of the goal's directed subgoals in `by_hub`.
GW_INLINE void add_goal_labels(gw_subgoal_query *query, const gw_box *within)
{
    uint64_t *restrict by_hub = query->by_hub;
    const gw_label_block *blocks = query->index->blocks;
    const gw_label_block_ref *end = list_block_refs(query, query->goal, within);
    for (const gw_label_block_ref *ref = query->block_refs; ref < end; ref++) {
        const gw_label_block *block = &blocks[ref->block];
        uint64_t base = query->epoch + ((uint64_t)ref->distance << GW_HOP_BITS);
#pragma GCC unroll 8
        for (int i = 0; i < GW_BLOCK_ENTRIES; i++)
            by_hub[block->hubs[i]] = min_value(by_hub[block->hubs[i]], base + block->entries[i]);
    }
    query->is_complete = !within;
}

static void complete_goal_labels(gw_subgoal_query *query)
{
    if (!query->is_complete)
        add_goal_labels(query, nullptr);
}

/// The best path through a block's hubs: its epoch and length, above its first hop.
GW_INLINE uint64_t read_block(const uint64_t *by_hub, const gw_label_block *block)
{
    uint64_t best = UINT64_MAX;
#pragma GCC unroll 8
    for (int i = 0; i < GW_BLOCK_ENTRIES; i++)
        best = min_value(best, (by_hub[block->hubs[i]] & ~(uint64_t)HOP_MASK) + block->entries[i]);
    return best;
}

/// The best path from `cell` through a hub in `by_hub`: its length, above its first hop.
GW_INLINE uint64_t join_labels(const gw_subgoal_query *query, gw_cell cell, const gw_box *within)
{
    const gw_label_block *blocks = query->index->blocks;
    const gw_label_block_ref *end = list_block_refs(query, cell, within);
    uint64_t best = UINT64_MAX;
    for (const gw_label_block_ref *ref = query->block_refs; ref < end; ref++)
        best = min_value(best, read_block(query->by_hub, &blocks[ref->block]) +
                                   ((uint64_t)ref->distance << GW_HOP_BITS));
    return best - query->epoch;
}

/// Between nearby cells the path is mostly a small detour, by the few subgoals around them. If it
/// is no longer than any path that leaves that box, the other subgoals need not be read.
static uint64_t join_nearby_labels(gw_subgoal_query *query, gw_cell start)
{
    enum { NEAR = 40, MARGIN = 8 };
    gw_box ends = gw_box_extend((gw_box){start, start}, query->goal);
    gw_cell size = {ends.high.x - ends.low.x, ends.high.y - ends.low.y};
    if (gw_max(size.x, size.y) <= NEAR && !query->is_complete) {
        gw_box around = {{ends.low.x - MARGIN, ends.low.y - MARGIN},
                         {ends.high.x + MARGIN, ends.high.y + MARGIN}};
        add_goal_labels(query, &around);
        uint64_t best = join_labels(query, start, &around);
        uint32_t min_outside_length =
            gw_grid_distance(gw_max(size.x, size.y), gw_min(size.x, size.y) + 2 * (MARGIN + 1),
                             gw_get_diagonal_extra(query->index->diagonals));
        if (best >> GW_HOP_BITS <= min_outside_length)
            return best;
    }
    complete_goal_labels(query);
    return join_labels(query, start, nullptr);
}

/// Adds the subgoals from `hop` to its hub, and returns the hub's number.
static uint32_t append_hops(const gw_next_hop *next_hops, uint32_t hop, gw_cell_path *path)
{
    uint32_t count = path->count;
    for (; hop < GW_HOP_END; hop = next_hops[hop].next)
        path->waypoints[count++] = gw_unpack_cell(next_hops[hop].cell);
    path->count = count;
    return hop - GW_HOP_END;
}

/// Replaces each segment by a row and a column, in the order that saves a turn at its end.
static void insert_right_angles(gw_cell_path *path)
{
    gw_cell *waypoints = path->waypoints;
    bool ends_in_row = true;
    for (size_t i = path->count - 1; i; i--) {
        gw_cell from = waypoints[i - 1];
        gw_cell to = waypoints[2 * i] = waypoints[i];
        waypoints[2 * i - 1] = ends_in_row ? (gw_cell){from.x, to.y} : (gw_cell){to.x, from.y};
        ends_in_row = ends_in_row ? from.y == to.y : from.x != to.x;
    }
    path->count = 2 * path->count - 1;
}

gw_status gw_subgoal_query_find_path(gw_subgoal_query *query, gw_cell start, uint32_t kept_count,
                                     gw_cell_path *path)
{
    uint64_t best = join_nearby_labels(query, start);
    if (best >> GW_HOP_BITS >= GW_NO_DISTANCE)
        return GW_UNREACHABLE;
    const gw_subgoal_index *index = query->index;
    gw_cell *waypoints =
        gw_scratch_reserve(query->search, &gw_cell_path_scratch,
                           (kept_count + 2 * index->subgoal_count + 3) * sizeof *waypoints);
    if (!waypoints)
        return GW_OUT_OF_MEMORY;
    waypoints += kept_count;
    *path = (gw_cell_path){waypoints, 1, gw_length_to_cost((uint32_t)(best >> GW_HOP_BITS)), false};
    waypoints[0] = start;
    uint32_t hub = append_hops(index->next_hops, best & HOP_MASK, path);

    uint32_t turn = --path->count; // The hub comes again from the goal's side.
    waypoints[path->count++] = query->goal;
    append_hops(index->next_hops, query->by_hub[hub] & HOP_MASK, path);
    gw_reverse_cells(waypoints + turn, path->count - turn);
    if (index->diagonals == GW_DIAGONALS_NONE)
        insert_right_angles(path);
    return GW_FOUND;
}

static bool find_direct_turn(const gw_subgoal_query *query, gw_cell cell, gw_cell *turn)
{
    return gw_find_passable_turn(gw_get_line_kernels(query->search->vectors), query->index->grid,
                                 cell, query->goal, query->index->diagonals, turn);
}

bool gw_subgoal_query_is_direct(const gw_subgoal_query *query, gw_cell cell)
{
    gw_cell turn;
    return find_direct_turn(query, cell, &turn);
}

gw_status gw_subgoal_query_get_direct_path(const gw_subgoal_query *query, gw_cell start,
                                           uint32_t kept_count, gw_cell_path *path)
{
    gw_cell *waypoints = gw_scratch_reserve(query->search, &gw_cell_path_scratch,
                                            (kept_count + 3) * sizeof *waypoints);
    if (!waypoints)
        return GW_OUT_OF_MEMORY;
    path->waypoints = waypoints + kept_count;
    gw_cell turn;
    find_direct_turn(query, start, &turn);
    gw_set_direct_path(path, start, turn, query->goal, query->index->diagonals);
    return GW_FOUND;
}

/// Longer than any path, but of this query's epoch.
static uint64_t get_infinite_value(const gw_subgoal_query *query)
{
    return query->epoch + ((uint64_t)GW_NO_DISTANCE << GW_HOP_BITS);
}

/// Adjacent cells mostly list the same subgoals, so each one's value is kept.
static uint64_t get_subgoal_value(const gw_subgoal_query *query, uint32_t directed)
{
    uint64_t *known = &query->by_subgoal[directed];
    if (*known > get_infinite_value(query)) {
        const gw_directed_subgoal *subgoals = query->index->directed_subgoals;
        uint64_t best = get_infinite_value(query);
        for (uint32_t block = subgoals[directed].first_block;
             block < subgoals[directed + 1].first_block; block++)
            best = min_value(best, read_block(query->by_hub, &query->index->blocks[block]));
        *known = best;
    }
    return *known;
}

/// Whether the turn of a path, and the middle cell of each of its two lines, are passable.
GW_INLINE bool are_samples_passable(const gw_bitgrid *grid, gw_cell from, gw_cell turn, gw_cell to)
{
    return (int)gw_bitgrid_is_passable(grid, turn) &
           gw_bitgrid_is_passable(
               grid, (gw_cell){from.x + (turn.x - from.x) / 2, from.y + (turn.y - from.y) / 2}) &
           gw_bitgrid_is_passable(
               grid, (gw_cell){to.x + (turn.x - to.x) / 2, to.y + (turn.y - to.y) / 2});
}

/// A few samples rule out most direct paths between distant cells, at a fraction of the full test.
static bool may_be_direct(const gw_subgoal_query *query, gw_cell cell)
{
    const gw_bitgrid *grid = query->index->grid;
    gw_cell goal = query->goal;
    return query->index->diagonals == GW_DIAGONALS_NONE ||
           are_samples_passable(grid, cell, gw_get_turning_cell(cell, goal), goal) ||
           are_samples_passable(grid, cell, gw_get_turning_cell(goal, cell), goal);
}

uint32_t gw_subgoal_query_get_distance(gw_subgoal_query *query, gw_cell cell)
{
    complete_goal_labels(query);
    uint64_t best = get_infinite_value(query);
    const uint16_t *list = gw_get_subgoal_list(query->index, cell);
    for (const uint16_t *last = list + list[0]; list++ < last;) {
        uint64_t distance =
            gw_get_open_length(gw_unpack_cell(query->index->directed_subgoals[*list].cell), cell,
                               query->index->diagonals);
        best = min_value(best, get_subgoal_value(query, *list) + (distance << GW_HOP_BITS));
    }
    uint32_t via_subgoals = (uint32_t)((best - query->epoch) >> GW_HOP_BITS);
    uint32_t open_length = gw_get_open_length(cell, query->goal, query->index->diagonals);
    return via_subgoals > open_length && may_be_direct(query, cell) &&
                   gw_subgoal_query_is_direct(query, cell)
               ? open_length
               : via_subgoals;
}
