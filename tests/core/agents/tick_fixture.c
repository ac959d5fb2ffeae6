#include "tick_fixture.h"

#include <stdio.h>

tick_fixture create_tick_fixture(void **state, const char *picture)
{
    return (tick_fixture){.search = get_search(state), .scene = create_test_scene(state, picture)};
}

gw_status give_order(tick_fixture *self, gw_order order)
{
    gw_tick tick = {.routes = true, .orders = &order, .order_count = 1};
    assert_status(gw_scene_tick(self->search, self->scene, &tick, &self->result), GW_OK);
    return self->result.statuses[0];
}

void place_agent(tick_fixture *self, uint32_t id, gw_point point, float speed)
{
    gw_status status =
        give_order(self, ORDER(PLACE, .id = id, .point = point, .speed = speed, .has_speed = true));
    assert_status(status, GW_OK);
}

void move_agent(tick_fixture *self, uint32_t id, gw_point point, const gw_path_options *options)
{
    gw_status status = give_order(self, ORDER(MOVE, .id = id, .point = point, .options = options));
    assert_status(status, GW_FOUND);
}

void follow_agent(tick_fixture *self, uint32_t id, uint32_t target, const gw_path_options *options)
{
    assert_status(give_order(self, ORDER(FOLLOW, .id = id, .target = target, .options = options)),
                  GW_OK);
}

void run_tick_ms(tick_fixture *self, uint32_t milliseconds)
{
    gw_tick tick = {.duration_us = milliseconds * 1000, .routes = true};
    assert_status(gw_scene_tick(self->search, self->scene, &tick, &self->result), GW_OK);
}

gw_agent get_agent(const gw_scene *scene, uint32_t id)
{
    gw_agent agent = {.reason = GW_OK};
    for (uint32_t i = 0; i < gw_scene_agent_count(scene); i++) {
        gw_scene_agent_at(scene, i, &agent);
        if (agent.id == id)
            return agent;
    }
    fail_msg("there is no agent %u", id);
    return agent;
}

const char *format_events(const tick_fixture *self, bool with_reasons)
{
    static const char *const names[] = {"",         "ARRIVED",     "LEFT_RANGE",   "REROUTED",
                                        "BLOCKED",  "TARGET_GONE", "ENTERED_VIEW", "LEFT_VIEW",
                                        "TOOK_LINK"};
    static char text[400];
    const gw_tick_result *result = &self->result;
    size_t length = 0;
    text[0] = '\0';
    for (size_t i = 0; i < result->events.count && length < sizeof text; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%u %s%s%s",
                                   i ? ", " : "", result->events.ids[i],
                                   names[result->events.types[i]], with_reasons ? " " : "",
                                   with_reasons ? gw_status_name(result->events.reasons[i]) : "");
    return text;
}

static uint64_t hash_column(uint64_t hash, const void *column, size_t count, size_t item_bytes)
{
    const uint64_t prime = 0x100000001B3U;
    for (size_t i = 0; i < count * item_bytes; i++)
        hash = (hash ^ ((const uint8_t *)column)[i]) * prime;
    return (hash ^ hash >> 32 ^ count) * prime;
}

uint64_t hash_result(uint64_t hash, const gw_tick *tick, const gw_tick_result *result)
{
    hash = hash_column(hash, result->statuses, tick->order_count, 1);
    hash = hash_column(hash, result->moved.ids, result->moved.count, sizeof(uint32_t));
    hash = hash_column(hash, result->moved.x, result->moved.count, sizeof(float));
    hash = hash_column(hash, result->moved.y, result->moved.count, sizeof(float));
    hash = hash_column(hash, result->moved.headings, result->moved.count, sizeof(float));
    hash = hash_column(hash, result->events.ids, result->events.count, sizeof(uint32_t));
    hash = hash_column(hash, result->events.tags, result->events.count, sizeof(uint32_t));
    hash = hash_column(hash, result->events.types, result->events.count, 1);
    hash = hash_column(hash, result->events.reasons, result->events.count, 1);
    hash = hash_column(hash, result->events.others, result->events.count, sizeof(uint32_t));
    hash = hash_column(hash, result->routes.ids, result->routes.count, sizeof(uint32_t));
    hash = hash_column(hash, result->routes.counts, result->routes.count, sizeof(uint32_t));
    return hash_column(hash, result->routes.points, result->routes.point_count, sizeof(gw_point));
}
