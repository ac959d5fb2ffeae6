/// The queries whose items have results of a fixed size.
#include "base/work_costs.h"
#include "handlers/columns.h"
#include "handlers/commands.h"
#include "handlers/convert.h"

status_code handle_check_barriers(request_context *self)
{
    const Gridwalk__V1__CheckBarriers *query = self->request->check_barriers;
    status_code status = admit_column(self, "segments", query->n_segments, 4, WORK_PER_BARRIER);
    if (status != GW_OK)
        return status;
    size_t count = query->n_segments / 4;
    Gridwalk__V1__Statuses *reply = self->reply;
    reply->statuses = allocate_bytes(self, count);
    if (self->arena.failed)
        return GW_OUT_OF_MEMORY;
    gw_barrier_options options = {mover_from_wire(query->mover), query->max_range};
    return gw_barrier_check_many(self->thread->search, self->entry->scene,
                                 (const gw_segment *)query->segments, count, &options,
                                 reply->statuses.data);
}

static status_code allocate_hits(request_context *self, size_t count, bool has_agents)
{
    Gridwalk__V1__Hits *reply = self->reply;
    reply->statuses = allocate_bytes(self, count);
    NEW_COLUMN(self, reply, stops, 2 * count);
    NEW_COLUMN(self, reply, cells, 2 * count);
    NEW_COLUMN(self, reply, normals, 2 * count);
    NEW_COLUMN(self, reply, distances, count);
    if (has_agents) {
        reply->has_agents = allocate_bytes(self, count);
        NEW_COLUMN(self, reply, agents, count);
    }
    return request_get_memory_status(self);
}

status_code handle_cast_rays(request_context *self)
{
    const Gridwalk__V1__CastRays *query = self->request->cast_rays;
    size_t count = query->n_segments / 4;
    status_code status = admit_column(self, "segments", query->n_segments, 4, WORK_PER_QUERY);
    if (status == GW_OK)
        status = allocate_hits(self, count, query->groups);
    if (status != GW_OK)
        return status;

    Gridwalk__V1__Hits *reply = self->reply;
    const gw_segment *rays = (const gw_segment *)query->segments;
    gw_ray_options options = {mover_from_wire(query->mover), query->land, query->groups,
                              query->radius};
    for (size_t i = 0; i < count; i++) {
        gw_hit hit = {};
        status = gw_ray_cast(self->thread->search, self->entry->scene, rays[i], &options, &hit);
        if (fails_batch(status))
            return status;
        reply->statuses.data[i] = (uint8_t)status;
        ((gw_point *)reply->stops)[i] = hit.stop;
        ((gw_cell *)reply->cells)[i] = hit.cell;
        ((gw_cell *)reply->normals)[i] = hit.normal;
        reply->distances[i] = hit.distance;
        if (query->groups) {
            reply->has_agents.data[i] = hit.has_agent;
            reply->agents[i] = hit.agent;
        }
    }
    return GW_OK;
}

static status_code admit_moves(request_context *self, const Gridwalk__V1__CheckMoves *query)
{
    status_code status = check_column_size(self, "budgets", query->n_budgets, query->n_counts);
    if (status == GW_OK)
        status = check_point_counts(self, query->counts, query->n_counts, query->n_points);
    return status == GW_OK ? request_admit_batch(self, query->n_counts, WORK_PER_QUERY) : status;
}

status_code handle_check_moves(request_context *self)
{
    const Gridwalk__V1__CheckMoves *query = self->request->check_moves;
    status_code status = admit_moves(self, query);
    if (status != GW_OK)
        return status;
    size_t count = query->n_counts;
    Gridwalk__V1__Verdicts *reply = self->reply;
    reply->statuses = allocate_bytes(self, count);
    NEW_COLUMN(self, reply, indexes, count);
    NEW_COLUMN(self, reply, stops, 2 * count);
    if (self->arena.failed)
        return GW_OUT_OF_MEMORY;

    gw_move move = {.mover = mover_from_wire(query->mover),
                    .points = (const gw_point *)query->points,
                    .max_detour = query->max_detour};
    for (size_t i = 0; i < count; i++) {
        if (move.count)
            move.points += move.count;
        move.count = query->counts[i];
        move.budget = query->budgets[i];
        gw_verdict verdict = {};
        status = gw_move_check(self->thread->search, self->entry->scene, &move, &verdict);
        if (fails_batch(status))
            return status;
        reply->statuses.data[i] = (uint8_t)status;
        reply->indexes[i] = verdict.index;
        ((gw_point *)reply->stops)[i] = verdict.stop;
    }
    return GW_OK;
}

status_code handle_read_region(request_context *self)
{
    const Gridwalk__V1__ReadRegion *query = self->request->read_region;
    const gw_map_info *map = gw_map_describe(self->entry->map);
    gw_rect rect = {query->x, query->y, query->width, query->height};
    if (!rect.x && !rect.y && !rect.width && !rect.height)
        rect = (gw_rect){0, 0, map->width, map->height};
    if (rect.width <= 0 || rect.height <= 0 || rect.width > map->width || rect.height > map->height)
        return GW_BAD_AREA;
    size_t size = (size_t)rect.width * (size_t)rect.height;
    status_code status = request_admit_reply(self, size);
    if (status != GW_OK)
        return status;
    Gridwalk__V1__Region *reply = self->reply;
    reply->x = rect.x;
    reply->y = rect.y;
    reply->width = rect.width;
    reply->height = rect.height;
    reply->cells = allocate_bytes(self, size);
    if (self->arena.failed)
        return GW_OUT_OF_MEMORY;
    const gw_scene *scene = query->base_map ? gw_map_scene(self->entry->map) : self->entry->scene;
    return gw_scene_read(scene, rect, reply->cells.data);
}
