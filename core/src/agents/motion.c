#include "agents/motion.h"

#include "agents/agent_path.h"
#include "agents/bodies.h"
#include "agents/heading.h"
#include "agents/lines.h"
#include "agents/tick_context.h"

constexpr uint32_t BLOCK_ROWS = 1024; ///< Few enough that a row is still cached when it turns.
constexpr double MIN_SEGMENT_US = 1.0 / 64;
constexpr double MAX_ROUNDING_ERROR = 1.5;

// Starting segments

/// Starts the row on a segment from the end of its last one. Returns the segment's duration.
GW_INLINE double set_segment(const gw_agent_store *store, uint32_t row, gw_point to,
                             double duration_us)
{
    const gw_segments *segments = &store->segments;
    gw_grid_transform transform = store->transform;
    transform.footprint_offset = segments->footprint_offsets[row] / 2.0;
    gw_fixed end = gw_point_to_fixed(&transform, to);
    segments->back_x[row] = segments->to_x[row] - end.x;
    segments->back_y[row] = segments->to_y[row] - end.y;
    segments->to_x[row] = end.x;
    segments->to_y[row] = end.y;
    duration_us = duration_us > MIN_SEGMENT_US ? duration_us : MIN_SEGMENT_US;
    segments->progress_per_us[row] = GW_SEGMENT_PROGRESS / duration_us;
    return duration_us;
}

/// Starts the row on the next segment of its path. Returns the segment's duration.
GW_INLINE double start_next_segment(const gw_agent_store *store, uint32_t row)
{
    gw_segment_cursor *cursor = &store->segments.cursors[row];
    gw_point from = *cursor->to++;
    gw_point to = *cursor->to;
    cursor->segments_after--;
    double dx = (double)to.x - from.x;
    double dy = (double)to.y - from.y;
    store->segments.headings[row] = gw_get_heading(dx, dy);
    return set_segment(store, row, to, gw_length(dx, dy) * cursor->us_per_unit);
}

/// Starts the agent's row on its push, link or path segment. Returns the whole duration of that.
static double start_current_segment(const gw_agent_store *store, const gw_agent_state *agent)
{
    const gw_segments *segments = &store->segments;
    const gw_push *push = &agent->push;
    uint32_t row = agent->row;
    const gw_point *from = push->active ? &push->from : gw_get_points(agent) + agent->path.next - 1;
    gw_grid_transform transform = gw_get_agent_transform(store, agent);
    gw_fixed start = gw_point_to_fixed(&transform, *from);
    segments->to_x[row] = start.x;
    segments->to_y[row] = start.y;
    segments->cursors[row] = (gw_segment_cursor){.slot = agent->slot};
    if (push->active) {
        if (!gw_points_equal(push->from, push->to))
            segments->headings[row] =
                gw_get_heading((double)push->to.x - from->x, (double)push->to.y - from->y);
        return set_segment(store, row, push->to, push->duration_us);
    }
    if (gw_is_on_link(agent))
        return set_segment(store, row, *from, gw_get_link_duration_us(agent));
    segments->cursors[row].to = from;
    segments->cursors[row].us_per_unit = GW_US_PER_SECOND / gw_get_path_speed(agent);
    segments->cursors[row].segments_after = agent->path.stop + 1 - agent->path.next;
    return start_next_segment(store, row);
}

void gw_add_segment_row(gw_agent_store *store, gw_agent_state *agent)
{
    gw_segments *segments = &store->segments;
    uint32_t row = agent->row = segments->count++;
    segments->ids[row] = agent->id;
    segments->x[row] = agent->position.x;
    segments->y[row] = agent->position.y;
    segments->headings[row] = agent->heading;
    segments->footprint_offsets[row] = (uint8_t)(agent->mover.size - 1);
    segments->ends_us[row] =
        store->now_us + agent->segment_remaining * start_current_segment(store, agent);
}

void gw_resume_motion(gw_agent_store *store, gw_agent_state *agent)
{
    if (gw_wake_body(store, agent) || agent->row != GW_NO_INDEX || agent->validation_pending ||
        !gw_can_move(agent))
        return;
    gw_add_segment_row(store, agent);
    agent->resumed_at_us = store->now_us;
}

void gw_start_first_segment(const gw_agent_store *store, gw_agent_state *agent)
{
    // A segment starts at a rounded position. Crediting the rounding error keeps an agent that gets
    // a new path in every tick at its true speed.
    gw_grid_transform transform = gw_get_agent_transform(store, agent);
    gw_fixed start = gw_point_to_fixed(&transform, agent->position);
    gw_fixed end = gw_point_to_fixed(&transform, gw_get_points(agent)[1]);
    double dx = end.x - start.x;
    double dy = end.y - start.y;
    double squared_length = dx * dx + dy * dy;
    gw_point error = agent->rounding_error;
    agent->segment_remaining = squared_length > 0 && !gw_is_on_link(agent)
                                   ? fmax(1 - (error.x * dx + error.y * dy) / squared_length, 0)
                                   : 1;
}

// Halting

static void remove_row(gw_agent_store *store, uint32_t row)
{
    uint32_t slot = gw_segments_remove(&store->segments, row);
    if (row < store->segments.count)
        store->agents[slot].row = row;
}

static float get_rounding_error(double exact, int32_t rounded)
{
    return (float)gw_clamp_double(exact - rounded, -MAX_ROUNDING_ERROR, MAX_ROUNDING_ERROR);
}

static void save_progress(gw_agent_store *store, gw_agent_state *agent)
{
    const gw_segments *segments = &store->segments;
    uint32_t row = agent->row;
    agent->position = gw_get_position(store, agent);
    agent->heading = segments->headings[row];
    agent->path.next = gw_get_next_index(store, agent);
    double remaining = (segments->ends_us[row] - store->now_us) * segments->progress_per_us[row] /
                       GW_SEGMENT_PROGRESS;
    agent->segment_remaining = remaining = gw_clamp_double(remaining, 0, GW_MAX_SEGMENT_REMAINING);
    gw_grid_transform transform = gw_get_agent_transform(store, agent);
    gw_fixed rounded = gw_point_to_fixed(&transform, agent->position);
    agent->rounding_error = (gw_point){
        get_rounding_error(segments->to_x[row] + segments->back_x[row] * remaining, rounded.x),
        get_rounding_error(segments->to_y[row] + segments->back_y[row] * remaining, rounded.y)};
    if (store->now_us > store->tick_start_us)
        gw_mark_moved(store, agent);
}

void gw_halt_motion(gw_agent_store *store, gw_agent_state *agent)
{
    if (agent->row == GW_NO_INDEX)
        return;
    if (agent->resumed_at_us != store->now_us)
        save_progress(store, agent);
    remove_row(store, agent->row);
    agent->row = GW_NO_INDEX;
}

// Advancing

/// For a row at the end of a push, a link or its last segment before `path.stop`. Returns the
/// duration of the segment that follows, or zero if the agent has stopped.
static double finish_segments(gw_agent_store *store, uint32_t row)
{
    const gw_segment_cursor *cursor = &store->segments.cursors[row];
    gw_agent_state *agent = &store->agents[cursor->slot];
    if (agent->push.active) {
        agent->position = agent->push.to;
        gw_finish_push(store, agent);
    } else if (gw_is_on_link(agent)) {
        gw_exit_link(store, agent);
    } else {
        agent->position = *cursor->to;
        gw_reach_path_stop(store, agent);
    }
    if (gw_can_move(agent))
        return start_current_segment(store, agent);
    agent->heading = store->segments.headings[row];
    agent->rounding_error = (gw_point){};
    agent->row = GW_NO_INDEX;
    gw_mark_moved(store, agent);
    store->scratch_slots[store->segments.finished_count++] = row;
    return 0;
}

/// Takes a row whose segment is finished on to `now_us`. Returns the number of segments finished.
GW_INLINE int64_t continue_row(gw_agent_store *store, uint32_t row, double now_us)
{
    const gw_segments *segments = &store->segments;
    int64_t finished_count = 0;
    do {
        finished_count++;
        double duration_us = segments->cursors[row].segments_after ? start_next_segment(store, row)
                                                                   : finish_segments(store, row);
        if (duration_us == 0)
            return finished_count;
        segments->ends_us[row] += duration_us;
    } while (gw_segment_is_finished(segments, row, now_us));
    gw_segment_write_position(segments, &store->transform, now_us, row);
    return finished_count;
}

/// Returns the work done.
static int64_t advance_block(gw_agent_store *store, gw_segments_kernel *advance, double now_us,
                             uint32_t first, uint32_t end)
{
    const gw_segments *segments = &store->segments;
    uint32_t ended[BLOCK_ROWS];
    uint32_t count = advance(segments, &store->transform, now_us, first, end, ended);
    // Prefetching all the paths before reading any lets their cache misses overlap.
    for (uint32_t i = 0; i < count; i++) {
        const gw_segment_cursor *cursor = &segments->cursors[ended[i]];
        __builtin_prefetch(cursor->segments_after ? (const void *)(cursor->to + 1)
                                                  : &store->agents[cursor->slot].row);
        __builtin_prefetch(&segments->headings[ended[i]], 1);
    }
    int64_t finished_count = 0;
    for (uint32_t i = 0; i < count; i++)
        finished_count += continue_row(store, ended[i], now_us);
    return (int64_t)(end - first) * GW_WORK_ADVANCE_SEGMENT +
           finished_count * GW_WORK_FINISH_SEGMENT;
}

bool gw_advance_segments(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_segments *segments = &store->segments;
    gw_tick_cursor *cursor = context->cursor;
    gw_segments_kernel *advance = gw_segments_select_kernel(context->search->vectors);
    double now_us = store->now_us + cursor->step_us;
    while (cursor->step_us && cursor->item < segments->count) {
        uint32_t first = (uint32_t)cursor->item;
        uint32_t end = segments->count - first > BLOCK_ROWS ? first + BLOCK_ROWS : segments->count;
        cursor->item = end;
        if (!gw_consume_budget(context->search, advance_block(store, advance, now_us, first, end)))
            return false;
    }
    // From the highest down, so that the row that fills a gap is never a finished one.
    while (segments->finished_count)
        remove_row(store, store->scratch_slots[--segments->finished_count]);
    store->now_us = now_us;
    return true;
}

// Predicting

static gw_point walk_path(const gw_agent_store *store, const gw_agent_state *agent, double distance)
{
    gw_point position = gw_get_position(store, agent);
    const gw_point *points = gw_get_points(agent);
    for (uint32_t i = gw_get_next_index(store, agent); i <= agent->path.stop; i++) {
        double length = gw_distance(position, points[i]);
        if (length > distance)
            return gw_interpolate(position, points[i], distance / length);
        distance -= length;
        position = points[i];
        if (i == agent->path.stop && agent->path.max_speed > 0 && length > 0)
            i = agent->path.loop_start;
    }
    return position;
}

gw_point gw_predict_position(const gw_agent_store *store, const gw_agent_state *agent,
                             uint32_t duration_us)
{
    double end_us = store->now_us + duration_us;
    gw_point position = gw_get_position(store, agent);
    if (!duration_us || gw_is_waiting_for_others(store, agent))
        return position;
    if (agent->row != GW_NO_INDEX && !gw_segment_is_finished(&store->segments, agent->row, end_us))
        return gw_segment_get_position(&store->segments, &store->transform, end_us, agent->row);
    if (agent->push.active)
        return agent->row == GW_NO_INDEX ? position : agent->push.to;
    double seconds = duration_us / GW_US_PER_SECOND;
    // A steered agent without a body has already made its move.
    if (agent->order.type == GW_ORDER_STEER && agent->body.radius > 0 && agent->speed > 0)
        return (gw_point){(float)(position.x + agent->order.point.x * seconds),
                          (float)(position.y + agent->order.point.y * seconds)};
    return gw_can_move(agent) ? walk_path(store, agent, gw_get_path_speed(agent) * seconds)
                              : position;
}
