/// As the portable sweep, with four straight scans at a time. Most end at a wall, so their results
/// stay in vectors, and only those that yield a successor are decoded.
#include "path/jps_scan.h"

#ifdef __x86_64__

#include <immintrin.h>

#define KERNEL [[gnu::target("avx2,bmi,bmi2")]]

enum { LANES = 4, BATCH_STEPS = 32 };

/// Four consecutive rows of a strip, with the rows above and below each.
typedef struct row_block {
    __m256i above, rows, below;
} row_block;

KERNEL GW_INLINE row_block load_rows(const gw_plane *plane, int32_t strip, int32_t top)
{
    const uint64_t *rows = &plane->strips[strip][top];
    return (row_block){_mm256_loadu_si256((const void *)(rows - 1)),
                       _mm256_loadu_si256((const void *)rows),
                       _mm256_loadu_si256((const void *)(rows + 1))};
}

KERNEL GW_INLINE uint32_t get_zero_lanes(__m256i lanes)
{
    return (uint32_t)_mm256_movemask_pd(
        _mm256_castsi256_pd(_mm256_cmpeq_epi64(lanes, _mm256_setzero_si256())));
}

/// Returns the passable cells of `rows` that follow a wall. `previous` has the 64 cells before.
KERNEL GW_INLINE __m256i find_wall_ends(__m256i rows, __m256i previous, int sign)
{
    __m256i shifted =
        sign > 0 ? _mm256_or_si256(_mm256_slli_epi64(rows, 1), _mm256_srli_epi64(previous, 63))
                 : _mm256_or_si256(_mm256_srli_epi64(rows, 1), _mm256_slli_epi64(previous, 63));
    return _mm256_andnot_si256(shifted, rows);
}

/// Returns the cells at which a scan stops: walls, and cells beside the end of a wall.
KERNEL GW_INLINE __m256i find_stops(row_block block, row_block previous, __m256i ahead, int sign)
{
    __m256i wall_ends = _mm256_or_si256(find_wall_ends(block.above, previous.above, sign),
                                        find_wall_ends(block.below, previous.below, sign));
    return _mm256_andnot_si256(_mm256_andnot_si256(wall_ends, block.rows), ahead);
}

/// Returns the lanes whose first stop is one of `jump_points`, which are the passable stops.
KERNEL GW_INLINE uint32_t find_jumping_lanes(__m256i stops, __m256i jump_points, int sign)
{
    if (sign > 0) {
        __m256i first_stop =
            _mm256_and_si256(stops, _mm256_sub_epi64(_mm256_setzero_si256(), stops));
        return get_zero_lanes(_mm256_andnot_si256(jump_points, first_stop));
    }
    // The first stop is the highest bit, and so is in the greater of two disjoint sets.
    __m256i biased = _mm256_xor_si256(jump_points, _mm256_set1_epi64x(INT64_MIN));
    return get_zero_lanes(_mm256_cmpgt_epi64(_mm256_xor_si256(biased, stops), biased));
}

/// Four cells of a diagonal in one plane, with x along its rows. Lanes are in the order of the
/// rows.
typedef struct cell_block {
    const gw_plane *plane;
    int32_t strip, top;
    __m256i columns; ///< Within the strip.
    row_block rows;
} cell_block;

KERNEL GW_INLINE cell_block load_cells(const gw_plane *plane, gw_cell first, gw_cell step)
{
    int32_t strip = (first.x >> GW_TILE_BITS) - (step.x < 0);
    int32_t top = step.y > 0 ? first.y : first.y - (LANES - 1);
    int64_t x = step.x;
    __m256i offsets = step.y > 0 ? _mm256_setr_epi64x(0, x, 2 * x, 3 * x)
                                 : _mm256_setr_epi64x(3 * x, 2 * x, x, 0);
    __m256i columns = _mm256_add_epi64(
        _mm256_set1_epi64x((first.x & (GW_TILE - 1)) + (step.x < 0) * GW_TILE), offsets);
    return (cell_block){plane, strip, top, columns, load_rows(plane, strip, top)};
}

/// Converts a mask of lanes to one in the order of the steps, or back.
KERNEL GW_INLINE uint32_t reorder_lanes(uint32_t mask, gw_cell step)
{
    const uint64_t reversed_nibbles = 0xF7B3D591E6A2C480U;
    return step.y > 0 ? mask : (uint32_t)(reversed_nibbles >> 4 * mask) & 0xF;
}

/// Moves bit `i` of four to bit `2 * i`. Some CPUs are slow at `pdep`.
KERNEL GW_INLINE uint64_t spread_bits(uint32_t mask)
{
    static const uint8_t spread[] = {0x00, 0x01, 0x04, 0x05, 0x10, 0x11, 0x14, 0x15,
                                     0x40, 0x41, 0x44, 0x45, 0x50, 0x51, 0x54, 0x55};
    return spread[mask];
}

/// Returns the cells, in the order of the steps, from which the diagonal can continue.
KERNEL GW_INLINE uint32_t find_passable_steps(const cell_block *cells, gw_cell step)
{
    __m256i left =
        step.x > 0 ? cells->columns : _mm256_add_epi64(cells->columns, _mm256_set1_epi64x(-1));
    __m256i pair = _mm256_sllv_epi64(_mm256_set1_epi64x(3), left);
    __m256i both_rows =
        _mm256_and_si256(cells->rows.rows, step.y > 0 ? cells->rows.below : cells->rows.above);
    return reorder_lanes(get_zero_lanes(_mm256_andnot_si256(both_rows, pair)), step);
}

/// The scans of one batch, by plane. Within each group of four they are in the order of the lanes.
typedef struct scan_results {
    uint64_t stops[2][BATCH_STEPS]; ///< In the first word that has any; zero if there was none.
    int64_t word_columns[2][BATCH_STEPS]; ///< The column of that word's bit 0.
} scan_results;

/// Scans from the cells in `mask`. Returns those that may yield a successor.
KERNEL GW_INLINE uint32_t scan_rows(const cell_block *cells, gw_cell step, uint32_t mask,
                                    uint64_t *stops_out, int64_t *word_columns_out)
{
    __m256i ones = _mm256_set1_epi64x(-1);
    __m256i ahead = step.x > 0 ? _mm256_sllv_epi64(_mm256_set1_epi64x(-2), cells->columns)
                               : _mm256_xor_si256(_mm256_sllv_epi64(ones, cells->columns), ones);
    uint32_t lanes = reorder_lanes(mask, step);
    row_block block = cells->rows;
    __m256i stops = find_stops(block, (row_block){}, ahead, step.x);
    __m256i jump_points = _mm256_and_si256(stops, block.rows);
    __m256i word_columns = _mm256_set1_epi64x((int64_t)cells->strip * GW_TILE);
    // These words end short of GW_MAX_SCAN_CELLS. Longer scans are left to the scalar code.
    for (int32_t skipped = 2;
         skipped < GW_MAX_SCAN_CELLS / GW_TILE && get_zero_lanes(stops) & lanes; skipped += 2) {
        __m256i is_active = _mm256_cmpeq_epi64(stops, _mm256_setzero_si256());
        row_block previous = block;
        int32_t strip = cells->strip + skipped * step.x;
        block = strip < -1 ? (row_block){} : load_rows(cells->plane, strip, cells->top);
        __m256i new_stops = find_stops(block, previous, is_active, step.x);
        stops = _mm256_or_si256(stops, new_stops);
        jump_points = _mm256_or_si256(jump_points, _mm256_and_si256(new_stops, block.rows));
        word_columns = _mm256_add_epi64(
            word_columns, _mm256_and_si256(is_active, _mm256_set1_epi64x(64 * (int64_t)step.x)));
    }
    _mm256_storeu_si256((void *)stops_out, stops);
    _mm256_storeu_si256((void *)word_columns_out, word_columns);
    return reorder_lanes(find_jumping_lanes(stops, jump_points, step.x) & lanes, step);
}

/// Lists the successors of a batch that starts at `first`. Bit `2 * i + plane` of `mask` is set for
/// each scan from step `i` that may have one.
KERNEL GW_INLINE gw_successor *decode_scans(const gw_bitgrid *grid, const scan_results *results,
                                            uint64_t mask, gw_cell first, gw_cell step,
                                            gw_successor *list)
{
    for (; mask; mask &= mask - 1) {
        int32_t i = __builtin_ctzll(mask) / 2;
        bool is_vertical = __builtin_ctzll(mask) % 2;
        gw_cell cell = {first.x + step.x * i, first.y + step.y * i};
        int32_t slot =
            i ^ gw_select(is_vertical, step.x < 0 ? LANES - 1 : 0, step.y < 0 ? LANES - 1 : 0);
        uint64_t stops = results->stops[is_vertical][slot];
        if (__builtin_expect(!stops, false)) {
            list = is_vertical ? gw_jump_straight(grid, cell, (gw_cell){0, step.y}, list)
                               : gw_jump_straight(grid, cell, (gw_cell){step.x, 0}, list);
            continue;
        }
        int32_t word_column = (int32_t)results->word_columns[is_vertical][slot];
        int32_t lowest = word_column + __builtin_ctzll(stops);
        int32_t highest = word_column + 63 - __builtin_clzll(stops);
        gw_successor horizontal =
            gw_make_successor((gw_cell){step.x > 0 ? lowest : highest, cell.y},
                              gw_step_to_direction((gw_cell){step.x, 0}));
        gw_successor vertical = gw_make_successor((gw_cell){cell.x, step.y > 0 ? lowest : highest},
                                                  gw_step_to_direction((gw_cell){0, step.y}));
        *list++ = horizontal ^ ((horizontal ^ vertical) & -(uint32_t)is_vertical);
    }
    return list;
}

KERNEL GW_INLINE gw_successor *scan_in_direction(const gw_bitgrid *grid, gw_diagonal_scan *scan,
                                                 gw_cell step, gw_successor *list)
{
    gw_cell cell = {scan->cell.x + step.x, scan->cell.y + step.y};
    int32_t remaining = scan->steps;
    for (uint32_t passable = 0xF; passable == 0xF && remaining;) {
        scan_results results;
        gw_cell first = cell;
        uint64_t mask = 0;
        for (int32_t i = 0; passable == 0xF && remaining && i < BATCH_STEPS; i += LANES) {
            cell_block by_rows = load_cells(&grid->planes[GW_BY_ROWS], cell, step);
            passable = find_passable_steps(&by_rows, step);
            int32_t count = gw_min(__builtin_ctz(~passable | 8) + 1, remaining);
            uint32_t cells = _bzhi_u32(0xF, (uint32_t)count);
            uint32_t horizontal =
                scan_rows(&by_rows, step, cells, &results.stops[0][i], &results.word_columns[0][i]);
            cell_block by_columns = load_cells(&grid->planes[GW_BY_COLUMNS],
                                               gw_transpose_cell(cell), gw_transpose_cell(step));
            uint32_t vertical = scan_rows(&by_columns, gw_transpose_cell(step), cells,
                                          &results.stops[1][i], &results.word_columns[1][i]);
            mask |= (spread_bits(horizontal) | spread_bits(vertical) << 1) << 2 * i;
            remaining -= count;
            cell = (gw_cell){cell.x + LANES * step.x, cell.y + LANES * step.y};
        }
        list = decode_scans(grid, &results, mask, first, step, list);
    }
    scan->steps -= remaining;
    return list;
}

KERNEL gw_successor *gw_scan_diagonal_avx2(const gw_bitgrid *grid, gw_diagonal_scan *scan,
                                           gw_successor *list)
{
    if (scan->step.x > 0)
        return scan->step.y > 0 ? scan_in_direction(grid, scan, (gw_cell){1, 1}, list)
                                : scan_in_direction(grid, scan, (gw_cell){1, -1}, list);
    return scan->step.y > 0 ? scan_in_direction(grid, scan, (gw_cell){-1, 1}, list)
                            : scan_in_direction(grid, scan, (gw_cell){-1, -1}, list);
}

#endif
