#include "scene/snapshot/sections.h"

/// A block of edited cells within one tile.
typedef struct cell_edit {
    uint16_t x, y;
    uint8_t width, height, terrain;
} cell_edit;

static void code_cell_edit(gw_codec *codec, cell_edit *edit)
{
    GW_CODE(codec, edit->x);
    GW_CODE(codec, edit->y);
    GW_CODE_ENUM(codec, edit->width, GW_TILE);
    GW_CODE_ENUM(codec, edit->height, GW_TILE);
    GW_CODE(codec, edit->terrain);
}

static void write_cell_edit(void *codec, gw_rect rect, uint8_t terrain)
{
    gw_code_byte(codec, true, 1);
    code_cell_edit(codec, &(cell_edit){(uint16_t)rect.x, (uint16_t)rect.y, (uint8_t)rect.width,
                                       (uint8_t)rect.height, terrain});
}

/// Passes on the errors that this scene is to blame for, and takes any other for damage.
static void check_edit(gw_codec *codec, gw_status status)
{
    bool is_limit = status == GW_OUT_OF_MEMORY || status == GW_TOO_MANY_OBSTACLES ||
                    status == GW_TOO_MANY_LINKS;
    gw_codec_check(codec, status == GW_OK || is_limit ? status : GW_BAD_SNAPSHOT);
}

/// Each edit follows a byte of 1, and a byte of 0 ends them.
static void code_cell_edits(gw_codec *codec, gw_scene *scene)
{
    if (!gw_is_reading(codec))
        gw_scene_visit_edits(scene, write_cell_edit, codec);
    while (gw_code_byte(codec, false, 1)) {
        cell_edit edit = {};
        code_cell_edit(codec, &edit);
        gw_area area = {.rect = {edit.x, edit.y, edit.width, edit.height}};
        check_edit(codec, gw_scene_set_cells(scene, &area, edit.terrain));
    }
}

static void code_obstacle(gw_codec *codec, gw_scene *scene, uint32_t index, gw_buffer *cells)
{
    gw_obstacle obstacle =
        gw_is_reading(codec) ? (gw_obstacle){} : *gw_scene_obstacle_at(scene, index);
    gw_area *area = &obstacle.area;
    GW_CODE(codec, obstacle.id);
    GW_CODE(codec, obstacle.cover);
    GW_CODE(codec, area->rect);
    area->cell_count = gw_code_count(codec, area->cell_count, sizeof(gw_cell));
    size_t size = area->cell_count * sizeof(gw_cell);
    if (gw_is_reading(codec)) {
        area->cells = gw_buffer_reserve(cells, &scene->terrain.allocator, size);
        if (!gw_codec_require_memory(codec, area->cells))
            return;
    }
    if (size)
        gw_code_bytes(codec, (gw_cell *)area->cells, size);
    if (gw_is_reading(codec)) {
        check_edit(codec, gw_scene_put_obstacle(scene, &obstacle));
        gw_codec_require(codec, gw_scene_obstacle_count(scene) == index + 1);
    }
}

static void code_link(gw_codec *codec, gw_scene *scene, uint32_t index)
{
    gw_link link = gw_is_reading(codec) ? (gw_link){} : *gw_scene_link_at(scene, index);
    GW_CODE(codec, link.id);
    GW_CODE(codec, link.from);
    GW_CODE(codec, link.to);
    GW_CODE(codec, link.cost);
    GW_CODE_FLAG(codec, link.one_way);
    if (gw_is_reading(codec))
        check_edit(codec, gw_scene_put_link(scene, &link));
}

void gw_code_terrain(gw_codec *codec, gw_scene *scene)
{
    code_cell_edits(codec, scene);
    gw_buffer cells = {};
    uint32_t count = gw_code_count(codec, gw_scene_obstacle_count(scene), sizeof(gw_rect));
    for (uint32_t i = 0; i < count && codec->status == GW_OK; i++)
        code_obstacle(codec, scene, i, &cells);
    gw_buffer_free(&cells, &scene->terrain.allocator);
    count = gw_code_count(codec, gw_scene_link_count(scene), sizeof(gw_segment));
    for (uint32_t i = 0; i < count && codec->status == GW_OK; i++)
        code_link(codec, scene, i);
}

// Pending edits

/// Codes what a tile was like when the agents were last checked against it.
static void code_tile_history(gw_codec *codec, gw_tile_history *history)
{
    GW_CODE_FLAG(codec, history->is_compared);
    GW_CODE(codec, history->terrain_hash);
    if (history->is_compared)
        GW_CODE(codec, history->passable);
}

static void write_pending_tiles(gw_codec *codec, const gw_scene *scene)
{
    const gw_dirty_cells *dirty = &scene->simulation->store.dirty_cells;
    for (const gw_tile_override *changed = scene->terrain.overlay.newest;
         changed && changed->version > dirty->overlay_version; changed = changed->older) {
        uint32_t tile = (uint32_t)changed->tile;
        gw_tile_history *history = gw_find_tile_history(dirty, changed->tile);
        gw_code_byte(codec, true, 1);
        GW_CODE(codec, tile);
        code_tile_history(codec, history ? history : &(gw_tile_history){});
    }
}

static void read_pending_tile(gw_codec *codec, gw_scene *scene)
{
    gw_terrain_state *terrain = &scene->terrain;
    uint32_t tile = 0;
    GW_CODE(codec, tile);
    if (!gw_codec_require(codec, tile < (uint32_t)(terrain->map->tiles_x * terrain->map->tiles_y)))
        return;
    gw_tile_history *history = gw_ensure_tile_history(&scene->simulation->store.dirty_cells,
                                                      &terrain->allocator, (int32_t)tile);
    gw_tile_override *changed = gw_overlay_create_tile(&terrain->overlay, (int32_t)tile);
    if (!gw_codec_require_memory(codec, history && changed))
        return;
    gw_overlay_mark_changed(&terrain->overlay, changed);
    code_tile_history(codec, history);
}

void gw_code_pending_edits(gw_codec *codec, gw_scene *scene)
{
    gw_dirty_cells *dirty = &scene->simulation->store.dirty_cells;
    if (gw_is_reading(codec)) {
        gw_sync_dirty_cells(dirty, &scene->terrain, false);
        gw_clear_dirty_cells(dirty);
        gw_codec_require_memory(codec, !dirty->has_lost_history);
    } else {
        write_pending_tiles(codec, scene);
    }
    while (gw_code_byte(codec, false, 1))
        read_pending_tile(codec, scene);
    bool links_changed = dirty->links_version != scene->terrain.links.version;
    GW_CODE_FLAG(codec, links_changed);
    GW_CODE(codec, dirty->version);
    GW_CODE(codec, dirty->improved_version);
    if (gw_is_reading(codec))
        dirty->links_version -= links_changed;
    gw_codec_require(codec, dirty->version > 0 && dirty->version < INT64_MAX);
}
