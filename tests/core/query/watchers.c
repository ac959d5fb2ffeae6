/// Watchers: cases, and random scenes against a loop over all pairs of agents.
#include "query/support/population.h"

#include <stdio.h>
#include <string.h>

/// `expected` lists the events: "1+2 " if 2 entered the view of 1, and "1-2:REASON " if it left.
static void assert_events(gw_tick_result result, const char *expected)
{
    char actual[256] = {};
    for (size_t i = 0, size = 0; i < result.events.count; i++) {
        bool has_left = result.events.types[i] == GW_EVENT_LEFT_VIEW;
        assert_true(has_left || result.events.types[i] == GW_EVENT_ENTERED_VIEW);
        size += (size_t)snprintf(actual + size, sizeof actual - size, "%u%c%u%s%s ",
                                 result.events.ids[i], has_left ? '-' : '+',
                                 result.events.others[i], has_left ? ":" : "",
                                 has_left ? gw_status_name(result.events.reasons[i]) : "");
    }
    assert_string_equal(actual, expected);
}

static gw_tick_result advance_time(void **state, gw_scene *scene)
{
    return run_tick(get_search(state), scene, 50, nullptr, 0);
}

static void test_each_change_is_reported_once_with_reason(void **state)
{
    gw_scene *scene = create_test_scene(state, "............\n");
    assert_events(
        RUN_ORDERS(state, scene, 0, PLACE(3, 3.5F, 0.5F), PLACE(2, 4.5F, 0.5F),
                   PLACE(1, 0.5F, 0.5F, VIEW(4), .view_sight = true, .has_view_sight = true)),
        "");
    assert_events(advance_time(state, scene), "1+2 1+3 ");
    assert_events(advance_time(state, scene), "");
    put_wall(scene, 1, (gw_rect){2, 0, 1, 1});
    assert_events(RUN_ORDERS(state, scene, 50, PLACE(2, 4.6F, 0.5F)),
                  "1-2:OUT_OF_RANGE 1-3:BLOCKED ");
    assert_status(gw_scene_remove_obstacle(scene, 1), GW_OK);
    assert_events(advance_time(state, scene), "1+3 ");
    assert_events(
        RUN_ORDERS(state, scene, 50, {.type = GW_ORDER_REMOVE, .id = 3}, PLACE(4, 1.5F, 0.5F)),
        "1-3:NO_SUCH_AGENT 1+4 ");
    assert_events(RUN_ORDERS(state, scene, 50, PLACE(1, 0.5F, 0.5F, VIEW(0))), "1-4:OUT_OF_RANGE ");
}

static gw_scene *create_limited_scene(void **state, uint32_t max_in_view)
{
    gw_scene_def def = {.map = gw_scene_map(create_test_scene(state, "..........\n")),
                        .max_in_view = max_in_view};
    gw_scene *scene;
    assert_status(gw_scene_create(&def, &scene), GW_OK);
    return scene;
}

static void test_watcher_keeps_nearest_max_in_view(void **state)
{
    gw_scene *scene = create_limited_scene(state, 2);
    assert_events(RUN_ORDERS(state, scene, 50, PLACE(1, 0.5F, 0.5F, VIEW(9)), PLACE(2, 5.5F, 0.5F),
                             PLACE(3, 4.5F, 0.5F), PLACE(4, 3.5F, 0.5F)),
                  "1+3 1+4 ");
    assert_events(RUN_ORDERS(state, scene, 50, PLACE(2, 1.5F, 0.5F)), "1-3:OUT_OF_RANGE 1+2 ");
    gw_scene_destroy(scene);
}

static bool count_renewal(void *count)
{
    ++*(int64_t *)count;
    return true;
}

static void test_mutual_watchers_share_bounded_work_across_ticks(void **state)
{
    enum { COUNT = 2500, MAX_IN_VIEW = 4, WORK_UNIT = 1000000 };
    static gw_order orders[COUNT];
    gw_scene *scene = create_limited_scene(state, MAX_IN_VIEW);
    for (uint32_t i = 0; i < COUNT; i++)
        orders[i] = PLACE(i, 0.5F, 0.5F, VIEW(5));
    run_tick(get_search(state), scene, 0, orders, COUNT);
    size_t event_count = 0;
    int tick_count = 0;
    for (; event_count < (size_t)COUNT * MAX_IN_VIEW; tick_count++) {
        int64_t work = 0;
        gw_search_set_budget(get_search(state), (gw_budget){WORK_UNIT, count_renewal, &work});
        size_t count = advance_time(state, scene).events.count;
        gw_search_set_budget(get_search(state), (gw_budget){});
        assert_true(count > 0 && work < 30);
        event_count += count;
    }
    assert_int_equal(event_count, COUNT * MAX_IN_VIEW);
    assert_true(tick_count > 1);
    gw_scene_destroy(scene);
}

static void test_paused_tick_reports_same_events(void **state)
{
    gw_scene *scene = create_test_scene(state, "..........\n");
    RUN_ORDERS(state, scene, 0, PLACE(1, 0.5F, 0.5F, VIEW(3)), PLACE(2, 2.5F, 0.5F, VIEW(3)),
               PLACE(3, 4.5F, 0.5F, VIEW(3)));
    gw_tick_result result;
    int call_count = 0;
    do
        gw_search_set_budget(get_search(state), (gw_budget){.work = 1});
    while (gw_scene_tick(get_search(state), scene, &(gw_tick){.duration_us = 50000}, &result) ==
               GW_OVER_BUDGET &&
           ++call_count < 100);
    assert_in_range(call_count, 3, 99);
    assert_events(result, "1+2 2+1 2+3 3+2 ");
}

static bool is_expected_in_view(const test_world *world, const gw_agent *agent,
                                const gw_agent *other)
{
    const gw_watcher *watcher = &agent->watcher;
    double dx = (double)other->position.x - agent->position.x;
    double dy = (double)other->position.y - agent->position.y;
    return agent != other && watcher->view > 0 && watcher->view_groups & other->body.groups &&
           dx * dx + dy * dy <= pow((double)watcher->view + other->body.radius, 2) &&
           (!watcher->view_sight ||
            has_sight(world, agent->mover.diagonals, agent->position, other->position));
}

/// What a client knows from the events: by watcher id, then by the other agent's.
static bool is_reported[MAX_POPULATION][MAX_POPULATION];
static int64_t event_total;

static void apply_events(gw_tick_result result)
{
    for (size_t i = 0; i < result.events.count; i++) {
        bool has_entered = result.events.types[i] == GW_EVENT_ENTERED_VIEW;
        if (!has_entered && result.events.types[i] != GW_EVENT_LEFT_VIEW)
            continue;
        bool *is_visible = &is_reported[result.events.ids[i]][result.events.others[i]];
        assert_int_not_equal(*is_visible, has_entered);
        *is_visible = has_entered;
        event_total++;
    }
}

static void assert_reports_match_scene(const test_world *world)
{
    gw_agent agents[MAX_POPULATION];
    uint32_t count = read_agents(world->scene, agents);
    bool expected[MAX_POPULATION][MAX_POPULATION] = {};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < count; k++)
            expected[agents[i].id][agents[k].id] =
                is_expected_in_view(world, &agents[i], &agents[k]);
    assert_true(memcmp(is_reported, expected, sizeof expected) == 0);
}

static void test_events_track_brute_force_views(void **state)
{
    for (uint64_t seed = 1; seed <= get_seed_count(40); seed++) {
        test_world *world = world_create_varied(seed);
        gw_point origin = world_choose_point(world);
        memset(is_reported, 0, sizeof is_reported);
        reference_clear_cache();
        for (int tick = 0; tick < 60; tick++) {
            if (random_one_in(&world->rng, 10)) {
                assert_status(world_edit(world), GW_OK);
                reference_clear_cache();
            }
            uint32_t duration_ms = random_one_in(&world->rng, 4) ? 0 : 70;
            gw_order orders[MAX_RANDOM_ORDERS];
            size_t count = create_random_orders(world, origin, true, orders);
            for (size_t i = 0; i < count; i++)
                if (orders[i].type == GW_ORDER_REMOVE) // A removed watcher reports nothing.
                    memset(is_reported[orders[i].id], 0, sizeof *is_reported);
            apply_events(run_tick(get_search(state), world->scene, duration_ms, orders, count));
            if (duration_ms)
                assert_reports_match_scene(world);
        }
        world_destroy(world);
    }
    assert_true(event_total > 5000);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_each_change_is_reported_once_with_reason),
        scene_test(test_watcher_keeps_nearest_max_in_view),
        scene_test(test_mutual_watchers_share_bounded_work_across_ticks),
        scene_test(test_paused_tick_reports_same_events),
        scene_test(test_events_track_brute_force_views),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
