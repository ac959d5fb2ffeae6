/// A tick: its number, its steps and its phases.
#include "agents/agent_path.h"
#include "agents/bodies.h"
#include "agents/order_fields.h"
#include "agents/path_validation.h"
#include "agents/store_check.h"
#include "scene/scene.h"
#include "scene/tick_result.h"

/// Unnumbered ticks are rejected while more events than this wait for the next numbered one.
constexpr size_t MAX_BACKLOG_EVENTS = 1 << 20;

/// Returns true if any agent reacts to others, so that time must advance in steps.
static bool needs_steps(const gw_agent_store *store)
{
    return store->trackers.count || store->steered.count || store->crowd.awake_count;
}

static uint32_t get_remaining_us(const gw_tick_context *context)
{
    const gw_agent_store *store = context->store;
    return context->tick->duration_us - (uint32_t)(store->now_us - store->tick_start_us);
}

static bool begin_step(const gw_tick_context *context)
{
    uint32_t remaining_us = get_remaining_us(context);
    bool is_stepped = remaining_us > GW_MAX_STEP_US && needs_steps(context->store);
    context->cursor->step_us = is_stepped ? GW_MAX_STEP_US : remaining_us;
    context->cursor->move_count = context->store->move_count;
    return true;
}

static gw_tick_phase end_step;

// clang-format off
static gw_tick_phase *const phases[] = {
    gw_apply_orders,
    gw_find_affected_agents,
    gw_validate_paths,
    gw_find_improvable_paths,
    gw_wake_waiting_bodies,
    begin_step,
        gw_steer_agents,
        gw_track_targets,
        gw_replan_agents,
        gw_output_routes,
        gw_advance_segments,
        gw_step_bodies,
    end_step,
    gw_report_ranges,
    gw_index_moved_agents,
    gw_update_watchers,
};
// clang-format on

/// Returns to `begin_step` while time remains, and skips that time if the scene is at rest.
static bool end_step(const gw_tick_context *context)
{
    gw_agent_store *store = context->store;
    gw_tick_cursor *cursor = context->cursor;
    if (!store->segments.count && store->move_count == cursor->move_count)
        store->now_us += get_remaining_us(context);
    if (get_remaining_us(context))
        while (phases[cursor->phase + 1] != begin_step)
            cursor->phase--;
    return true;
}

uint64_t gw_scene_next_tick(const gw_scene *scene)
{
    return scene->simulation ? scene->simulation->cache.number + 1 : 1;
}

/// Allocates all that the tick cannot do without, so that it is sure to end.
static gw_status reserve_tick(gw_simulation *simulation, const gw_tick *tick, bool is_repeated)
{
    gw_agent_store *store = &simulation->store;
    if (is_repeated && store->events.backlog_count > MAX_BACKLOG_EVENTS)
        return GW_TOO_MANY_EVENTS;
    if (!tick->number && !gw_tick_cache_detach(&simulation->cache, store->allocator))
        return GW_OUT_OF_MEMORY;
    if (is_repeated && tick->duration_us &&
        !gw_reserve_events(store, store->capacity * GW_EVENTS_PER_TICK))
        return GW_OUT_OF_MEMORY;
    bool has_statuses =
        !tick->order_count ||
        gw_buffer_reserve(&simulation->output.statuses, store->allocator, tick->order_count);
    return has_statuses ? GW_OK : GW_OUT_OF_MEMORY;
}

static gw_status begin_tick(const gw_tick_context *context, gw_simulation *simulation)
{
    gw_agent_store *store = context->store;
    const gw_tick *tick = context->tick;
    bool is_repeated = !tick->number && simulation->cache.number;
    gw_status status = reserve_tick(simulation, tick, is_repeated);
    if (status != GW_OK)
        return status;
    simulation->cursor = (gw_tick_cursor){.running = true,
                                          .number = tick->number,
                                          .duration_us = tick->duration_us,
                                          .order_count = tick->order_count};
    simulation->output.result = (gw_tick_result){};
    simulation->output.is_repeated = is_repeated;
    store->tick_start_us = store->now_us;
    while (tick->number && store->unreported_paths.count) {
        gw_agent_state *agent = &store->agents[gw_slot_queue_pop(&store->unreported_paths)];
        if (agent->generation)
            gw_mark_path_changed(store, agent);
    }
    gw_sync_edits(context);
    return GW_OK;
}

static void end_tick(const gw_tick_context *context, gw_simulation *simulation)
{
    const gw_tick *tick = context->tick;
    gw_finish_tick_result(context);
    if (tick->number)
        simulation->cache = (gw_tick_cache){.number = tick->number,
                                            .fingerprint = gw_hash_tick(tick),
                                            .order_count = tick->order_count,
                                            .result = simulation->output.result,
                                            .state = GW_CACHE_BORROWED,
                                            .copy = simulation->cache.copy};
    simulation->cursor.running = false;
#ifdef GW_VALIDATE
    GW_ASSERT(!tick->duration_us || gw_is_store_consistent(context->store));
#endif
}

static bool is_paused_tick(const gw_tick_cursor *cursor, const gw_tick *tick)
{
    return tick->number == cursor->number && tick->duration_us == cursor->duration_us &&
           tick->order_count == cursor->order_count;
}

static gw_status repeat_tick(const gw_simulation *simulation, const gw_tick *tick,
                             gw_tick_result *result)
{
    if (!simulation || simulation->cache.state == GW_CACHE_EMPTY ||
        tick->number != simulation->cache.number ||
        gw_hash_tick(tick) != simulation->cache.fingerprint)
        return GW_BAD_TICK_NUMBER;
    *result = simulation->cache.result;
    return GW_OK;
}

gw_status gw_scene_tick(gw_search *search, gw_scene *scene, const gw_tick *tick,
                        gw_tick_result *result)
{
    *result = (gw_tick_result){};
    if (gw_scene_is_read_only(scene))
        return GW_READ_ONLY;
    if (tick->duration_us > GW_MAX_DURATION_US)
        return GW_BAD_DURATION;
    bool is_paused = scene->simulation && scene->simulation->cursor.running;
    if (is_paused && !is_paused_tick(&scene->simulation->cursor, tick))
        return GW_BAD_TICK_NUMBER;
    if (tick->number && tick->number != gw_scene_next_tick(scene))
        return repeat_tick(scene->simulation, tick, result);
    if (!gw_ensure_simulation(scene))
        return GW_OUT_OF_MEMORY;

    gw_simulation *simulation = scene->simulation;
    gw_tick_cursor *cursor = &simulation->cursor;
    gw_tick_context context = {search, scene,  &scene->terrain,    &simulation->store,
                               tick,   cursor, &simulation->output};
    gw_status status = is_paused ? GW_OK : begin_tick(&context, simulation);
    if (status != GW_OK)
        return status;
    for (; cursor->phase < sizeof phases / sizeof *phases; cursor->phase++) {
        if (!phases[cursor->phase](&context))
            return GW_OVER_BUDGET;
        cursor->item = 0;
    }
    end_tick(&context, simulation);
    *result = simulation->output.result;
    return GW_OK;
}
