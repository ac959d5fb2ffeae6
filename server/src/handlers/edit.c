#include "base/work_costs.h"
#include "handlers/columns.h"
#include "handlers/commands.h"
#include "handlers/convert.h"
#include "handlers/scene_writes.h"

static uint64_t estimate_edit_work(request_context *self, const Gridwalk__V1__EditScene *edit)
{
    uint64_t work = (edit->n_remove_links + edit->n_put_links) * WORK_PER_EDIT;
    for (size_t i = 0; i < edit->n_set_cells; i++) {
        gw_area area = area_from_wire(edit->set_cells[i]->area);
        work += estimate_area_work(self, &area);
    }
    for (size_t i = 0; i < edit->n_put_obstacles; i++) {
        gw_area area = area_from_wire(edit->put_obstacles[i]->area);
        record_obstacle_area(self, &area);
        work += estimate_area_work(self, &area);
    }
    return work + estimate_removal_work(self, edit->n_remove_obstacles + edit->n_put_obstacles);
}

static gw_status set_cells(gw_scene *scene, const Gridwalk__V1__CellEdit *message)
{
    gw_area area = area_from_wire(message->area);
    if (message->terrain >= GW_TERRAIN_COUNT)
        return GW_BAD_TERRAIN;
    return gw_scene_set_cells(scene, &area, (uint8_t)message->terrain);
}

static gw_status put_obstacle(gw_scene *scene, const Gridwalk__V1__Obstacle *message)
{
    if (message->cover >= GW_TERRAIN_COUNT)
        return GW_BAD_COVER;
    gw_obstacle obstacle = {message->id, (uint8_t)message->cover, area_from_wire(message->area)};
    return gw_scene_put_obstacle(scene, &obstacle);
}

static void apply_edits(gw_scene *scene, const Gridwalk__V1__EditScene *edit, uint8_t *statuses)
{
    for (size_t i = 0; i < edit->n_set_cells; i++)
        *statuses++ = (uint8_t)set_cells(scene, edit->set_cells[i]);
    for (size_t i = 0; i < edit->n_remove_obstacles; i++)
        *statuses++ = (uint8_t)gw_scene_remove_obstacle(scene, edit->remove_obstacles[i]);
    for (size_t i = 0; i < edit->n_put_obstacles; i++)
        *statuses++ = (uint8_t)put_obstacle(scene, edit->put_obstacles[i]);
    for (size_t i = 0; i < edit->n_remove_links; i++)
        *statuses++ = (uint8_t)gw_scene_remove_link(scene, edit->remove_links[i]);
    for (size_t i = 0; i < edit->n_put_links; i++) {
        gw_link link = link_from_wire(edit->put_links[i]);
        *statuses++ = (uint8_t)gw_scene_put_link(scene, &link);
    }
}

status_code handle_edit_scene(request_context *self)
{
    const Gridwalk__V1__EditScene *edit = self->request->edit_scene;
    size_t count = edit->n_set_cells + edit->n_remove_obstacles + edit->n_put_obstacles +
                   edit->n_remove_links + edit->n_put_links;
    status_code status = request_admit_batch(self, count, 1);
    if (status != GW_OK)
        return status;
    if (!request_fits_budget(self, estimate_edit_work(self, edit)))
        return GW_OVER_BUDGET;
    Gridwalk__V1__Statuses *reply = self->reply;
    reply->statuses = allocate_bytes(self, count);
    if (self->arena.failed)
        return GW_OUT_OF_MEMORY;
    apply_edits(self->entry->scene, edit, reply->statuses.data);
    record_item_limit(self, reply->statuses.data, count);
    return GW_OK;
}
