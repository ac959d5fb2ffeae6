#include "reference_astar.h"

#include <math.h>
#include <stdlib.h>

typedef struct search_node {
    double cost;
    uint32_t search;
} search_node;

typedef struct heap_entry {
    double estimate, cost;
    int32_t index;
} heap_entry;

struct reference_astar {
    int32_t stride;
    int required_side_count; ///< Of the two beside a diagonal step, how many must be free.
    float *costs; ///< Of entering each cell; zero for a wall, and in a border of one cell.
    search_node *nodes;
    heap_entry *heap;
    size_t heap_size;
    uint32_t search;
};

static int32_t get_cell_index(const reference_astar *self, gw_cell cell)
{
    return (cell.y + 1) * self->stride + cell.x + 1;
}

static float get_footprint_cost(const gw_map_info *map, const uint8_t *bytes, gw_mover mover,
                                gw_cell corner)
{
    float max_cost = 1;
    for (int32_t y = corner.y; y < corner.y + (int32_t)mover.size; y++) {
        for (int32_t x = corner.x; x < corner.x + (int32_t)mover.size; x++) {
            uint8_t byte = x < map->width && y < map->height ? bytes[y * map->width + x] : GW_WALL;
            if (byte == GW_WALL || (byte == GW_LOW && !mover.flies))
                return 0;
            max_cost = fmaxf(max_cost, map->settings.costs[byte]);
        }
    }
    return max_cost;
}

reference_astar *create_reference_astar(gw_scene *scene, gw_mover mover)
{
    const gw_map_info *map = gw_map_describe(gw_scene_map(scene));
    size_t cell_count = (size_t)(map->width + 2) * (size_t)(map->height + 2);
    static const int required_side_count[] = {[GW_DIAGONALS_STRICT] = 2,
                                              [GW_DIAGONALS_NONE] = 3,
                                              [GW_DIAGONALS_ONE_SIDE] = 1,
                                              [GW_DIAGONALS_ALWAYS] = 0};
    require_success(mover.diagonals <= GW_DIAGONALS_ALWAYS ? GW_OK : GW_BAD_ENUM);
    reference_astar *self = allocate_zeroed(1, sizeof *self);
    *self = (reference_astar){.stride = map->width + 2,
                              .required_side_count = required_side_count[mover.diagonals],
                              .costs = allocate_zeroed(cell_count, sizeof(float)),
                              .nodes = allocate_zeroed(cell_count, sizeof(search_node)),
                              .heap = allocate_zeroed(cell_count * 8, sizeof(heap_entry))};
    uint8_t *bytes = allocate_zeroed(cell_count, 1);
    require_success(gw_scene_read(scene, (gw_rect){0, 0, map->width, map->height}, bytes));
    mover.size += !mover.size;
    for (gw_cell corner = {0, 0}; corner.y < map->height; corner.y++)
        for (corner.x = 0; corner.x < map->width; corner.x++)
            self->costs[get_cell_index(self, corner)] =
                get_footprint_cost(map, bytes, mover, corner);
    free(bytes);
    return self;
}

void destroy_reference_astar(reference_astar *self)
{
    free(self->costs);
    free(self->nodes);
    free(self->heap);
    free(self);
}

/// Among equal estimates, the entry with the higher cost comes first.
static bool precedes(const heap_entry *a, const heap_entry *b)
{
    return fabs(a->estimate - b->estimate) < 1e-9 ? a->cost > b->cost : a->estimate < b->estimate;
}

static void push_entry(reference_astar *self, heap_entry added)
{
    size_t hole = ++self->heap_size;
    while (hole > 1 && precedes(&added, &self->heap[hole / 2])) {
        self->heap[hole] = self->heap[hole / 2];
        hole /= 2;
    }
    self->heap[hole] = added;
}

static heap_entry pop_entry(reference_astar *self)
{
    heap_entry first = self->heap[1];
    heap_entry moved = self->heap[self->heap_size--];
    size_t hole = 1;
    while (hole * 2 <= self->heap_size) {
        size_t next = hole * 2;
        next += next < self->heap_size && precedes(&self->heap[next + 1], &self->heap[next]);
        if (!precedes(&self->heap[next], &moved))
            break;
        self->heap[hole] = self->heap[next];
        hole = next;
    }
    self->heap[hole] = moved;
    return first;
}

static void relax_node(reference_astar *self, gw_cell cell, double cost, gw_cell goal)
{
    search_node *node = &self->nodes[get_cell_index(self, cell)];
    if (node->search == self->search && node->cost < cost + 1e-9)
        return;
    *node = (search_node){cost, self->search};
    int32_t across = abs(cell.x - goal.x);
    int32_t down = abs(cell.y - goal.y);
    double heuristic = across + down - (2 - M_SQRT2) * (across < down ? across : down);
    push_entry(self, (heap_entry){cost + heuristic, cost, get_cell_index(self, cell)});
}

double find_reference_cost(reference_astar *self, const query *request)
{
    const float *costs = self->costs;
    if (costs[get_cell_index(self, request->start)] == 0 ||
        costs[get_cell_index(self, request->goal)] == 0)
        return INFINITY;
    self->search++;
    self->heap_size = 0;
    relax_node(self, request->start, 0, request->goal);
    while (self->heap_size) {
        heap_entry current = pop_entry(self);
        if (current.index == get_cell_index(self, request->goal))
            return current.cost;
        if (current.cost > self->nodes[current.index].cost)
            continue;
        gw_cell cell = {current.index % self->stride - 1, current.index / self->stride - 1};
        for (int32_t dy = -1; dy <= 1; dy++) {
            for (int32_t dx = -1; dx <= 1; dx++) {
                const float *row = &costs[current.index + dy * self->stride];
                if ((dx || dy) && row[dx] > 0 &&
                    (!dx || !dy ||
                     (row[0] > 0) + (costs[current.index + dx] > 0) >= self->required_side_count))
                    relax_node(self, (gw_cell){cell.x + dx, cell.y + dy},
                               current.cost + row[dx] * (dx && dy ? M_SQRT2 : 1), request->goal);
            }
        }
    }
    return INFINITY;
}

double time_reference_pass(bench *context, void *self)
{
    double start_ns = get_time_ns();
    for (size_t i = 0; i < context->query_count; i++)
        find_reference_cost(self, &context->queries[i]);
    return get_time_ns() - start_ns;
}
