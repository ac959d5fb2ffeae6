#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CROSSED = 2 * GW_MAX_SIDE };

static float get_footprint_cost(const reference *self, int32_t left, int32_t top)
{
    float max_cost = 0;
    for (int32_t y = top; y < top + (int32_t)self->mover.size; y++) {
        for (int32_t x = left; x < left + (int32_t)self->mover.size; x++) {
            uint8_t byte = world_get_terrain(self->world, x, y);
            if (byte == GW_WALL || (byte == GW_LOW && !self->mover.flies))
                return 0;
            max_cost =
                fmaxf(max_cost, byte < GW_FIRST_COSTLY ? 1 : self->world->settings.costs[byte]);
        }
    }
    return max_cost;
}

void reference_init(reference *self, const test_world *source, gw_mover mover)
{
    self->world = source;
    self->mover = mover;
    self->mover.size = mover.size ? mover.size : 1;
    for (int32_t offset = 0; offset < source->width * source->height; offset++)
        self->costs[offset] =
            get_footprint_cost(self, offset % source->width, offset / source->width);
}

float reference_get_cost(const reference *self, gw_cell cell)
{
    const test_world *map = self->world;
    bool inside = cell.x >= 0 && cell.y >= 0 && cell.x < map->width && cell.y < map->height;
    return inside ? self->costs[cell.y * map->width + cell.x] : 0;
}

static bool is_passable(const reference *self, int32_t x, int32_t y)
{
    return reference_get_cost(self, (gw_cell){x, y}) > 0;
}

void reference_block(reference *self, gw_cell cell)
{
    for (int32_t y = cell.y - (int32_t)self->mover.size + 1; y <= cell.y; y++)
        for (int32_t x = cell.x - (int32_t)self->mover.size + 1; x <= cell.x; x++)
            if (is_passable(self, x, y))
                self->costs[y * self->world->width + x] = 0;
}

void reference_locate(const reference *self, gw_point point, double *x, double *y)
{
    const gw_map_settings *settings = &self->world->settings;
    *x = (point.x - settings->origin_x) / settings->cell_size;
    *y = (point.y - settings->origin_y) / settings->cell_size;
}

bool reference_is_on_map(const reference *self, gw_point point)
{
    double x;
    double y;
    reference_locate(self, point, &x, &y);
    return x >= 0 && y >= 0 && x < self->world->width && y < self->world->height;
}

/// A position in 1/256 of a cell.
typedef struct fixed_point {
    int64_t x, y;
} fixed_point;

static int64_t round_in_cell(const reference *self, double cells)
{
    double eroded = cells - (self->mover.size - 1) / 2.0;
    double fraction = floor((eroded - floor(eroded)) * 256 + 0.5);
    return (int64_t)(floor(eroded) * 256 + fmin(fmax(fraction, 1), 255));
}

static fixed_point to_fixed_point(const reference *self, gw_point point)
{
    double x;
    double y;
    reference_locate(self, point, &x, &y);
    return (fixed_point){round_in_cell(self, x), round_in_cell(self, y)};
}

static gw_cell to_cell(fixed_point offset)
{
    return (gw_cell){(int32_t)floor((double)offset.x / 256),
                     (int32_t)floor((double)offset.y / 256)};
}

gw_cell reference_get_cell(const reference *self, gw_point point)
{
    return to_cell(to_fixed_point(self, point));
}

gw_point reference_get_centre(const reference *self, gw_cell cell)
{
    const gw_map_settings *settings = &self->world->settings;
    double half = self->mover.size / 2.0;
    return (gw_point){(float)((cell.x + half) * settings->cell_size + settings->origin_x),
                      (float)((cell.y + half) * settings->cell_size + settings->origin_y)};
}

static bool passes_corner(const reference *self, gw_cell from, gw_cell to)
{
    static const int sides_needed[] = {[GW_DIAGONALS_STRICT] = 2,
                                       [GW_DIAGONALS_NONE] = 2,
                                       [GW_DIAGONALS_ONE_SIDE] = 1,
                                       [GW_DIAGONALS_ALWAYS] = 0};
    return from.x == to.x || from.y == to.y ||
           is_passable(self, from.x, to.y) + is_passable(self, to.x, from.y) >=
               sides_needed[self->mover.diagonals];
}

bool reference_can_step(const reference *self, gw_cell from, gw_cell to)
{
    bool diagonal = from.x != to.x && from.y != to.y;
    return is_passable(self, to.x, to.y) && passes_corner(self, from, to) &&
           !(diagonal && self->mover.diagonals == GW_DIAGONALS_NONE);
}

/// Lists the cells in order. The side of the line that the next corner lies on decides each step.
static size_t list_crossed(fixed_point from, fixed_point to, gw_cell cells[MAX_CROSSED])
{
    int32_t sign_x = to.x > from.x ? 1 : -1;
    int32_t sign_y = to.y > from.y ? 1 : -1;
    gw_cell last = to_cell(to);
    size_t count = 0;
    for (gw_cell cell = to_cell(from);;) {
        cells[count++] = cell;
        if (cell.x == last.x && cell.y == last.y)
            return count;
        int64_t corner_x = (int64_t)(cell.x + (sign_x > 0)) * 256;
        int64_t corner_y = (int64_t)(cell.y + (sign_y > 0)) * 256;
        int64_t side = llabs((corner_x - from.x) * (to.y - from.y)) -
                       llabs((corner_y - from.y) * (to.x - from.x));
        cell = (gw_cell){cell.x + (side <= 0 ? sign_x : 0), cell.y + (side >= 0 ? sign_y : 0)};
    }
}

static bool is_clear_before_last(const reference *self, fixed_point from, fixed_point to)
{
    gw_cell cells[MAX_CROSSED];
    size_t count = list_crossed(from, to, cells);
    for (size_t i = 0; i + 1 < count; i++)
        if (!is_passable(self, cells[i].x, cells[i].y) ||
            !passes_corner(self, cells[i], cells[i + 1]))
            return false;
    return true;
}

bool reference_line_is_clear(const reference *self, gw_point from, gw_point to)
{
    return reference_get_cost(self, reference_get_cell(self, to)) > 0 &&
           is_clear_before_last(self, to_fixed_point(self, from), to_fixed_point(self, to));
}

bool reference_has_sight(const reference *self, double from_x, double from_y, gw_point to)
{
    fixed_point from = {round_in_cell(self, from_x), round_in_cell(self, from_y)};
    return is_clear_before_last(self, from, to_fixed_point(self, to));
}

float reference_get_max_cost(const reference *self, gw_point from, gw_point to)
{
    gw_cell cells[MAX_CROSSED];
    size_t count = list_crossed(to_fixed_point(self, from), to_fixed_point(self, to), cells);
    float max_cost = 1;
    for (size_t i = 1; i < count; i++)
        max_cost = fmaxf(max_cost, reference_get_cost(self, cells[i]));
    return max_cost;
}

gw_status reference_check_barrier(const reference *self, gw_segment segment, double max_range)
{
    if (!reference_is_on_map(self, segment.from) || !reference_is_on_map(self, segment.to))
        return GW_OFF_MAP;
    gw_cell from = reference_get_cell(self, segment.from);
    gw_cell to = reference_get_cell(self, segment.to);
    if (from.x == to.x && from.y == to.y)
        return GW_CLEAR;
    if (fabs((double)segment.from.x - segment.to.x) >= max_range ||
        fabs((double)segment.from.y - segment.to.y) >= max_range)
        return GW_OUT_OF_RANGE;
    return reference_line_is_clear(self, segment.from, segment.to) ? GW_CLEAR : GW_BLOCKED;
}

/// The open cells of Dijkstra's algorithm, in a binary heap that may hold stale entries.
typedef struct open_entry {
    double cost;
    int32_t offset;
} open_entry;

typedef struct open_list {
    open_entry entries[8 * WORLD_MAX_CELLS + 2 * WORLD_MAX_LINKS];
    size_t count;
} open_list;

static void sift_up(open_list *open, size_t index, open_entry entry)
{
    for (; index && entry.cost < open->entries[(index - 1) / 2].cost; index = (index - 1) / 2)
        open->entries[index] = open->entries[(index - 1) / 2];
    open->entries[index] = entry;
}

static void relax(const reference *self, open_list *open, double *costs, gw_cell cell, double cost)
{
    int32_t offset = cell.y * self->world->width + cell.x;
    if (cost >= costs[offset])
        return;
    costs[offset] = cost;
    sift_up(open, open->count++, (open_entry){cost, offset});
}

static open_entry pop_cheapest(open_list *open)
{
    open_entry cheapest = open->entries[0];
    size_t index = 0;
    open->count--;
    for (size_t child = 1; child < open->count; index = child, child = 2 * index + 1) {
        child += open->entries[child + 1].cost < open->entries[child].cost;
        open->entries[index] = open->entries[child];
    }
    sift_up(open, index, open->entries[open->count]);
    return cheapest;
}

void reference_run_dijkstra(const reference *self, gw_cell start, double costs[WORLD_MAX_CELLS])
{
    const test_world *source = self->world;
    for (int32_t offset = 0; offset < source->width * source->height; offset++)
        costs[offset] = INFINITY;
    static gw_cell link_ends[2 * WORLD_MAX_LINKS];
    for (uint32_t i = 0; i < 2 * source->link_count; i++)
        link_ends[i] =
            reference_get_cell(self, i % 2 ? source->links[i / 2].to : source->links[i / 2].from);
    static open_list open;
    open.count = 0;
    relax(self, &open, costs, start, 0);
    while (open.count) {
        open_entry entry = pop_cheapest(&open);
        int32_t offset = entry.offset;
        if (entry.cost > costs[offset])
            continue;
        gw_cell from = {offset % source->width, offset / source->width};
        for (int32_t step = 0; step < 9; step++) {
            gw_cell to = {from.x + step % 3 - 1, from.y + step / 3 - 1};
            double length = (step % 2 ? 1 : sqrt(2)) * source->settings.cell_size;
            if (reference_can_step(self, from, to))
                relax(self, &open, costs, to,
                      costs[offset] + length * reference_get_cost(self, to));
        }
        for (uint32_t i = 0; i < 2 * source->link_count; i++) {
            const gw_link *link = &source->links[i / 2];
            gw_cell to = link_ends[i ^ 1];
            if (link_ends[i].x == from.x && link_ends[i].y == from.y && !(i % 2 && link->one_way) &&
                is_passable(self, to.x, to.y))
                relax(self, &open, costs, to, costs[offset] + link->cost);
        }
    }
}

static reference references[2 * GW_MAX_MOVER_SIZE];
static bool is_cached[2 * GW_MAX_MOVER_SIZE];

void reference_clear_cache()
{
    memset(is_cached, 0, sizeof is_cached);
}

const reference *reference_get_cached(const test_world *world, gw_mover mover)
{
    uint32_t index = 2 * (mover.size ? mover.size - 1 : 0) + mover.flies;
    if (!is_cached[index])
        reference_init(&references[index], world, mover);
    is_cached[index] = true;
    references[index].mover.diagonals = mover.diagonals;
    return &references[index];
}
