#include "grid/bitgrid.h"

#include "base/assert.h"

// Strips run from -1 to `strip_count`, and rows from -GW_MARGIN, so that the margin can be read.

static size_t get_strip_bytes(const gw_plane *plane)
{
    return (size_t)(plane->row_count + 2 * GW_MARGIN) * sizeof(uint64_t);
}

static size_t get_table_bytes(const gw_plane *plane)
{
    return (size_t)(plane->strip_count + 2) * sizeof *plane->strips;
}

static bool create_plane(gw_plane *plane, const gw_allocator *allocator, int32_t strip_count,
                         int32_t tile_row_count)
{
    *plane = (gw_plane){.strip_count = strip_count, .row_count = tile_row_count * GW_TILE};
    uint64_t **table = gw_allocate_zeroed(allocator, get_table_bytes(plane));
    if (!table)
        return false;
    plane->strips = table + 1;
    for (int32_t strip = -1; strip <= plane->strip_count; strip++) {
        uint64_t *words = gw_allocate_zeroed(allocator, get_strip_bytes(plane));
        if (!words)
            return false;
        plane->strips[strip] = words + GW_MARGIN;
    }
    return true;
}

bool gw_bitgrid_create(gw_bitgrid *grid, const gw_allocator *allocator, int32_t tiles_x,
                       int32_t tiles_y)
{
    *grid = (gw_bitgrid){.tiles_x = tiles_x, .tiles_y = tiles_y};
    return create_plane(&grid->planes[GW_BY_ROWS], allocator, tiles_x, tiles_y) &&
           create_plane(&grid->planes[GW_BY_COLUMNS], allocator, tiles_y, tiles_x);
}

bool gw_bitgrid_fork(gw_bitgrid *grid, const gw_allocator *allocator, const gw_bitgrid *parent)
{
    GW_ASSERT(parent->planes[GW_BY_ROWS].strips);
    *grid = (gw_bitgrid){.tiles_x = parent->tiles_x, .tiles_y = parent->tiles_y, .parent = parent};
    for (int plane_index = 0; plane_index < 2; plane_index++) {
        const gw_plane *source = &parent->planes[plane_index];
        uint64_t **table = gw_duplicate(allocator, source->strips - 1, get_table_bytes(source));
        if (!table)
            return false;
        grid->planes[plane_index] = (gw_plane){table + 1, source->strip_count, source->row_count};
    }
    return true;
}

static bool is_shared(const gw_bitgrid *grid, int plane_index, int32_t strip)
{
    return grid->parent && grid->planes[plane_index].strips[strip] ==
                               grid->parent->planes[plane_index].strips[strip];
}

void gw_bitgrid_destroy(gw_bitgrid *grid, const gw_allocator *allocator)
{
    for (int plane_index = 0; plane_index < 2 && grid->planes[plane_index].strips; plane_index++) {
        const gw_plane *plane = &grid->planes[plane_index];
        for (int32_t strip = -1; strip <= plane->strip_count; strip++)
            if (plane->strips[strip] && !is_shared(grid, plane_index, strip))
                gw_free(allocator, plane->strips[strip] - GW_MARGIN);
        gw_free(allocator, plane->strips - 1);
    }
    *grid = (gw_bitgrid){};
}

static bool copy_strip_on_write(gw_bitgrid *grid, const gw_allocator *allocator, int plane_index,
                                int32_t strip)
{
    if (!is_shared(grid, plane_index, strip))
        return true;
    gw_plane *plane = &grid->planes[plane_index];
    uint64_t *words =
        gw_duplicate(allocator, plane->strips[strip] - GW_MARGIN, get_strip_bytes(plane));
    if (words)
        plane->strips[strip] = words + GW_MARGIN;
    return words != nullptr;
}

/// Copies whichever of the four strips that hold `cell` are still the parent's.
static bool copy_strips_on_write(gw_bitgrid *grid, const gw_allocator *allocator, gw_cell cell)
{
    int32_t tile_x = cell.x >> GW_TILE_BITS;
    int32_t tile_y = cell.y >> GW_TILE_BITS;
    return copy_strip_on_write(grid, allocator, GW_BY_ROWS, tile_x) &&
           copy_strip_on_write(grid, allocator, GW_BY_ROWS, tile_x - 1) &&
           copy_strip_on_write(grid, allocator, GW_BY_COLUMNS, tile_y) &&
           copy_strip_on_write(grid, allocator, GW_BY_COLUMNS, tile_y - 1);
}

void gw_bitgrid_read_tile(const gw_bitgrid *grid, gw_cell origin, uint32_t rows[GW_TILE])
{
    const uint64_t *words = &grid->planes[GW_BY_ROWS].strips[origin.x >> GW_TILE_BITS][origin.y];
    for (int y = 0; y < GW_TILE; y++)
        rows[y] = (uint32_t)words[y];
}

static void write_rows(gw_plane *plane, int32_t x, int32_t y, const uint32_t rows[GW_TILE])
{
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "half of each word is stored");
    uint64_t *as_low_half = &plane->strips[x >> GW_TILE_BITS][y];
    uint64_t *as_high_half = &plane->strips[(x >> GW_TILE_BITS) - 1][y];
#pragma GCC unroll 8
    for (int i = 0; i < GW_TILE; i++) {
        uint32_t row = rows[i];
        memcpy(&as_low_half[i], &row, sizeof row);
        memcpy((char *)&as_high_half[i] + sizeof row, &row, sizeof row);
    }
}

/// Swaps the off-diagonal quarters of ever smaller squares.
static void transpose_tile(uint32_t rows[GW_TILE])
{
    // Each word holds a row of the upper half and one of the lower, which are treated alike.
    constexpr int HALF = GW_TILE / 2;
    uint64_t pairs[HALF];
    for (int y = 0; y < HALF; y++) {
        uint32_t swapped = (rows[y] >> HALF ^ rows[y + HALF]) & UINT16_MAX;
        pairs[y] = (rows[y] ^ swapped << HALF) | (uint64_t)(rows[y + HALF] ^ swapped) << 32;
    }
    uint64_t mask = 0x00FF00FF00FF00FFU;
#pragma GCC unroll 4
    for (int side = HALF / 2; side; side /= 2, mask ^= mask << side) {
#pragma GCC unroll 8
        for (int i = 0; i < HALF / 2; i++) {
            int y = i / side * 2 * side + i % side;
            uint64_t swapped = (pairs[y] >> side ^ pairs[y + side]) & mask;
            pairs[y] ^= swapped << side;
            pairs[y + side] ^= swapped;
        }
    }
    for (int y = 0; y < HALF; y++) {
        rows[y] = (uint32_t)pairs[y];
        rows[y + HALF] = (uint32_t)(pairs[y] >> 32);
    }
}

bool gw_bitgrid_write_tile(gw_bitgrid *grid, const gw_allocator *allocator, gw_cell origin,
                           const uint32_t rows[GW_TILE])
{
    GW_ASSERT(origin.x % GW_TILE == 0 && origin.y % GW_TILE == 0);
    if (!copy_strips_on_write(grid, allocator, origin))
        return false;
    uint32_t columns[GW_TILE];
    memcpy(columns, rows, sizeof columns);
    transpose_tile(columns);
    write_rows(&grid->planes[GW_BY_ROWS], origin.x, origin.y, rows);
    write_rows(&grid->planes[GW_BY_COLUMNS], origin.y, origin.x, columns);
    return true;
}

static void clear_bit(gw_plane *plane, int32_t x, int32_t y)
{
    uint64_t bit = UINT64_C(1) << (x & (GW_TILE - 1));
    plane->strips[x >> GW_TILE_BITS][y] &= ~bit;
    plane->strips[(x >> GW_TILE_BITS) - 1][y] &= ~(bit << 32);
}

bool gw_bitgrid_block(gw_bitgrid *grid, const gw_allocator *allocator, gw_cell cell)
{
    if (!copy_strips_on_write(grid, allocator, cell))
        return false;
    clear_bit(&grid->planes[GW_BY_ROWS], cell.x, cell.y);
    clear_bit(&grid->planes[GW_BY_COLUMNS], cell.y, cell.x);
    return true;
}
