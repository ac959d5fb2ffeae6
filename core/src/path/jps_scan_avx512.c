/// As the portable scan, eight cells of the diagonal at a time and with no branch on direction.
#include "path/jps_scan.h"

#ifdef __x86_64__

#include <immintrin.h>

#define KERNEL [[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,avx512cd,bmi,bmi2")]]

enum { LANES = 8 };

/// Eight cells of a diagonal as one plane has them. Lanes are in the order of the rows.
typedef struct cell_block {
    const gw_plane *plane;
    gw_cell first, step; ///< With x along the plane's rows.
    int32_t top;         ///< The row of lane 0.
    __m512i step_index;  ///< Of each lane, from 0 for `first`.
} cell_block;

KERNEL GW_INLINE __m512i broadcast(int64_t value)
{
    return _mm512_set1_epi64(value);
}

/// Negates the lanes if `sign` is -1.
KERNEL GW_INLINE __m512i apply_sign(__m512i lanes, int32_t sign)
{
    return _mm512_sub_epi64(_mm512_xor_si512(lanes, broadcast(sign >> 1)), broadcast(sign >> 1));
}

KERNEL GW_INLINE cell_block make_cell_block(const gw_plane *plane, gw_cell first, gw_cell step)
{
    int32_t reversed = step.y >> 1 & (LANES - 1);
    return (cell_block){
        plane, first, step, first.y - reversed,
        _mm512_xor_si512(_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7), broadcast(reversed))};
}

KERNEL GW_INLINE int32_t get_first_strip(const cell_block *cells)
{
    return (cells->first.x >> GW_TILE_BITS) + (cells->step.x >> 1);
}

KERNEL GW_INLINE __m512i get_columns(const cell_block *cells)
{
    return _mm512_add_epi64(broadcast(cells->first.x),
                            apply_sign(cells->step_index, cells->step.x));
}

/// How many of the cells, in turn, the diagonal can step on from.
KERNEL GW_INLINE int32_t count_passable_steps(const cell_block *cells)
{
    int32_t strip = get_first_strip(cells);
    const uint64_t *rows = &cells->plane->strips[strip][cells->top];
    __m512i left =
        _mm512_add_epi64(get_columns(cells), broadcast((cells->step.x >> 1) - strip * GW_TILE));
    __m512i squares =
        _mm512_and_si512(_mm512_loadu_si512(rows), _mm512_loadu_si512(rows + cells->step.y));
    __m512i walls = _mm512_andnot_si512(squares, _mm512_sllv_epi64(broadcast(3), left));
    walls = _mm512_permutexvar_epi64(cells->step_index, walls);
    return __builtin_ctz(_mm512_test_epi64_mask(walls, walls) | 1U << LANES);
}

/// Scans from the first `count` cells. Writes the columns where they end, and returns which of
/// those are passable.
KERNEL GW_INLINE __mmask8 scan_rows(const cell_block *cells, int32_t count, __m512i *ends)
{
    int32_t sign = cells->step.x;
    int32_t strip = get_first_strip(cells);
    __m512i backward = broadcast(sign >> 1);
    __m512i columns = get_columns(cells);
    __m512i past = _mm512_add_epi64(columns, broadcast((sign > 0) - strip * GW_TILE));
    __m512i ahead = _mm512_xor_si512(_mm512_sllv_epi64(broadcast(-1), past), backward);
    __m512i limits = _mm512_add_epi64(columns, broadcast((int64_t)sign * GW_MAX_SCAN_CELLS));
    __mmask8 valid = _mm512_cmplt_epi64_mask(cells->step_index, broadcast(count));
    __mmask8 blocked = 0;
    *ends = limits;
    for (__mmask8 active = valid; active; strip += sign) {
        const uint64_t *rows = &cells->plane->strips[strip][cells->top];
        __m512i above = _mm512_loadu_si512(rows - 1);
        __m512i current = _mm512_loadu_si512(rows);
        __m512i below = _mm512_loadu_si512(rows + 1);
        __m512i wall_ends =
            _mm512_or_si512(_mm512_andnot_si512(_mm512_rolv_epi64(above, broadcast(sign)), above),
                            _mm512_andnot_si512(_mm512_rolv_epi64(below, broadcast(sign)), below));
        __m512i stops = _mm512_andnot_si512(_mm512_andnot_si512(wall_ends, current), ahead);
        __mmask8 stopped = _mm512_mask_test_epi64_mask(active, stops, stops);
        // Going forward the first stop is the lowest bit, so isolate it to make it the highest too.
        stops = _mm512_and_si512(stops,
                                 _mm512_or_si512(_mm512_sub_epi64(broadcast(0), stops), backward));
        __m512i skipped = _mm512_lzcnt_epi64(stops);
        __m512i reached = _mm512_sub_epi64(broadcast(strip * GW_TILE + 63), skipped);
        __mmask8 within_limit = _mm512_mask_cmple_epi64_mask(
            stopped, apply_sign(_mm512_sub_epi64(reached, limits), sign), broadcast(0));
        *ends = _mm512_mask_mov_epi64(*ends, within_limit, reached);
        blocked |= _mm512_mask_cmpge_epi64_mask(within_limit, _mm512_sllv_epi64(current, skipped),
                                                broadcast(0));
        active &= (__mmask8)~stopped;
        if ((strip - get_first_strip(cells)) * sign > GW_MAX_SCAN_CELLS / GW_TILE)
            break;
        ahead = _mm512_xor_si512(broadcast(-(INT64_C(1) << GW_TILE)), backward);
    }
    return valid & (__mmask8)~blocked;
}

/// The successors of the cells in turn, or zero where there is none.
KERNEL GW_INLINE __m512i jump_from_cells(const cell_block *cells, int32_t count, bool is_horizontal)
{
    __m512i ends;
    __mmask8 is_jump_point = scan_rows(cells, count, &ends);
    __m512i rows =
        _mm512_add_epi64(broadcast(cells->top), _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7));
    gw_cell step = is_horizontal ? (gw_cell){cells->step.x, 0} : (gw_cell){0, cells->step.x};
    __m512i positions =
        _mm512_or_si512(is_horizontal ? ends : rows,
                        _mm512_slli_epi64(is_horizontal ? rows : ends, GW_SUCCESSOR_BITS));
    __m512i direction = broadcast(gw_make_successor((gw_cell){0, 0}, gw_step_to_direction(step)));
    return _mm512_permutexvar_epi64(cells->step_index,
                                    _mm512_maskz_or_epi64(is_jump_point, positions, direction));
}

KERNEL gw_successor *gw_scan_diagonal_avx512(const gw_bitgrid *grid, gw_diagonal_scan *scan,
                                             gw_successor *list)
{
    gw_cell step = scan->step;
    int32_t step_count = 0;
    for (int32_t passable_count = LANES; passable_count == LANES && step_count < scan->steps;) {
        gw_cell first = {scan->cell.x + step.x * (step_count + 1),
                         scan->cell.y + step.y * (step_count + 1)};
        cell_block by_rows = make_cell_block(&grid->planes[GW_BY_ROWS], first, step);
        cell_block by_columns = make_cell_block(&grid->planes[GW_BY_COLUMNS],
                                                gw_transpose_cell(first), gw_transpose_cell(step));
        passable_count = count_passable_steps(&by_rows);
        int32_t count = gw_min(gw_min(passable_count + 1, LANES), scan->steps - step_count);
        __m512i found =
            _mm512_or_si512(jump_from_cells(&by_rows, count, true),
                            _mm512_slli_epi64(jump_from_cells(&by_columns, count, false), 32));
        __mmask16 nonzero = _mm512_test_epi32_mask(found, found);
        _mm512_storeu_si512(list, _mm512_maskz_compress_epi32(nonzero, found));
        list += __builtin_popcount(nonzero);
        step_count += count;
    }
    scan->steps = step_count;
    return list;
}

#endif
