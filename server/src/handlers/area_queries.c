/// The queries about the area around each of some centres, whose results vary in size.
#include "base/work_costs.h"
#include "handlers/columns.h"
#include "handlers/commands.h"
#include "handlers/convert.h"
#include "handlers/dynamic_array.h"

status_code handle_pick_points(request_context *self)
{
    const Gridwalk__V1__PickPoints *query = self->request->pick_points;
    // An omitted count would otherwise look like an area with no free cell.
    if (query->count == 0)
        return request_fail(self, STATUS(BAD_REQUEST), "count must be at least 1");
    status_code status = admit_column(self, "centres", query->n_centres, 2, WORK_PER_QUERY);
    if (status != GW_OK)
        return status;
    size_t count = query->n_centres / 2;
    Gridwalk__V1__Points *reply = self->reply;
    reply->statuses = allocate_bytes(self, count);
    NEW_COLUMN(self, reply, counts, count);
    status = request_get_memory_status(self);

    const gw_point *centres = (const gw_point *)query->centres;
    gw_points_options options = {.mover = mover_from_wire(query->mover),
                                 .radius = query->radius,
                                 .count = query->count,
                                 .random = query->random,
                                 .seed = query->seed,
                                 .anywhere = query->anywhere};
    dynamic_array points = {};
    for (size_t i = 0; i < count && status == GW_OK; i++, options.seed++) {
        gw_points picked = {};
        gw_status item_status =
            gw_points_pick(self->thread->search, self->entry->scene, centres[i], &options, &picked);
        if (fails_batch(item_status))
            return item_status;
        reply->statuses.data[i] = (uint8_t)item_status;
        reply->counts[i] = picked.count;
        status =
            dynamic_array_append(self, &points, picked.points, picked.count * sizeof(gw_point));
    }
    SET_COLUMN(reply, points, points.values, points.size_bytes / sizeof(float));
    return status;
}

/// Admits a batch with a radius for each centre.
static status_code admit_circles(request_context *self, size_t centres_size, size_t radii_size)
{
    status_code status = admit_column(self, "centres", centres_size, 2, WORK_PER_QUERY);
    return status == GW_OK ? check_column_size(self, "radii", radii_size, centres_size / 2)
                           : status;
}

static status_code admit_shapes(request_context *self, const Gridwalk__V1__FindAgents *query)
{
    const struct {
        const char *name;
        size_t size;
    } optional_columns[] = {{"headings", query->n_headings},
                            {"half_angles", query->n_half_angles},
                            {"widths", query->n_widths},
                            {"groups", query->n_groups}};
    status_code status = admit_circles(self, query->n_centres, query->n_radii);
    for (size_t i = 0; i < COUNT_OF(optional_columns) && status == GW_OK; i++)
        if (optional_columns[i].size)
            status = check_column_size(self, optional_columns[i].name, optional_columns[i].size,
                                       query->n_radii);
    return status;
}

static gw_find_options get_find_options(const Gridwalk__V1__FindAgents *query, size_t index)
{
    return (gw_find_options){.radius = query->radii[index],
                             .heading = query->n_headings ? query->headings[index] : 0,
                             .half_angle = query->n_half_angles ? query->half_angles[index] : 0,
                             .width = query->n_widths ? query->widths[index] : 0,
                             .groups = query->n_groups ? query->groups[index] : 0,
                             .count = query->count,
                             .need_sight = query->need_sight,
                             .diagonals = (gw_diagonals)query->diagonals};
}

status_code handle_find_agents(request_context *self)
{
    const Gridwalk__V1__FindAgents *query = self->request->find_agents;
    status_code status = admit_shapes(self, query);
    if (status != GW_OK)
        return status;
    Gridwalk__V1__FoundAgents *reply = self->reply;
    reply->statuses = allocate_bytes(self, query->n_radii);
    NEW_COLUMN(self, reply, counts, query->n_radii);
    status = request_get_memory_status(self);

    const gw_point *centres = (const gw_point *)query->centres;
    dynamic_array ids = {};
    for (size_t i = 0; i < query->n_radii && status == GW_OK; i++) {
        gw_find_options options = get_find_options(query, i);
        gw_found_agents found = {};
        gw_status item_status =
            gw_agents_find(self->thread->search, self->entry->scene, centres[i], &options, &found);
        if (fails_batch(item_status))
            return item_status;
        reply->statuses.data[i] = (uint8_t)item_status;
        reply->counts[i] = found.count;
        status = dynamic_array_append(self, &ids, found.ids, found.count * sizeof *found.ids);
    }
    SET_COLUMN(reply, ids, ids.values, ids.size_bytes / sizeof(uint32_t));
    return status;
}

/// Appends the rows of `fov` without their padding.
static status_code append_bitmap(request_context *self, dynamic_array *bits, const gw_fov *fov)
{
    size_t row_size = ((size_t)fov->window.width + 7) / 8;
    status_code status = GW_OK;
    for (size_t y = 0; row_size && y < (size_t)fov->window.height && status == GW_OK; y++)
        status = dynamic_array_append(self, bits, fov->bits + y * fov->row_bytes, row_size);
    return status;
}

status_code handle_compute_views(request_context *self)
{
    const Gridwalk__V1__ComputeViews *query = self->request->compute_views;
    status_code status = admit_circles(self, query->n_centres, query->n_radii);
    if (status != GW_OK)
        return status;
    Gridwalk__V1__Views *reply = self->reply;
    reply->statuses = allocate_bytes(self, query->n_radii);
    NEW_COLUMN(self, reply, windows, 4 * query->n_radii);
    if (!reply->statuses.data || !reply->windows)
        return GW_OUT_OF_MEMORY;

    const gw_point *centres = (const gw_point *)query->centres;
    dynamic_array bits = {};
    for (size_t i = 0; i < query->n_radii && status == GW_OK; i++) {
        gw_fov_options options = {query->radii[i], (gw_diagonals)query->diagonals};
        gw_fov fov = {};
        gw_status item_status =
            gw_fov_compute(self->thread->search, self->entry->scene, centres[i], &options, &fov);
        if (fails_batch(item_status))
            return item_status;
        reply->statuses.data[i] = (uint8_t)item_status;
        ((gw_rect *)reply->windows)[i] = fov.window;
        status = append_bitmap(self, &bits, &fov);
    }
    reply->bits = make_bytes(bits.values, bits.size_bytes);
    return status;
}
