/// Questions about a scene. Positions, ranges, lengths and costs are in world units.
///
/// Each call returns its answer or an error. In a `_many` call each item has its own status, so a
/// bad item never fails the batch; bad options, memory and the budget do.
#pragma once

#include <gridwalk/status.h>

// Barriers

typedef struct gw_barrier_options {
    gw_mover mover;
    float max_range; ///< Default: the map's.
} gw_barrier_options;

/// In this order: GW_OFF_MAP; GW_CLEAR if both ends are in one cell; GW_OUT_OF_RANGE if they are
/// `max_range` or more apart on either axis; GW_BLOCKED or GW_CLEAR.
GW_API GW_NODISCARD gw_status gw_barrier_check(gw_search *search, gw_scene *scene,
                                               gw_segment segment,
                                               const gw_barrier_options *options);

/// Writes `count` statuses and returns GW_OK. Several times faster an item than single checks.
GW_API GW_NODISCARD gw_status gw_barrier_check_many(gw_search *search, gw_scene *scene,
                                                    const gw_segment *segments, size_t count,
                                                    const gw_barrier_options *options,
                                                    uint8_t *statuses);

// Paths

typedef enum gw_shape {
    GW_SHAPE_DEFAULT, ///< Corners for a query. Smooth for an agent, unless it takes no diagonals.
    GW_SHAPE_CORNERS, ///< The start cell's centre, each turn, and the last cell's centre.
    GW_SHAPE_CELLS,   ///< Every centre.
    GW_SHAPE_SMOOTH,  ///< Any angle, from the exact start to the exact goal.
} gw_shape;

typedef struct gw_path_options {
    gw_mover mover;
    gw_shape shape;
    bool partial;         ///< If the goal is out of reach, end at the nearest cell that is not.
    bool need_sight;      ///< End where the goal is in sight: at any distance, or in `stop_range`.
    float stop_range;     ///< End at any cell whose centre is this near to the goal.
    float snap;           ///< Move a blocked start to the nearest free cell within this distance.
    float max_cost;       ///< A dearer path gives GW_LIMIT. Default: no limit.
    uint32_t max_points;  ///< Return only the head of the path. Default: all of it.
    const gw_cell *avoid; ///< Cells that are wall for this query alone, the start excepted.
    size_t avoid_count;
} gw_path_options;

/// Field by field, and `avoid` cell by cell.
GW_API bool gw_path_options_equal(const gw_path_options *a, const gw_path_options *b);

enum {
    GW_PATH_SNAPPED = 1, ///< The start was moved.
    GW_PATH_CUT = 2,     ///< `max_points` dropped the tail.
};

/// A link that a path takes: `points[index]` is its entry and `points[index + 1]` its exit.
typedef struct gw_path_link {
    uint32_t id, index;
} gw_path_link;

typedef struct gw_path {
    const gw_point *points; ///< Held by the search.
    uint32_t count;
    uint8_t flags;
    float length;              ///< Of the points returned, without the jumps of links.
    float cost;                ///< Of the whole cell path, links included.
    const gw_path_link *links; ///< In the order taken. Held by the search.
    uint32_t link_count;
} gw_path;

/// The paths of a batch in columns, held by the search. Their points lie end to end.
typedef struct gw_paths {
    const uint8_t *statuses, *flags;
    const uint32_t *counts;
    const float *lengths, *costs;
    const gw_point *points;
    size_t point_count;
    const uint32_t *link_counts; ///< By path. Null if `link_count` is zero.
    const gw_path_link *links;   ///< End to end. Each `index` is within its own path.
    size_t link_count;
} gw_paths;

/// Finds a cheapest path from `ends.from` to `ends.to`: GW_FOUND or GW_PARTIAL. With
/// GW_UNREACHABLE, GW_START_BLOCKED, GW_GOAL_BLOCKED, GW_OFF_MAP or GW_LIMIT, `path` is empty.
GW_API GW_NODISCARD gw_status gw_path_find(gw_search *search, gw_scene *scene, gw_segment ends,
                                           const gw_path_options *options, gw_path *path);

/// Returns GW_OK. Neighbouring items with one goal share their work where that is faster.
GW_API GW_NODISCARD gw_status gw_path_find_many(gw_search *search, gw_scene *scene,
                                                const gw_segment *ends, size_t count,
                                                const gw_path_options *options, gw_paths *paths);

// Rays

typedef struct gw_ray_options {
    gw_mover mover;
    bool land;       ///< Move a flyer's stop back to where a walker of its size can stand.
    uint32_t groups; ///< Also stop at the first body that has one of these. Default: at none.
    float radius;    ///< Of the projectile, against bodies. Against walls, `mover.size` applies.
} gw_ray_options;

typedef struct gw_hit {
    gw_point stop;  ///< A passable position with a clear line from the start.
    gw_cell cell;   ///< The cell that was hit, possibly just outside the map; or that of `stop`.
    gw_cell normal; ///< Of the cell face that was hit; zero if none was.
    float distance; ///< From the start to the contact, or to the end of a clear ray.
    bool has_agent; ///< The ray hit a body, and not a cell.
    uint32_t agent; ///< The id of that body.
} gw_hit;

/// Moves along `ray` until the first contact; the map's edge is a wall. A body that overlaps the
/// start is hit only if its position lies ahead, so a ray from a shooter's position misses it.
/// GW_CLEAR, GW_BLOCKED or GW_START_BLOCKED.
GW_API GW_NODISCARD gw_status gw_ray_cast(gw_search *search, gw_scene *scene, gw_segment ray,
                                          const gw_ray_options *options, gw_hit *hit);

// Move checks

typedef struct gw_move {
    gw_mover mover;
    const gw_point *points;
    size_t count;
    float budget;     ///< The distance that the mover could have covered.
    float max_detour; ///< How much longer than its straight line a step may be. Default: 4 cells.
} gw_move;

typedef struct gw_verdict {
    uint32_t index; ///< Of the first invalid point; `count` if there is none.
    gw_point stop;  ///< The last valid position.
} gw_verdict;

/// Charges each step the length of its shortest route at any angle, whatever the terrain costs.
/// For the first invalid point, in this order: GW_OFF_MAP; GW_TOO_FAR if the straight distance is
/// over the remaining budget; GW_BLOCKED if the route is over that or `max_detour`. Else GW_OK.
GW_API GW_NODISCARD gw_status gw_move_check(gw_search *search, gw_scene *scene, const gw_move *move,
                                            gw_verdict *verdict);

// Points for spawns, loot and wandering

typedef struct gw_points_options {
    gw_mover mover;
    float radius;
    uint32_t count; ///< The maximum number to return.
    bool random;    ///< Sample them by `seed`. Default: nearest first.
    uint64_t seed;
    bool anywhere; ///< Include cells that cannot be reached without leaving the radius.
} gw_points_options;

typedef struct gw_points {
    const gw_point *points; ///< Held by the search.
    uint32_t count;
} gw_points;

/// Picks distinct cell centres around `centre`. GW_OK, GW_OFF_MAP, or GW_START_BLOCKED if the mover
/// cannot stand at `centre` and `anywhere` is false.
GW_API GW_NODISCARD gw_status gw_points_pick(gw_search *search, gw_scene *scene, gw_point centre,
                                             const gw_points_options *options, gw_points *points);

// Finding agents

/// The shape is a circle, a sector (with `half_angle`) or a rectangle (with `width`).
typedef struct gw_find_options {
    float radius;     ///< For a rectangle, its length: it starts at the centre.
    float heading;    ///< Of a sector or a rectangle: `atan2(dy, dx)` of its axis.
    float half_angle; ///< In radians, on each side of `heading`.
    float width;
    uint32_t groups;        ///< Only agents that have one of these. Default: all agents.
    uint32_t count;         ///< The maximum number to return. Default: no limit.
    bool need_sight;        ///< Only agents whose position is in sight of the centre.
    gw_diagonals diagonals; ///< The corner rule of `need_sight`.
} gw_find_options;

typedef struct gw_found_agents {
    const uint32_t *ids; ///< Held by the search.
    uint32_t count;
} gw_found_agents;

/// Lists the agents whose disc or point touches the shape, by the distance of their position from
/// `centre` and then by id. GW_OK; GW_OFF_MAP if `need_sight` is set and `centre` is off the map;
/// GW_BAD_RANGE if both `half_angle` and `width` are set.
GW_API GW_NODISCARD gw_status gw_agents_find(gw_search *search, gw_scene *scene, gw_point centre,
                                             const gw_find_options *options,
                                             gw_found_agents *found);

// Field of view

typedef struct gw_fov_options {
    float radius;
    gw_diagonals diagonals;
} gw_fov_options;

/// The cell (x, y) of the window is bit `x % 8` of `bits[y * row_bytes + x / 8]`. Bits past the
/// width of a row are zero.
typedef struct gw_fov {
    gw_rect window;      ///< The cells of the map whose centres are in range on both axes.
    const uint8_t *bits; ///< Held by the search.
    size_t row_bytes;    ///< At least `(window.width + 7) / 8`.
} gw_fov;

/// Marks the cells whose centres are within the radius of `centre` and in sight: the flying line to
/// each is clear until it enters that cell, so bounding walls are marked. GW_OK or GW_OFF_MAP.
GW_API GW_NODISCARD gw_status gw_fov_compute(gw_search *search, gw_scene *scene, gw_point centre,
                                             const gw_fov_options *options, gw_fov *fov);
