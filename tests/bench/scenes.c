/// The `scenes` job: what copies of a map cost, and what doors and unreachable goals do to paths.
#include "reference_astar.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr int SCENE_COUNT = 1000;
enum { DOOR_COUNT = 10, REFERENCE_SAMPLE_SIZE = 100 };

typedef struct scene_workload {
    gw_scene *scene;
    gw_cell enclosed_cell; ///< A floor cell with walls on all sides.
    bool partial;
    size_t wrong_count;
} scene_workload;

/// A partial path makes a scene derive all that it can, connectivity too.
static void build_derived_data(bench *self, gw_scene *scene)
{
    gw_segment ends =
        get_query_segment(self, &(query){.start = pick_floor_cell(self), .goal = {-1, -1}});
    gw_path path;
    require_success(gw_path_find(self->search, scene, ends,
                                 &(gw_path_options){.partial = true, .snap = 8}, &path));
}

static void measure_scene_memory(bench *self, gw_map *map)
{
    static gw_scene *scenes[SCENE_COUNT];
    size_t bytes = 0;
    double start_ns = get_time_ns();
    for (size_t i = 0; i < SCENE_COUNT; i++)
        require_success(gw_scene_create(
            &(gw_scene_def){.map = map, .allocator = create_counting_allocator(&bytes)},
            &scenes[i]));
    printf("create_ns=%.0f untouched_bytes=%zu", (get_time_ns() - start_ns) / SCENE_COUNT, bytes);
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        for (uint32_t door = 0; door < DOOR_COUNT; door++)
            put_square_obstacle(scenes[i], door, pick_floor_cell(self));
        build_derived_data(self, scenes[i]);
    }
    printf(" ten_doors_bytes=%zu", bytes);
    for (size_t i = 0; i < SCENE_COUNT; i++)
        gw_scene_destroy(scenes[i]);

    size_t cells = (size_t)self->grid.def.width * (size_t)self->grid.def.height;
    uint8_t *volatile copy = allocate_zeroed(cells, 1);
    start_ns = get_time_ns();
    for (size_t i = 0; i < SCENE_COUNT; i++)
        memcpy(copy, self->grid.def.cells, cells);
    printf(" grid_copy_ns=%.0f", (get_time_ns() - start_ns) / SCENE_COUNT);
    free(copy);
}

/// Each door shuts in a new scene, halfway along the path that is then asked for.
static double time_door_pass(bench *self, void *context)
{
    const scene_workload *workload = context;
    double elapsed_ns = 0;
    for (size_t i = 0; i < self->query_count; i++) {
        gw_scene *scene;
        gw_path path;
        gw_segment ends = get_query_segment(self, &self->queries[i]);
        require_success(
            gw_scene_create(&(gw_scene_def){.map = gw_scene_map(workload->scene)}, &scene));
        require_success(gw_path_find(self->search, scene, ends,
                                     &(gw_path_options){.shape = GW_SHAPE_CELLS}, &path));
        gw_point middle = path.count ? path.points[path.count / 2] : ends.to;
        double start_ns = get_time_ns();
        put_square_obstacle(scene, 0, (gw_cell){(int32_t)middle.x, (int32_t)middle.y});
        require_success(gw_path_find(self->search, scene, ends, &(gw_path_options){}, &path));
        elapsed_ns += get_time_ns() - start_ns;
        gw_scene_destroy(scene);
    }
    return elapsed_ns;
}

static void get_neighbor_cells(gw_cell cell, gw_cell ring[8])
{
    for (int32_t i = 0; i < 9; i++)
        if (i != 4)
            *ring++ = (gw_cell){cell.x + i % 3 - 1, cell.y + i / 3 - 1};
}

static bool is_adjacent(gw_cell a, gw_cell b)
{
    return abs(a.x - b.x) <= 1 && abs(a.y - b.y) <= 1;
}

static double time_enclosed_goal_pass(bench *self, void *context)
{
    scene_workload *workload = context;
    gw_path_options options = {.partial = workload->partial};
    double start_ns = get_time_ns();
    for (size_t i = 0; i < self->query_count; i++) {
        query request = {.start = self->queries[i].start, .goal = workload->enclosed_cell};
        gw_path path;
        gw_status status = gw_path_find(self->search, workload->scene,
                                        get_query_segment(self, &request), &options, &path);
        workload->wrong_count += status != (workload->partial ? GW_PARTIAL : GW_UNREACHABLE) &&
                                 !is_adjacent(request.start, request.goal);
    }
    return get_time_ns() - start_ns;
}

static double time_avoided_goal_pass(bench *self, void *context)
{
    scene_workload *workload = context;
    gw_cell ring[8];
    gw_path_options options = {.avoid = ring, .avoid_count = 8, .partial = workload->partial};
    double start_ns = get_time_ns();
    for (const query *request = self->queries; request < self->queries + self->query_count;
         request++) {
        get_neighbor_cells(request->goal, ring);
        gw_path path;
        gw_status status = gw_path_find(self->search, workload->scene,
                                        get_query_segment(self, request), &options, &path);
        workload->wrong_count += status != (workload->partial ? GW_PARTIAL : GW_UNREACHABLE) &&
                                 !is_adjacent(request->start, request->goal);
    }
    return get_time_ns() - start_ns;
}

static void enclose_cell(scene_workload *workload)
{
    gw_cell ring[8];
    get_neighbor_cells(workload->enclosed_cell, ring);
    gw_obstacle wall = {.cover = GW_WALL, .area = {.cells = ring, .cell_count = 8}};
    require_success(gw_scene_put_obstacle(workload->scene, &wall));
}

bool time_scenes(bench *self)
{
    gw_map *map;
    require_success(gw_map_create(&self->grid.def, &map));
    measure_scene_memory(self, map);

    scene_workload workload = {.scene = gw_map_scene(map), .enclosed_cell = self->queries[0].goal};
    printf(" door_and_path_ns=%.0f", time_best_pass(self, time_door_pass, &workload));
    printf(" ringed_ns=%.0f", time_best_pass(self, time_avoided_goal_pass, &workload));
    workload.partial = true;
    printf(" ringed_partial_ns=%.0f", time_best_pass(self, time_avoided_goal_pass, &workload));
    require_success(gw_scene_create(&(gw_scene_def){.map = map}, &workload.scene));
    enclose_cell(&workload);
    printf(" partial_ns=%.0f", time_best_pass(self, time_enclosed_goal_pass, &workload));
    workload.partial = false;
    printf(" unreachable_ns=%.1f", time_best_pass(self, time_enclosed_goal_pass, &workload));

    reference_astar *reference = create_reference_astar(gw_map_scene(map), (gw_mover){});
    self->query_count =
        self->query_count < REFERENCE_SAMPLE_SIZE ? self->query_count : REFERENCE_SAMPLE_SIZE;
    printf(" plain_ns=%.0f wrong=%zu\n", time_best_pass(self, time_reference_pass, reference),
           workload.wrong_count);
    destroy_reference_astar(reference);
    gw_scene_destroy(workload.scene);
    gw_map_release(map);
    return !workload.wrong_count;
}
