#include "terrain/obstacles.h"

#include "base/assert.h"
#include "terrain/terrain_state.h"

/// The part of an obstacle that lies on one tile.
typedef struct gw_obstacle_fragment {
    struct gw_obstacle_fragment *next; ///< Of the same obstacle.
    gw_tile_override *override;
    uint32_t rows[GW_TILE];
} gw_obstacle_fragment;

typedef struct obstacle_entry {
    gw_obstacle obstacle;
    gw_obstacle_fragment *fragments;
} obstacle_entry;

typedef struct fragment_builder {
    gw_terrain_overlay *overlay;
    obstacle_entry *entry;
} fragment_builder;

static obstacle_entry *get_entry(const gw_obstacles *obstacles, uint32_t index)
{
    GW_ASSERT(index < obstacles->indexes.count);
    return (obstacle_entry *)obstacles->list.data + index;
}

static bool add_span(void *context, int32_t tile, int32_t row, uint32_t cells)
{
    const fragment_builder *builder = context;
    gw_tile_override *override = gw_overlay_create_tile(builder->overlay, tile);
    if (!override)
        return false;
    if (!override->open_fragment) {
        const gw_allocator *allocator = builder->overlay->allocator;
        gw_obstacle_fragment *fragment =
            gw_obstacle_counts_reserve(&override->obstacle_counts, allocator)
                ? gw_allocate(allocator, sizeof *fragment)
                : nullptr;
        if (!fragment)
            return false;
        *fragment = (gw_obstacle_fragment){.next = builder->entry->fragments, .override = override};
        override->open_fragment = builder->entry->fragments = fragment;
    }
    override->open_fragment->rows[row] |= cells;
    return true;
}

static void count_fragments(gw_terrain_state *terrain, const obstacle_entry *entry, int delta)
{
    for (const gw_obstacle_fragment *fragment = entry->fragments; fragment;
         fragment = fragment->next) {
        gw_obstacle_counts_add(&fragment->override->obstacle_counts, fragment->rows,
                               entry->obstacle.cover == GW_WALL, delta);
        gw_overlay_mark_changed(&terrain->overlay, fragment->override);
    }
}

static void free_entry(const obstacle_entry *entry, const gw_allocator *allocator)
{
    for (gw_obstacle_fragment *fragment = entry->fragments, *next; fragment; fragment = next) {
        next = fragment->next;
        gw_free(allocator, fragment);
    }
    gw_free(allocator, entry->obstacle.area.cells);
}

static void remove_entry(gw_terrain_state *terrain, const obstacle_entry *entry)
{
    count_fragments(terrain, entry, -1);
    free_entry(entry, &terrain->allocator);
}

/// Copies the obstacle into `entry` and adds it to the counts; or returns false and changes
/// nothing.
static bool create_entry(gw_terrain_state *terrain, const gw_obstacle *obstacle,
                         obstacle_entry *entry)
{
    const gw_area *area = &obstacle->area;
    *entry = (obstacle_entry){.obstacle = *obstacle};
    entry->obstacle.area.cells = area->cell_count ? gw_duplicate(&terrain->allocator, area->cells,
                                                                 area->cell_count * sizeof(gw_cell))
                                                  : nullptr;
    if (area->cell_count && !entry->obstacle.area.cells)
        return false;

    bool succeeded =
        gw_area_visit(terrain->map, area, add_span, &(fragment_builder){&terrain->overlay, entry});
    for (const gw_obstacle_fragment *fragment = entry->fragments; fragment;
         fragment = fragment->next)
        fragment->override->open_fragment = nullptr;
    if (succeeded) {
        count_fragments(terrain, entry, 1);
    } else {
        free_entry(entry, &terrain->allocator);
        gw_overlay_free_unused(&terrain->overlay);
    }
    return succeeded;
}

static gw_status reserve_entry(gw_obstacles *obstacles, const gw_allocator *allocator)
{
    size_t count = obstacles->indexes.count;
    if (obstacles->limit && count >= obstacles->limit)
        return GW_TOO_MANY_OBSTACLES;
    bool reserved =
        gw_id_table_reserve(&obstacles->indexes, allocator) &&
        gw_buffer_reserve(&obstacles->list, allocator, (count + 1) * sizeof(obstacle_entry));
    return reserved ? GW_OK : GW_OUT_OF_MEMORY;
}

gw_status gw_scene_put_obstacle(gw_scene *scene, const gw_obstacle *obstacle)
{
    gw_terrain_state *terrain = gw_get_terrain(scene);
    if (terrain->read_only)
        return GW_READ_ONLY;
    if (obstacle->cover != GW_WALL && obstacle->cover != GW_LOW)
        return GW_BAD_COVER;
    gw_obstacles *obstacles = &terrain->obstacles;
    uint32_t index = gw_id_table_find(&obstacles->indexes, obstacle->id);
    gw_status status = gw_check_area(terrain->map, &obstacle->area);
    if (status == GW_OK && index == GW_NO_INDEX)
        status = reserve_entry(obstacles, &terrain->allocator);
    if (status != GW_OK)
        return status;

    obstacle_entry entry;
    if (!create_entry(terrain, obstacle, &entry))
        return GW_OUT_OF_MEMORY;
    if (index == GW_NO_INDEX) {
        index = obstacles->indexes.count;
        gw_id_table_set(&obstacles->indexes, entry.obstacle.id, index);
    } else {
        remove_entry(terrain, get_entry(obstacles, index));
    }
    *get_entry(obstacles, index) = entry;
    return GW_OK;
}

gw_status gw_scene_remove_obstacle(gw_scene *scene, uint32_t id)
{
    gw_terrain_state *terrain = gw_get_terrain(scene);
    if (terrain->read_only)
        return GW_READ_ONLY;
    gw_obstacles *obstacles = &terrain->obstacles;
    uint32_t index = gw_id_table_find(&obstacles->indexes, id);
    if (index == GW_NO_INDEX)
        return GW_OK;
    obstacle_entry *entry = get_entry(obstacles, index);
    remove_entry(terrain, entry);
    *entry = *get_entry(obstacles, obstacles->indexes.count - 1);
    gw_id_table_set(&obstacles->indexes, entry->obstacle.id, index);
    gw_id_table_remove(&obstacles->indexes, id);
    return GW_OK;
}

uint32_t gw_scene_obstacle_count(const gw_scene *scene)
{
    const gw_terrain_state *terrain = gw_get_const_terrain(scene);
    return terrain->obstacles.indexes.count;
}

const gw_obstacle *gw_scene_obstacle_at(const gw_scene *scene, uint32_t index)
{
    const gw_terrain_state *terrain = gw_get_const_terrain(scene);
    return &get_entry(&terrain->obstacles, index)->obstacle;
}

void gw_obstacles_destroy(gw_obstacles *obstacles, const gw_allocator *allocator)
{
    for (uint32_t index = 0; index < obstacles->indexes.count; index++)
        free_entry(get_entry(obstacles, index), allocator);
    gw_buffer_free(&obstacles->list, allocator);
    gw_id_table_free(&obstacles->indexes, allocator);
}
