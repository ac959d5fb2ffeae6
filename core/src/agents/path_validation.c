#include "agents/path_validation.h"

#include "agents/agent_path.h"
#include "agents/bodies.h"
#include "agents/lines.h"
#include "agents/motion.h"
#include "grid/grid_traversal.h"
#include "query/ray.h"
#include "terrain/mover_view.h"

constexpr uint32_t BLOCK_SLOTS = 1024;

void gw_sync_edits(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    bool is_validated = !store->dirty_cells.blocked.any && !store->validation_queue.count;
    gw_sync_dirty_cells(&store->dirty_cells, context->terrain, is_validated);
}

// The broad phase

/// Returns a bit for each side of the box from `low` to `high` that `point` lies beyond.
static unsigned get_outcode(gw_point point, gw_point low, gw_point high)
{
    return (unsigned)((point.x < low.x) | (point.x > high.x) << 1 | (point.y < low.y) << 2 |
                      (point.y > high.y) << 3);
}

/// Returns false only if the agent, and each segment that it has left, lies to one side of `box`.
static bool may_cross_box(const gw_agent_store *store, const gw_agent_state *agent, gw_box box)
{
    // In fractions of a cell: for rounding, and for the clearance that a body must restore.
    int32_t margin = 2 + (agent->body.radius > 0) * GW_FRACTIONS / 2;
    gw_grid_transform transform = gw_get_agent_transform(store, agent);
    int32_t extent = (int32_t)agent->mover.size - 1;
    gw_point low =
        gw_fixed_to_point(&transform, (gw_fixed){(box.low.x - extent) * GW_FRACTIONS - margin,
                                                 (box.low.y - extent) * GW_FRACTIONS - margin});
    gw_point high =
        gw_fixed_to_point(&transform, (gw_fixed){(box.high.x + 1) * GW_FRACTIONS + margin,
                                                 (box.high.y + 1) * GW_FRACTIONS + margin});
    unsigned from = get_outcode(gw_get_position(store, agent), low, high);
    unsigned to = get_outcode(gw_get_path_origin(store, agent), low, high);
    for (uint32_t i = gw_get_first_pending_index(store, agent); from & to && i < agent->path.count;
         i++) {
        from = to;
        to = get_outcode(gw_get_points(agent)[i], low, high);
    }
    return !(from & to);
}

/// Returns the work done.
static int64_t filter_block(gw_agent_store *store, uint32_t first, uint32_t end)
{
    uint32_t slots[BLOCK_SLOTS];
    uint32_t count = 0;
    const gw_blocked_cells blocked = store->dirty_cells.blocked;
    for (uint32_t slot = first; slot < end; slot++) {
        if (store->mask_versions[slot] < blocked.min_version)
            continue;
        slots[count] = slot;
        count += gw_coarse_masks_intersect(&store->path_masks[slot], &blocked.mask);
    }
    for (uint32_t i = 0; i < count; i++)
        __builtin_prefetch(gw_get_points(&store->agents[slots[i]]));

    int64_t work = (int64_t)(end - first) * GW_WORK_SCAN_SLOT;
    for (uint32_t i = 0; i < count; i++) {
        const gw_agent_state *agent = &store->agents[slots[i]];
        if (may_cross_box(store, agent, blocked.box))
            gw_slot_queue_push(&store->validation_queue, agent->slot);
        else if (agent->row == GW_NO_INDEX) // Its mask may still cover a path that it has walked.
            gw_update_path_mask(store, agent);
        work += GW_WORK_VALIDATE_AGENT + (int64_t)agent->path.count * GW_WORK_VALIDATE_POINT;
    }
    return work;
}

/// These come before the agents that the masks select. Masks are conservative and are not in a
/// snapshot, so they must not decide the order of the queue.
static void queue_trapped_and_linked_agents(gw_agent_store *store)
{
    const gw_dirty_cells *dirty = &store->dirty_cells;
    // An agent that has been freed must report it if it is trapped again.
    for (uint32_t i = 0; dirty->edited && i < store->trapped.count; i++)
        gw_slot_queue_push(&store->validation_queue, store->trapped.slots[i]);
    for (uint32_t i = 0; dirty->links_changed && store->pending_link_count && i < store->slot_count;
         i++)
        if (store->agents[i].path.next_link < store->agents[i].path.link_count)
            gw_slot_queue_push(&store->validation_queue, i);
}

bool gw_find_affected_agents(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    const gw_dirty_cells *dirty = &store->dirty_cells;
    if (!context->cursor->item)
        queue_trapped_and_linked_agents(store);
    while (dirty->blocked.any && context->cursor->item < store->slot_count) {
        uint32_t first = (uint32_t)context->cursor->item;
        uint32_t end =
            store->slot_count - first > BLOCK_SLOTS ? first + BLOCK_SLOTS : store->slot_count;
        context->cursor->item = end;
        if (!gw_consume_budget(context->search, filter_block(store, first, end)))
            return false;
    }
    return true;
}

// The narrow phase

/// Traverses the segment itself from the cell `current` on. A new line from the agent's rounded
/// position might clip a corner that the segment does not.
static bool is_rest_of_segment_clear(const gw_mover_view *view, gw_point from, gw_point to,
                                     gw_cell current)
{
    gw_fixed start = gw_point_to_fixed(&view->transform, from);
    gw_fixed end = gw_point_to_fixed(&view->transform, to);
    if (gw_view_line_is_clear(view, start, end))
        return true;
    gw_grid_traversal traversal = gw_traversal_start(start, end);
    bool is_ahead = gw_cells_equal(traversal.cell, current);
    while (!gw_traversal_is_done(&traversal)) {
        uint32_t neighbors = gw_bitgrid_get_neighbor_mask(view->passable, traversal.cell);
        if (!gw_step_is_passable(neighbors, gw_traversal_step(&traversal), view->mover.diagonals) &&
            is_ahead)
            return false;
        is_ahead |= gw_cells_equal(traversal.cell, current);
    }
    return is_ahead;
}

static gw_cell get_cell(const gw_mover_view *view, gw_point point)
{
    return gw_fixed_to_cell(gw_point_to_fixed(&view->transform, point));
}

/// Returns true if the link is unchanged, and the mover can stand at its exit.
static bool is_link_usable(const gw_tick_context *context, const gw_mover_view *view,
                           const gw_point *points, gw_agent_link taken)
{
    const gw_link *link = gw_links_find(&context->terrain->links, taken.id);
    if (!link || link->cost != taken.cost)
        return false;
    // Only a smooth path has the link's exact ends.
    gw_cell entry = get_cell(view, points[taken.index]),
            exit = get_cell(view, points[taken.index + 1]);
    gw_cell from = get_cell(view, link->from), to = get_cell(view, link->to);
    bool is_forward = gw_cells_equal(from, entry) && gw_cells_equal(to, exit);
    bool is_backward = gw_cells_equal(to, entry) && gw_cells_equal(from, exit);
    return (is_forward || (is_backward && !link->one_way)) && gw_view_is_passable(view, exit);
}

static bool is_path_clear(const gw_tick_context *context, const gw_mover_view *view,
                          const gw_agent_state *agent)
{
    const gw_agent_path *path = &agent->path;
    const gw_point *points = gw_get_points(agent);
    const gw_agent_link *links = gw_get_links(agent);
    uint32_t next = gw_get_next_index(context->store, agent);
    gw_point origin = gw_get_path_origin(context->store, agent);
    gw_cell current = get_cell(view, origin);
    uint32_t link = path->next_link;
    uint32_t first = gw_get_first_pending_index(context->store, agent);
    // In a loop, the current segment is walked again, whole, in the next lap.
    for (uint32_t i = first + (first < next); i < path->count; i++) {
        bool is_clear;
        if (link < path->link_count && links[link].index == i - 1)
            is_clear = is_link_usable(context, view, points, links[link++]);
        else if (i == first)
            is_clear = is_rest_of_segment_clear(view, points[i - 1], points[i], current);
        else
            is_clear = gw_is_line_clear(view, points[i - 1], points[i]);
        if (!is_clear)
            return false;
    }
    return true;
}

/// Lets a push continue at its own speed, as far as the new wall.
static gw_status shorten_push(const gw_tick_context *context, gw_agent_state *agent)
{
    gw_push push = agent->push;
    gw_segment ray = {gw_get_position(context->store, agent), push.to};
    gw_hit hit;
    gw_status status = gw_cast_terrain_ray(context->search, context->scene, ray,
                                           &(gw_ray_options){.mover = agent->mover}, &hit);
    if (gw_status_is_error(status))
        return status;
    double fraction = gw_distance(ray.from, hit.stop) / gw_distance(push.from, push.to);
    gw_start_push(context->store, agent, hit.stop,
                  gw_clamp_double(fraction, 0, 1) * push.duration_us);
    return GW_OK;
}

gw_status gw_validate_path(const gw_tick_context *context, gw_agent_state *agent)
{
    gw_agent_store *store = context->store;
    gw_mover_view view;
    gw_status status = gw_view_init(&view, context->search, context->scene, agent->mover);
    if (status != GW_OK)
        return status;
    bool was_halted = agent->validation_pending || gw_is_trapped(store, agent);
    agent->validation_pending = false;
    gw_cell current = get_cell(&view, gw_get_position(store, agent));
    if (!gw_view_is_passable(&view, current)) {
        if (!gw_is_trapped(store, agent)) {
            gw_slot_set_add(&store->trapped, agent->slot);
            gw_cancel_push(store, agent);
            gw_suspend_path(store, agent, GW_REPLAN_REPAIR);
        }
        return GW_OK;
    }
    if (gw_is_trapped(store, agent)) {
        gw_slot_set_remove(&store->trapped, agent->slot);
        gw_update_path_mask(store, agent); // It stands on cells that have only just opened.
        if (agent->order.blocked_reason == GW_START_BLOCKED)
            agent->order.blocked_reason = 0;
        if (gw_has_target(agent))
            gw_suspend_path(store, agent, GW_REPLAN_RESUME);
    }
    const gw_push *push = &agent->push;
    if (push->active && !is_rest_of_segment_clear(&view, push->from, push->to, current))
        return shorten_push(context, agent);
    if (gw_has_path(agent) && !is_path_clear(context, &view, agent))
        gw_suspend_path(store, agent, GW_REPLAN_REPAIR);
    // Waking a body changes later steps, so merely being validated must not.
    if (agent->body.radius == 0 || was_halted || gw_needs_clearance(store, agent, &view))
        gw_resume_motion(store, agent);
    return GW_OK;
}

bool gw_validate_paths(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_tick_cursor *cursor = context->cursor;
    if (!cursor->item)
        cursor->item_count = store->validation_queue.count;
    int64_t max_line_work =
        (store->transform.width + store->transform.height) / GW_WORK_LINE_CELLS_PER_UNIT;
    while (cursor->item < cursor->item_count) {
        gw_agent_state *agent = &store->agents[store->validation_queue.first];
        gw_status status = agent->generation ? gw_validate_path(context, agent) : GW_OK;
        if (status == GW_OVER_BUDGET)
            return false;
        gw_slot_queue_pop(&store->validation_queue);
        cursor->item++;
        if (status != GW_OK) {
            agent->validation_pending = true;
            gw_wake_body(store, agent);
            gw_halt_motion(store, agent);
            gw_slot_queue_push(&store->validation_queue, agent->slot);
        }
        if (!gw_consume_budget(context->search,
                               GW_WORK_VALIDATE_AGENT + max_line_work +
                                   (int64_t)agent->path.count * GW_WORK_CHECK_SEGMENT))
            return false;
    }
    return true;
}
