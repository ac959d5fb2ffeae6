/// Scenes: live copies of a map, which pay only for what they change.
///
/// One thread at a time may use a scene, for queries too: they bring its derived data up to date.
#pragma once

#include <gridwalk/status.h>

typedef struct gw_scene_def {
    gw_map *map;            ///< The scene keeps it alive.
    uint32_t max_agents;    ///< Default: no limit.
    uint32_t max_obstacles; ///< Default: no limit.
    gw_allocator allocator;
    uint32_t max_links;   ///< Default: no limit.
    uint32_t max_in_view; ///< Agents that one watcher sees at once, the nearest. Default 1024.
} gw_scene_def;

/// Some cells: those listed, or `rect` if `cell_count` is zero.
typedef struct gw_area {
    gw_rect rect;
    const gw_cell *cells;
    size_t cell_count;
} gw_area;

/// Lies over the terrain. Where several overlap, the most restrictive wins.
typedef struct gw_obstacle {
    uint32_t id;
    uint8_t cover; ///< GW_WALL or GW_LOW.
    gw_area area;
} gw_obstacle;

GW_API GW_NODISCARD gw_status gw_scene_create(const gw_scene_def *def, gw_scene **scene);

/// Accepts null.
GW_API void gw_scene_destroy(gw_scene *scene);

/// Frees the data that queries and ticks have derived from the terrain, and stops using the map's.
/// It is derived again when needed, and no result changes.
GW_API void gw_scene_trim(gw_scene *scene);

/// The map that the scene was made from.
GW_API gw_map *gw_scene_map(const gw_scene *scene);

/// Adds an obstacle, or replaces the one with its id. The area is copied.
GW_API GW_NODISCARD gw_status gw_scene_put_obstacle(gw_scene *scene, const gw_obstacle *obstacle);

/// Restores the terrain beneath. Allocates nothing, and succeeds if `id` is absent.
GW_API gw_status gw_scene_remove_obstacle(gw_scene *scene, uint32_t id);

/// Changes the terrain itself, beneath any obstacles.
GW_API GW_NODISCARD gw_status gw_scene_set_cells(gw_scene *scene, const gw_area *area,
                                                 uint8_t terrain);

/// Writes the bytes of `rect`, obstacles included, row by row into `cells`.
GW_API GW_NODISCARD gw_status gw_scene_read(const gw_scene *scene, gw_rect rect, uint8_t *cells);

GW_API uint32_t gw_scene_obstacle_count(const gw_scene *scene);

/// `index` is below the obstacle count. The order is unspecified. Valid until the next write.
GW_API const gw_obstacle *gw_scene_obstacle_at(const gw_scene *scene, uint32_t index);

/// A portal, stairs or a jump. Paths may take it; lines and sight ignore it. A mover can use it
/// while it can stand at both ends.
typedef struct gw_link {
    uint32_t id;
    gw_point from, to;
    float cost;   ///< In world units, from 0 to GW_MAX_LINK_COST cells.
    bool one_way; ///< Leads only from `from` to `to`.
} gw_link;

/// Adds a link, or replaces the one with its id. GW_BAD_AREA if an end is outside the map.
GW_API GW_NODISCARD gw_status gw_scene_put_link(gw_scene *scene, const gw_link *link);

/// Allocates nothing, and succeeds if `id` is absent.
GW_API gw_status gw_scene_remove_link(gw_scene *scene, uint32_t id);

GW_API uint32_t gw_scene_link_count(const gw_scene *scene);

/// `index` is below the link count. The order is unspecified. Valid until the next write.
GW_API const gw_link *gw_scene_link_at(const gw_scene *scene, uint32_t index);

typedef void gw_edit_visitor(void *context, gw_rect rect, uint8_t terrain);

/// Visits blocks that together hold exactly the cells whose terrain differs from the map's.
GW_API void gw_scene_visit_edits(const gw_scene *scene, gw_edit_visitor *visit, void *context);
