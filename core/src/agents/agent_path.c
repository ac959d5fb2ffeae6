#include "agents/agent_path.h"

#include "agents/active_order.h"
#include "agents/bodies.h"
#include "agents/motion.h"

/// A lap takes at least this long for each of its points, which bounds the work of a tick.
constexpr double MIN_LAP_SECONDS_PER_POINT = 0.001;

void gw_mark_path_changed(gw_agent_store *store, gw_agent_state *agent)
{
    agent->path.changed = true;
    gw_slot_queue_push(&store->changed_paths, agent->slot);
}

/// Returns the map cells that a mover of `size` may cover between two cells of its own grid.
static gw_box get_swept_box(gw_cell from, gw_cell to, int32_t size)
{
    return (gw_box){{gw_min(from.x, to.x), gw_min(from.y, to.y)},
                    {gw_max(from.x, to.x) + size - 1, gw_max(from.y, to.y) + size - 1}};
}

void gw_update_path_mask(gw_agent_store *store, const gw_agent_state *agent)
{
    gw_coarse_mask *mask = &store->path_masks[agent->slot];
    // These change course too often for a mask to pay.
    if (gw_is_body_awake(store, agent) || agent->order.type == GW_ORDER_STEER ||
        (gw_has_target(agent) && agent->body.radius == 0)) {
        memset(mask, 0xFF, sizeof *mask);
        store->mask_versions[agent->slot] = UINT64_MAX;
        return;
    }
    gw_grid_transform transform = gw_get_agent_transform(store, agent);
    int32_t size = (int32_t)agent->mover.size;
    gw_coarse_mask covered = {};
    gw_cell to = gw_fixed_to_cell(gw_point_to_fixed(&transform, gw_get_position(store, agent)));
    gw_cell from = to;
    if (agent->body.radius > 0) { // A new wall in an adjacent cell may push it.
        gw_cell low = {gw_max(to.x - 1, 0), gw_max(to.y - 1, 0)};
        gw_cell high = {gw_min(to.x + size, transform.width - 1),
                        gw_min(to.y + size, transform.height - 1)};
        gw_coarse_mask_add(&covered, &transform, (gw_box){low, high});
    }
    if (agent->push.active)
        to = gw_fixed_to_cell(gw_point_to_fixed(&transform, agent->push.to));
    gw_coarse_mask_add(&covered, &transform, get_swept_box(from, to, size));
    for (uint32_t i = gw_get_first_pending_index(store, agent); i < agent->path.count; i++) {
        from = to;
        to = gw_fixed_to_cell(gw_point_to_fixed(&transform, gw_get_points(agent)[i]));
        gw_coarse_mask_add(&covered, &transform, get_swept_box(from, to, size));
    }
    *mask = covered;
    store->mask_versions[agent->slot] = store->dirty_cells.version;
}

// Setting and clearing

static void update_stop(gw_agent_state *agent)
{
    gw_agent_path *path = &agent->path;
    path->stop = path->next_link < path->link_count ? gw_get_links(agent)[path->next_link].index
                                                    : path->count - 1;
}

static void drop_links(gw_agent_store *store, gw_agent_path *path)
{
    store->pending_link_count -= path->link_count - path->next_link;
    path->link_count = path->next_link = 0;
}

static void append_distinct_points(gw_agent_path *path, const gw_point *source, size_t first,
                                   size_t end)
{
    gw_point *points = path->buffer.data;
    for (size_t i = first; i < end; i++)
        if (!gw_points_equal(source[i], points[path->count - 1]))
            points[path->count++] = source[i];
}

/// The buffer's capacity allows for links after `plan->count + 1` points.
static void copy_links_and_points(gw_agent_path *path, const gw_terrain_state *terrain,
                                  const gw_planned_path *plan)
{
    gw_point *points = path->buffer.data;
    gw_agent_link *links = (gw_agent_link *)(points + plan->count + 1);
    size_t first = plan->first;
    for (uint32_t i = 0; i < plan->link_count; i++) {
        gw_path_link link = plan->links[i];
        append_distinct_points(path, plan->points, first, link.index + 1);
        links[i] = (gw_agent_link){link.id, path->count - 1,
                                   gw_links_find(&terrain->links, link.id)->cost};
        points[path->count++] = plan->points[link.index + 1];
        first = link.index + 2;
    }
    append_distinct_points(path, plan->points, first, plan->count);
    path->link_count = plan->link_count;
    memmove(points + path->count, links, plan->link_count * sizeof *links);
}

float gw_get_max_loop_speed(const gw_agent_path *path)
{
    const gw_point *points = path->buffer.data;
    double length = 0;
    for (uint32_t i = path->loop_start + 1; i < path->count; i++)
        length += gw_distance(points[i - 1], points[i]);
    double min_seconds = (path->count - path->loop_start) * MIN_LAP_SECONDS_PER_POINT;
    return length > 0 ? (float)gw_clamp_double(length / min_seconds, FLT_MIN, FLT_MAX) : 0;
}

static void copy_loop(gw_agent_path *path, const gw_planned_path *plan)
{
    append_distinct_points(path, plan->points, plan->first, plan->count - plan->lap_count);
    path->loop_start = path->count - 1;
    append_distinct_points(path, plan->points, plan->count - plan->lap_count, plan->count);
    path->max_speed = gw_get_max_loop_speed(path);
}

static void copy_plan(gw_agent_store *store, const gw_terrain_state *terrain, gw_agent_state *agent,
                      const gw_planned_path *plan)
{
    gw_agent_path *path = &agent->path;
    drop_links(store, path);
    *(gw_point *)path->buffer.data = plan->start;
    path->count = path->next = 1;
    path->loop_start = 0;
    path->max_speed = 0;
    path->cost = plan->cost;
    path->outcome = (uint8_t)plan->outcome;
    if (plan->link_count)
        copy_links_and_points(path, terrain, plan);
    else if (plan->lap_count)
        copy_loop(path, plan);
    else
        append_distinct_points(path, plan->points, plan->first, plan->count);
    store->pending_link_count += path->link_count;
    update_stop(agent);
}

/// Returns true if `plan` takes the link that the agent is already waiting at.
static bool continues_link(const gw_agent_state *agent, const gw_planned_path *plan)
{
    return plan->link_count && gw_has_path(agent) && gw_is_on_link(agent) &&
           gw_get_links(agent)[agent->path.next_link].id == plan->links[0].id &&
           gw_points_equal(gw_get_points(agent)[agent->path.stop],
                           plan->points[plan->links[0].index]);
}

bool gw_set_path(gw_agent_store *store, const gw_terrain_state *terrain, gw_agent_state *agent,
                 const gw_planned_path *plan)
{
    size_t bytes = (plan->count + 1) * sizeof(gw_point) + plan->link_count * sizeof(gw_agent_link);
    gw_halt_motion(store, agent); // The row points into the buffer, which may move.
    if ((plan->link_count && !gw_reserve_events(store, plan->link_count)) ||
        !gw_buffer_reserve(&agent->path.buffer, store->allocator, bytes)) {
        gw_resume_motion(store, agent);
        return false;
    }
    bool had_points = !gw_is_path_finished(agent);
    bool keeps_waiting = continues_link(agent, plan);
    gw_planned_path remainder = *plan;
    if (keeps_waiting) {
        remainder.first = plan->links[0].index;
        remainder.start = plan->points[remainder.first];
    }
    copy_plan(store, terrain, agent, &remainder);
    agent->replan_reason = GW_REPLAN_NONE;
    gw_slot_set_remove(&store->trapped, agent->slot);
    (plan->is_unobstructed ? gw_slot_set_remove : gw_slot_set_add)(&store->improvable, agent->slot);
    if (plan->is_snapped) {
        // As a push of no length, the jump is among the next tick's moves at any speed.
        agent->position = plan->start;
        gw_update_body(store, agent);
        agent->push = (gw_push){true, plan->start, plan->start, 0};
        gw_index_agent(store, agent);
    } else if (!gw_is_path_finished(agent) && !agent->push.active && !keeps_waiting) {
        gw_start_first_segment(store, agent);
    }
    if (had_points || !gw_is_path_finished(agent) || plan->is_snapped) {
        gw_mark_path_changed(store, agent);
        gw_update_path_mask(store, agent);
    }
    gw_resume_motion(store, agent);
    return true;
}

void gw_clear_path(gw_agent_store *store, gw_agent_state *agent, gw_status outcome)
{
    gw_halt_motion(store, agent);
    if (!gw_is_path_finished(agent))
        gw_mark_path_changed(store, agent);
    drop_links(store, &agent->path);
    agent->path.next = agent->path.count;
    agent->path.outcome = (uint8_t)outcome;
    agent->replan_reason = GW_REPLAN_NONE;
    gw_resume_motion(store, agent);
}

void gw_suspend_path(gw_agent_store *store, gw_agent_state *agent, gw_replan_reason reason)
{
    gw_halt_motion(store, agent);
    if (gw_has_path(agent))
        gw_mark_path_changed(store, agent);
    gw_request_replan(store, agent, reason);
    gw_resume_motion(store, agent);
}

// Advancing

void gw_reach_path_stop(gw_agent_store *store, gw_agent_state *agent)
{
    gw_agent_path *path = &agent->path;
    path->next = path->stop + 1;
    agent->segment_remaining = 1;
    if (path->max_speed > 0) {
        path->next = path->loop_start + 1;
        gw_mark_path_changed(store, agent);
    } else if (gw_is_path_finished(agent)) {
        gw_conclude_order(store, agent);
    }
}

double gw_get_link_duration_us(const gw_agent_state *agent)
{
    return gw_get_links(agent)[agent->path.next_link].cost * (GW_US_PER_SECOND / agent->speed);
}

void gw_exit_link(gw_agent_store *store, gw_agent_state *agent)
{
    gw_agent_path *path = &agent->path;
    store->pending_link_count--;
    gw_add_event(store, agent, GW_EVENT_TOOK_LINK, GW_OK,
                 gw_get_links(agent)[path->next_link++].id);
    agent->position = gw_get_points(agent)[path->next++];
    agent->segment_remaining = 1;
    update_stop(agent);
    gw_mark_path_changed(store, agent);
    if (gw_is_path_finished(agent))
        gw_conclude_order(store, agent);
}

// Pushes

void gw_start_push(gw_agent_store *store, gw_agent_state *agent, gw_point to, double duration_us)
{
    gw_halt_motion(store, agent);
    agent->push = (gw_push){true, gw_get_position(store, agent), to, duration_us};
    agent->segment_remaining = 1;
    gw_slot_set_remove(&store->trapped, agent->slot);
    if (agent->order.type && agent->order.type != GW_ORDER_STEER)
        gw_request_replan(store, agent, GW_REPLAN_RESUME);
    gw_mark_path_changed(store, agent);
    gw_update_path_mask(store, agent);
    gw_resume_motion(store, agent);
}

void gw_finish_push(gw_agent_store *store, gw_agent_state *agent)
{
    agent->push.active = false;
    agent->segment_remaining = 1;
    if (gw_is_path_finished(agent))
        gw_conclude_order(store, agent);
}

void gw_cancel_push(gw_agent_store *store, gw_agent_state *agent)
{
    gw_halt_motion(store, agent);
    if (agent->push.active)
        gw_mark_path_changed(store, agent);
    agent->push.active = false;
}
