/// Finds a separator as a minimum-cost seam, by dynamic programming.
///
/// A 4-connected line of cells across a piece blocks every step, by any diagonal rule. Cells that
/// are not in the piece cost nothing, so the line follows walls and crosses at doorways.
#include "index/separator/build.h"

static GW_DEFINE_SCRATCH(column_scratch);
static GW_DEFINE_SCRATCH(cost_scratch);
static GW_DEFINE_SCRATCH(vertical_span_scratch);
static GW_DEFINE_SCRATCH(horizontal_span_scratch);

/// The columns that a seam occupies in one row.
typedef struct seam_span {
    int32_t first, last;
} seam_span;

/// A seam from the first row of a piece to the last. A transposed one swaps x and y.
typedef struct seam {
    bool is_transposed;
    gw_box bounds;    ///< Of the piece.
    seam_span band;   ///< The columns that it may use, relative to `bounds`.
    seam_span *spans; ///< By row, relative to `bounds` and `band`.
    uint32_t cost;
} seam;

/// Returns `cell` in the axes of `self`, relative to its bounds.
static gw_cell to_seam_cell(const seam *self, gw_packed_cell packed)
{
    gw_cell cell = gw_unpack_cell(packed);
    cell = self->is_transposed ? gw_transpose_cell(cell) : cell;
    return (gw_cell){cell.x - self->bounds.low.x, cell.y - self->bounds.low.y};
}

/// Sets the band to the inner columns with at most 3/4 of the cells on either side, or the nearest
/// inner one. Replaces each count in `columns` by the cost of a seam cell there, which grows with
/// the imbalance.
static void weigh_columns(seam *self, uint32_t cell_count, uint32_t *columns, int32_t width)
{
    constexpr uint64_t BALANCED_COST = 256;
    constexpr uint64_t MAX_COST = 64 * BALANCED_COST;
    seam_span band = {0, 0};
    uint64_t left_count = 0;
    for (int32_t x = 0; x < width; x++) {
        uint64_t right_count = cell_count - left_count - columns[x];
        band.first += 4 * right_count > 3 * (uint64_t)cell_count;
        band.last = 4 * left_count <= 3 * (uint64_t)cell_count ? x : band.last;
        uint64_t sum = left_count + right_count + 2;
        uint64_t cost = BALANCED_COST * sum * sum / (4 * (left_count + 1) * (right_count + 1));
        left_count += columns[x];
        columns[x] = (uint32_t)(cost < MAX_COST ? cost : MAX_COST);
    }
    self->band = (seam_span){gw_clamp(band.first, 1, width - 2), gw_clamp(band.last, 1, width - 2)};
}

/// Given the least costs of seams that end in the row above, and the costs of the cells in `row`,
/// sets the least costs of seams that end in this one.
static void extend_seams(const uint32_t *above, const uint32_t *row, uint32_t *totals,
                         int32_t width)
{
    uint32_t total = UINT32_MAX;
    for (int32_t x = 0; x < width; x++)
        totals[x] = total = (above[x] < total ? above[x] : total) + row[x];
    for (int32_t x = width - 1; x--;) {
        total += row[x];
        totals[x] = total = totals[x] < total ? totals[x] : total;
    }
}

/// Follows a row from column `last` to the nearest column where its seam came from above.
static int32_t trace_row(const uint32_t *above, const uint32_t *row, const uint32_t *totals,
                         int32_t width, int32_t last)
{
    for (int32_t step = -1;; step = 1) {
        uint32_t sum = 0;
        for (int32_t x = last; x >= 0 && x < width && sum <= totals[last]; x += step) {
            sum += row[x];
            if (above[x] + sum == totals[last])
                return x;
        }
        GW_ASSERT(step < 0);
    }
}

/// `costs` has a row for each of the piece's. `totals` has one more, and its first is zero.
static void trace_seam(seam *self, const uint32_t *costs, const uint32_t *totals, int32_t width,
                       int32_t height)
{
    const uint32_t *last_row = &totals[height * width];
    int32_t x = 0;
    for (int32_t other = 1; other < width; other++)
        x = last_row[other] < last_row[x] ? other : x;
    self->cost = last_row[x];
    for (int32_t y = height; y--;) {
        int32_t first =
            trace_row(&totals[y * width], &costs[y * width], &totals[(y + 1) * width], width, x);
        self->spans[y] = (seam_span){gw_min(first, x), gw_max(first, x)};
        x = first;
    }
}

/// Leaves `self->cost` at its maximum if the piece is too narrow for a seam.
static gw_status find_seam(seam *self, gw_search *search, gw_piece piece, int64_t *scanned_count)
{
    int32_t piece_width = self->bounds.high.x - self->bounds.low.x + 1;
    int32_t height = self->bounds.high.y - self->bounds.low.y + 1;
    self->cost = UINT32_MAX;
    if (piece_width < 3)
        return GW_OK;
    size_t column_bytes = (size_t)piece_width * sizeof(uint32_t);
    uint32_t *columns = gw_scratch_reserve(search, &column_scratch, column_bytes);
    self->spans = gw_scratch_reserve(
        search, self->is_transposed ? &horizontal_span_scratch : &vertical_span_scratch,
        (size_t)height * sizeof *self->spans);
    if (!columns || !self->spans)
        return GW_OUT_OF_MEMORY;
    memset(columns, 0, column_bytes);
    for (uint32_t i = 0; i < piece.count; i++)
        columns[to_seam_cell(self, piece.cells[i]).x]++;
    weigh_columns(self, piece.count, columns, piece_width);

    int32_t width = self->band.last - self->band.first + 1;
    size_t area = (size_t)width * (size_t)height;
    uint32_t *costs =
        gw_scratch_reserve(search, &cost_scratch, (2 * area + (size_t)width) * sizeof *costs);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    uint32_t *totals = costs + area;
    memset(costs, 0, (area + (size_t)width) * sizeof *costs);
    for (uint32_t i = 0; i < piece.count; i++) {
        gw_cell cell = to_seam_cell(self, piece.cells[i]);
        if (cell.x >= self->band.first && cell.x <= self->band.last)
            costs[cell.y * width + cell.x - self->band.first] = columns[cell.x];
    }
    for (int32_t y = 0; y < height; y++)
        extend_seams(&totals[y * width], &costs[y * width], &totals[(y + 1) * width], width);
    trace_seam(self, costs, totals, width, height);
    *scanned_count += (int64_t)area + piece.count;
    return GW_OK;
}

gw_status gw_find_separator(gw_search *search, gw_piece piece, bool *is_separator,
                            int64_t *scanned_count)
{
    gw_box bounds = {gw_unpack_cell(piece.cells[0]), gw_unpack_cell(piece.cells[0])};
    for (uint32_t i = 1; i < piece.count; i++)
        bounds = gw_box_extend(bounds, gw_unpack_cell(piece.cells[i]));
    seam vertical = {.bounds = bounds};
    seam horizontal = {.is_transposed = true, .bounds = gw_transpose_box(bounds)};
    gw_status status = find_seam(&vertical, search, piece, scanned_count);
    if (status == GW_OK)
        status = find_seam(&horizontal, search, piece, scanned_count);
    if (status != GW_OK)
        return status;
    const seam *best = horizontal.cost < vertical.cost ? &horizontal : &vertical;
    GW_ASSERT(best->spans); // More than four cells span three rows or three columns.
    for (uint32_t i = 0; i < piece.count; i++) {
        gw_cell cell = to_seam_cell(best, piece.cells[i]);
        int32_t x = cell.x - best->band.first;
        is_separator[i] = (x >= best->spans[cell.y].first) & (x <= best->spans[cell.y].last);
    }
    return GW_OK;
}
