#include "terrain/links.h"

#include "base/assert.h"
#include "terrain/terrain_state.h"

static gw_link *get_link(const gw_links *links, uint32_t index)
{
    GW_ASSERT(index < links->indexes.count);
    return (gw_link *)links->list.data + index;
}

static gw_status check_link(const gw_map *map, const gw_link *link)
{
    if (!gw_point_is_finite(link->from) || !gw_point_is_finite(link->to))
        return GW_NOT_FINITE;
    gw_status status = gw_check_non_negative(link->cost);
    if (status != GW_OK)
        return status;
    if (link->cost > GW_MAX_LINK_COST * map->transform.cell_size)
        return GW_BAD_RANGE;
    gw_cell cell;
    bool on_map = gw_locate_cell(&map->transform, link->from, &cell) &&
                  gw_locate_cell(&map->transform, link->to, &cell);
    return on_map ? GW_OK : GW_BAD_AREA;
}

static gw_status reserve_link(gw_links *links, const gw_allocator *allocator)
{
    size_t count = links->indexes.count;
    if (links->limit && count >= links->limit)
        return GW_TOO_MANY_LINKS;
    bool reserved = gw_id_table_reserve(&links->indexes, allocator) &&
                    gw_buffer_reserve(&links->list, allocator, (count + 1) * sizeof(gw_link));
    return reserved ? GW_OK : GW_OUT_OF_MEMORY;
}

static bool links_equal(const gw_link *a, const gw_link *b)
{
    return gw_points_equal(a->from, b->from) && gw_points_equal(a->to, b->to) &&
           a->cost == b->cost && a->one_way == b->one_way;
}

gw_status gw_scene_put_link(gw_scene *scene, const gw_link *link)
{
    gw_terrain_state *terrain = gw_get_terrain(scene);
    gw_links *links = &terrain->links;
    gw_link copy = *link; // `link` may point into the list, which can move.
    gw_status status = terrain->read_only ? GW_READ_ONLY : check_link(terrain->map, &copy);
    if (status != GW_OK)
        return status;
    uint32_t index = gw_id_table_find(&links->indexes, copy.id);
    if (index == GW_NO_INDEX) {
        status = reserve_link(links, &terrain->allocator);
        if (status != GW_OK)
            return status;
        index = links->indexes.count;
        gw_id_table_set(&links->indexes, copy.id, index);
    } else if (links_equal(get_link(links, index), &copy)) {
        return GW_OK;
    }
    *get_link(links, index) = copy;
    links->version++;
    return GW_OK;
}

gw_status gw_scene_remove_link(gw_scene *scene, uint32_t id)
{
    if (gw_scene_is_read_only(scene))
        return GW_READ_ONLY;
    gw_links *links = &gw_get_terrain(scene)->links;
    uint32_t index = gw_id_table_find(&links->indexes, id);
    if (index == GW_NO_INDEX)
        return GW_OK;
    gw_link *link = get_link(links, index);
    *link = *get_link(links, links->indexes.count - 1);
    gw_id_table_set(&links->indexes, link->id, index);
    gw_id_table_remove(&links->indexes, id);
    links->version++;
    return GW_OK;
}

uint32_t gw_scene_link_count(const gw_scene *scene)
{
    return gw_get_const_terrain(scene)->links.indexes.count;
}

const gw_link *gw_scene_link_at(const gw_scene *scene, uint32_t index)
{
    return get_link(&gw_get_const_terrain(scene)->links, index);
}

const gw_link *gw_links_find(const gw_links *links, uint32_t id)
{
    uint32_t index = gw_id_table_find(&links->indexes, id);
    return index == GW_NO_INDEX ? nullptr : get_link(links, index);
}

void gw_links_destroy(gw_links *links, const gw_allocator *allocator)
{
    gw_buffer_free(&links->list, allocator);
    gw_id_table_free(&links->indexes, allocator);
}
