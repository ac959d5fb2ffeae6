#include "bench.h"

#include <malloc.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void exit_with_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("gridwalk-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

gw_status require_success(gw_status status)
{
    if (gw_status_is_error(status))
        exit_with_error("%s", gw_status_message(status));
    return status;
}

void *allocate_zeroed(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    if (!block)
        exit_with_error("out of memory");
    return block;
}

/// A row is: bucket, map, width, height, start x and y, goal x and y, length.
static bool parse_query(const bench *self, char *line, query *out)
{
    enum { FIELD_COUNT = 9, FIRST_COORDINATE = 4 };
    double fields[FIELD_COUNT];
    for (int i = 0; i < FIELD_COUNT; i++) {
        const char *argument = strtok_r(line, " \t\r\n", &line);
        fields[i] = argument ? strtod(argument, nullptr) : NAN;
    }
    for (int i = FIRST_COORDINATE; i < FIELD_COUNT - 1; i++)
        if (!(fields[i] >= 0 && fields[i] < (i % 2 ? self->grid.def.height : self->grid.def.width)))
            return false;
    *out = (query){.start = {(int32_t)fields[4], (int32_t)fields[5]},
                   .goal = {(int32_t)fields[6], (int32_t)fields[7]},
                   .length = fields[8]};
    return out->length >= 0;
}

void read_queries(bench *self)
{
    enum { MAX_QUERIES = 1 << 20 };
    FILE *file = fopen(self->scenario_file, "r");
    if (!file)
        exit_with_error("%s cannot be opened", self->scenario_file);
    self->queries = allocate_zeroed(MAX_QUERIES, sizeof(query));
    char line[4096];
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        if (!strncmp(line, "version", strlen("version")) || !line[strspn(line, " \t\r\n")])
            continue;
        if (self->query_count == MAX_QUERIES)
            exit_with_error("%s has more than %d queries", self->scenario_file, MAX_QUERIES);
        if (!parse_query(self, line, &self->queries[self->query_count++]))
            exit_with_error("%s:%d: not a Moving AI query on this map", self->scenario_file,
                            number);
    }
    fclose(file);
    if (!self->query_count)
        exit_with_error("%s has no queries", self->scenario_file);
}

uint32_t random_below(bench *self, size_t bound)
{
    self->random_state = self->random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((self->random_state >> 32) * bound >> 32);
}

gw_cell pick_floor_cell(bench *self)
{
    const gw_map_def *def = &self->grid.def;
    for (;;) {
        int32_t offset = (int32_t)random_below(self, (size_t)def->width * (size_t)def->height);
        if (def->cells[offset] != GW_WALL && def->cells[offset] != GW_LOW)
            return (gw_cell){offset % def->width, offset / def->width};
    }
}

static gw_point get_mover_centre(const bench *self, gw_cell cell)
{
    float half = (float)(self->options.mover.size ? self->options.mover.size : 1) / 2;
    return (gw_point){(float)cell.x + half, (float)cell.y + half};
}

gw_segment get_query_segment(const bench *self, const query *request)
{
    return (gw_segment){get_mover_centre(self, request->start),
                        get_mover_centre(self, request->goal)};
}

double get_time_ns()
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double time_best_pass(bench *self, double (*pass)(bench *self, void *context), void *context)
{
    double best = INFINITY;
    double start_ns = get_time_ns();
    for (int pass_count = 0;
         pass_count < 2 || (pass_count < 50 && get_time_ns() - start_ns < 0.5e9); pass_count++) {
        for (size_t i = self->query_count; i > 1; i--) {
            query *other = &self->queries[random_below(self, i)];
            query swapped = *other;
            *other = self->queries[i - 1];
            self->queries[i - 1] = swapped;
        }
        for (size_t i = 0; i < self->query_count; i++)
            self->queries[i].ends = get_query_segment(self, &self->queries[i]);
        best = fmin(best, pass(self, context));
    }
    return best / (double)self->query_count;
}

static void *resize_and_count(void *context, void *block, size_t bytes)
{
    size_t *total = context;
    *total -= malloc_usable_size(block);
    if (!bytes) {
        free(block);
        return nullptr;
    }
    void *resized = realloc(block, bytes);
    if (!resized)
        exit_with_error("out of memory");
    *total += malloc_usable_size(resized);
    return resized;
}

gw_allocator create_counting_allocator(size_t *bytes)
{
    return (gw_allocator){resize_and_count, bytes};
}

void put_square_obstacle(gw_scene *scene, uint32_t id, gw_cell cell)
{
    enum { SIDE = 4 };
    const gw_map_info *map = gw_map_describe(gw_scene_map(scene));
    gw_rect rect = {cell.x, cell.y, map->width - cell.x < SIDE ? map->width - cell.x : SIDE,
                    map->height - cell.y < SIDE ? map->height - cell.y : SIDE};
    require_success(gw_scene_put_obstacle(scene, &(gw_obstacle){id, GW_WALL, {.rect = rect}}));
}
