#include "base/work_costs.h"
#include "handlers/columns.h"
#include "handlers/commands.h"
#include "handlers/convert.h"
#include "handlers/entries.h"
#include "handlers/list_agents.h"
#include "handlers/snapshots.h"

typedef struct cell_edit {
    gw_area area;
    uint8_t terrain;
} cell_edit;

typedef struct edit_list {
    cell_edit *items; ///< Null while they are being counted.
    size_t count;
} edit_list;

static void add_edit(void *context, gw_rect rect, uint8_t terrain)
{
    edit_list *edits = context;
    if (edits->items)
        edits->items[edits->count] = (cell_edit){{.rect = rect}, terrain};
    edits->count++;
}

static edit_list find_edits(request_context *self)
{
    edit_list counted = {};
    gw_scene_visit_edits(self->entry->scene, add_edit, &counted);
    edit_list edits = {REQUEST_NEW_ARRAY(self, cell_edit, counted.count), 0};
    if (edits.items)
        gw_scene_visit_edits(self->entry->scene, add_edit, &edits);
    return edits;
}

static Gridwalk__V1__Area *create_area(request_context *self, const gw_area *area)
{
    Gridwalk__V1__Area *message = request_new_message(self, &gridwalk__v1__area__descriptor);
    if (message)
        area_to_wire(area, message);
    return message;
}

static void list_obstacles(request_context *self, Gridwalk__V1__SceneContents *reply)
{
    uint32_t count = gw_scene_obstacle_count(self->entry->scene);
    SET_COLUMN(reply, obstacles,
               request_new_messages(self, &gridwalk__v1__obstacle__descriptor, count), count);
    for (uint32_t i = 0; i < count && !self->arena.failed; i++) {
        const gw_obstacle *obstacle = gw_scene_obstacle_at(self->entry->scene, i);
        reply->obstacles[i]->id = obstacle->id;
        reply->obstacles[i]->cover = obstacle->cover;
        reply->obstacles[i]->area = create_area(self, &obstacle->area);
    }
}

static void list_cell_edits(request_context *self, Gridwalk__V1__SceneContents *reply)
{
    edit_list edits = find_edits(self);
    SET_COLUMN(reply, edits,
               request_new_messages(self, &gridwalk__v1__cell_edit__descriptor, edits.count),
               edits.count);
    for (size_t i = 0; i < edits.count && !self->arena.failed; i++) {
        reply->edits[i]->terrain = edits.items[i].terrain;
        reply->edits[i]->area = create_area(self, &edits.items[i].area);
    }
}

static void list_links(request_context *self, Gridwalk__V1__SceneContents *reply)
{
    uint32_t count = gw_scene_link_count(self->entry->scene);
    SET_COLUMN(reply, links, request_new_messages(self, &gridwalk__v1__link__descriptor, count),
               count);
    for (uint32_t i = 0; i < count && !self->arena.failed; i++)
        link_to_wire(gw_scene_link_at(self->entry->scene, i), reply->links[i]);
}

status_code handle_read_scene(request_context *self)
{
    const Gridwalk__V1__ReadScene *query = self->request->read_scene;
    uint64_t scene_work = memory_get_used_bytes(&self->entry->memory) * WORK_PER_SCENE_BYTE;
    if ((query->rebuild || !query->omit_edits) && !request_fits_budget(self, scene_work))
        return GW_OVER_BUDGET;
    Gridwalk__V1__SceneContents *reply = self->reply;
    reply->info = request_new_message(self, &gridwalk__v1__scene_info__descriptor);
    if (!reply->info || describe_scene(self, self->entry, reply->info) != GW_OK)
        return GW_OUT_OF_MEMORY;
    if (query->rebuild)
        return write_snapshot_groups(self, reply);
    status_code status = query->omit_agents ? GW_OK : list_agents(self, reply);
    if (status != GW_OK || query->omit_edits)
        return status;
    list_obstacles(self, reply);
    list_cell_edits(self, reply);
    list_links(self, reply);
    return request_get_memory_status(self);
}
