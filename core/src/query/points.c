/// Picking cell centres around a point. The candidates are bits, so a flood or a count deals with
/// 32 cells at a time.
#include "base/heap.h"
#include "terrain/mover_view.h"

#include <gridwalk/query.h>

static GW_DEFINE_SCRATCH(disc_scratch);
static GW_DEFINE_SCRATCH(heap_scratch);
static GW_DEFINE_SCRATCH(point_scratch);

/// The passable cells within a radius, as bits over their bounding box and a border of one empty
/// word.
typedef struct disc {
    const gw_mover_view *view;
    double x, y;   ///< The centre, where whole numbers are the centres of the mover's cells.
    gw_cell start; ///< The cell that holds it.
    gw_cell corner;
    int32_t stride, word_count;
    uint32_t *candidates, *selected;
    uint32_t *word_values; ///< By word: the stack of the flood fill, and then prefix counts.
    uint8_t *is_on_stack;
} disc;

static gw_cell get_cell(const disc *area, int32_t word, int bit)
{
    return (gw_cell){area->corner.x + word % area->stride * GW_TILE + bit,
                     area->corner.y + word / area->stride};
}

/// The cells of a word, which starts at `first`, whose centres are within `radius`.
static uint32_t get_radius_mask(const disc *area, gw_cell first, double radius)
{
    double squared = radius * radius - (first.y - area->y) * (first.y - area->y);
    if (squared < 0)
        return 0;
    double low = ceil(area->x - sqrt(squared)) - first.x;
    double high = floor(area->x + sqrt(squared)) - first.x;
    if (low > high || high < 0 || low >= GW_TILE)
        return 0;
    return UINT32_MAX << (low > 0 ? (int)low : 0) &
           UINT32_MAX >> (high < GW_TILE ? GW_TILE - 1 - (int)high : 0);
}

static gw_status rasterize_disc(gw_search *search, disc *area, double radius)
{
    const gw_grid_transform *transform = &area->view->transform;
    int32_t extent = (int32_t)radius + 1;
    gw_cell low = {gw_max(area->start.x - extent, 0), gw_max(area->start.y - extent, 0)};
    int32_t words =
        gw_count_tiles(gw_clamp(area->start.x + extent + 1, 0, transform->width) - low.x);
    int32_t rows = gw_clamp(area->start.y + extent + 1, 0, transform->height) - low.y;
    area->corner = (gw_cell){low.x - GW_TILE, low.y - 1};
    area->stride = words + 2;
    area->word_count = area->stride * (rows + 2);
    if (!gw_consume_budget(search, (int64_t)area->word_count * GW_WORK_DISC_WORD))
        return GW_OVER_BUDGET;
    size_t count = (size_t)area->word_count;
    size_t bytes = count * (3 * sizeof(uint32_t) + 1);
    if (!(area->candidates = gw_scratch_reserve(search, &disc_scratch, bytes)))
        return GW_OUT_OF_MEMORY;
    memset(area->candidates, 0, bytes);
    area->selected = area->candidates + count;
    area->word_values = area->selected + count;
    area->is_on_stack = (uint8_t *)(area->word_values + count);

    const gw_plane *plane = &area->view->passable->planes[GW_BY_ROWS];
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t word = 0; word < words; word++) {
            gw_cell first = {low.x + word * GW_TILE, low.y + row};
            uint32_t cells = (uint32_t)gw_plane_get_window(plane, first.x, first.y);
            area->candidates[(row + 1) * area->stride + word + 1] =
                cells ? cells & get_radius_mask(area, first, radius) : 0;
        }
    }
    return GW_OK;
}

/// Selects the candidates among `cells`, and pushes their word if any is new.
static void visit_word(const disc *area, int32_t word, uint32_t cells, size_t *depth)
{
    cells &= area->candidates[word] & ~area->selected[word];
    if (!cells)
        return;
    area->selected[word] |= gw_fill_runs(cells, area->candidates[word]);
    if (!area->is_on_stack[word])
        area->word_values[(*depth)++] = (uint32_t)word;
    area->is_on_stack[word] = true;
}

/// Selects the cells that are reachable from the start. Its own centre is the nearest of all, so
/// if that is out of the radius there are none.
static void flood_fill(const disc *area)
{
    bool is_8_connected = area->view->mover.diagonals == GW_DIAGONALS_ALWAYS;
    int32_t column = area->start.x - area->corner.x;
    size_t depth = 0;
    visit_word(area, (area->start.y - area->corner.y) * area->stride + column / GW_TILE,
               1U << column % GW_TILE, &depth);
    while (depth) {
        int32_t word = (int32_t)area->word_values[--depth];
        area->is_on_stack[word] = false;
        uint32_t cells = area->selected[word];
        for (int32_t dy = -1; dy <= 1; dy++) {
            int32_t neighbor = word + dy * area->stride;
            visit_word(area, neighbor, is_8_connected ? cells | cells << 1 | cells >> 1 : cells,
                       &depth);
            if (is_8_connected || !dy) {
                visit_word(area, neighbor - 1, cells << (GW_TILE - 1), &depth);
                visit_word(area, neighbor + 1, cells >> (GW_TILE - 1), &depth);
            }
        }
    }
}

static uint32_t count_cells(const disc *area, const uint32_t *words)
{
    uint32_t count = 0;
    for (int32_t word = 0; word < area->word_count; word++)
        count += (uint32_t)__builtin_popcount(words[word]);
    return count;
}

/// A radius in cells that contains `count` centres if no cell is blocked.
static double estimate_radius(uint32_t count)
{
    return sqrt(count / 3.0) + 1;
}

/// Selects the cells to pick from. For the nearest few, a smaller disc suffices if it has enough
/// cells and none that is reachable only from outside it.
static gw_status select_cells(gw_search *search, disc *area, const gw_points_options *options,
                              double radius)
{
    double trial_radius = options->random ? radius : estimate_radius(options->count);
    for (;;) {
        bool is_full_radius = trial_radius * 2 > radius;
        gw_status status = rasterize_disc(search, area, is_full_radius ? radius : trial_radius);
        if (status != GW_OK)
            return status;
        if (options->anywhere)
            memcpy(area->selected, area->candidates,
                   (size_t)area->word_count * sizeof *area->candidates);
        else
            flood_fill(area);
        uint32_t candidate_count = is_full_radius ? 0 : count_cells(area, area->candidates);
        if (is_full_radius || (candidate_count >= options->count &&
                               candidate_count == count_cells(area, area->selected)))
            return GW_OK;
        trial_radius *= 4;
    }
}

/// Writes to `candidates` the selected cells within `radius`, and counts them.
static uint32_t clip_to_radius(const disc *area, double radius)
{
    for (int32_t word = 0; word < area->word_count; word++) {
        uint32_t cells = area->selected[word];
        area->candidates[word] =
            cells ? cells & get_radius_mask(area, get_cell(area, word, 0), radius) : 0;
    }
    return count_cells(area, area->candidates);
}

/// Sorts by distance, then row, then column, and holds the cell in its lowest bits.
static uint64_t get_sort_key(const disc *area, gw_cell cell)
{
    constexpr int SQUARE_FRACTIONS = 1024;
    double squared =
        (cell.x - area->x) * (cell.x - area->x) + (cell.y - area->y) * (cell.y - area->y);
    uint64_t distance = (uint64_t)(squared * SQUARE_FRACTIONS);
    return (distance * GW_MAX_SIDE + (uint64_t)cell.y) * GW_MAX_SIDE + (uint64_t)cell.x;
}

static gw_status pick_nearest(gw_search *search, const disc *area, gw_point *points, uint32_t count)
{
    double radius = estimate_radius(count);
    uint32_t candidate_count;
    while ((candidate_count = clip_to_radius(area, radius)) < count)
        radius *= 1.5;
    if (!gw_consume_budget(search, (int64_t)candidate_count * GW_WORK_PICK_POINT))
        return GW_OVER_BUDGET;
    gw_heap heap = {
        .keys = gw_scratch_reserve(search, &heap_scratch, candidate_count * sizeof *heap.keys)};
    if (!heap.keys)
        return GW_OUT_OF_MEMORY;
    for (int32_t word = 0; word < area->word_count; word++)
        for (uint32_t cells = area->candidates[word]; cells; cells &= cells - 1)
            gw_heap_push(&heap, get_sort_key(area, get_cell(area, word, __builtin_ctz(cells))));
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = gw_heap_pop(&heap);
        gw_cell cell = {(int32_t)(key % GW_MAX_SIDE), (int32_t)(key / GW_MAX_SIDE % GW_MAX_SIDE)};
        points[i] = gw_cell_to_point(&area->view->transform, cell);
    }
    return GW_OK;
}

/// Takes the selected cell with the index `rank`. Returns false if it was already taken.
static bool take_cell(const disc *area, uint32_t rank, gw_point *point)
{
    int32_t word = 0;
    for (int32_t span = area->word_count; span > 1; span -= span / 2)
        word += area->word_values[word + span / 2] <= rank ? span / 2 : 0;
    uint32_t cells = area->selected[word];
    for (rank -= area->word_values[word]; rank; rank--)
        cells &= cells - 1;
    cells &= -cells;
    if (!(area->candidates[word] & cells))
        return false;
    area->candidates[word] &= ~cells;
    *point = gw_cell_to_point(&area->view->transform, get_cell(area, word, __builtin_ctz(cells)));
    return true;
}

/// Floyd's sampling, which draws once for each point, shuffled as it goes.
static void pick_at_random(const disc *area, uint64_t seed, gw_point *points, uint32_t count)
{
    uint32_t total = 0;
    for (int32_t word = 0; word < area->word_count; word++) {
        area->word_values[word] = total;
        total += (uint32_t)__builtin_popcount(area->selected[word]);
    }
    seed = gw_hash_mix(0, seed);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t random = gw_hash_mix(seed, i);
        uint32_t highest = total - count + i;
        if (!take_cell(area, (uint32_t)((random >> 32) * (highest + 1) >> 32), &points[i]))
            take_cell(area, highest, &points[i]);
        gw_point *other = &points[(random & UINT32_MAX) * (i + 1) >> 32];
        gw_point swapped = *other;
        *other = points[i];
        points[i] = swapped;
    }
}

static gw_status pick_points(gw_search *search, const disc *area, const gw_points_options *options,
                             gw_points *picked)
{
    uint32_t count = count_cells(area, area->selected);
    count = count < options->count ? count : options->count;
    if (count > search->max_points)
        return GW_TOO_MANY_POINTS;
    if (!gw_consume_budget(search, (int64_t)count * GW_WORK_PICK_POINT))
        return GW_OVER_BUDGET;
    gw_point *points = gw_scratch_reserve(search, &point_scratch, count * sizeof *points);
    if (!points)
        return GW_OUT_OF_MEMORY;
    gw_status status = GW_OK;
    if (options->random)
        pick_at_random(area, options->seed, points, count);
    else
        status = pick_nearest(search, area, points, count);
    if (status == GW_OK)
        *picked = (gw_points){points, count};
    return status;
}

gw_status gw_points_pick(gw_search *search, gw_scene *scene, gw_point centre,
                         const gw_points_options *options, gw_points *points)
{
    *points = (gw_points){};
    gw_mover_view view;
    gw_status status =
        gw_point_is_finite(centre) ? gw_check_non_negative(options->radius) : GW_NOT_FINITE;
    if (status == GW_OK)
        status = gw_view_init(&view, search, scene, options->mover);
    if (status != GW_OK)
        return status;
    const gw_grid_transform *transform = &view.transform;
    gw_fixed position;
    if (!gw_locate_point(transform, centre, &position))
        return GW_OFF_MAP;
    if (!options->anywhere && !gw_view_is_passable(&view, gw_fixed_to_cell(position)))
        return GW_START_BLOCKED;

    disc area = {.view = &view,
                 .x = gw_to_grid_x(transform, centre.x) - transform->footprint_offset - 0.5,
                 .y = gw_to_grid_y(transform, centre.y) - transform->footprint_offset - 0.5,
                 .start = gw_fixed_to_cell(position)};
    // A centre on the circle must not be lost to the rounding of floats.
    double radius = options->radius / transform->cell_size + 0.002;
    status = select_cells(search, &area, options, fmin(radius, 2.0 * GW_MAX_SIDE));
    return status == GW_OK ? pick_points(search, &area, options, points) : status;
}
