/// Finding agents by shape: cases, and random scenes against a loop over all agents.
#include "query/support/population.h"

#include <float.h>
#include <stdio.h>

/// `expected` lists the ids, each followed by a space.
static void assert_found(void **state, gw_scene *scene, gw_point origin, gw_find_options options,
                         const char *expected)
{
    gw_found_agents found;
    assert_status(gw_agents_find(get_search(state), scene, origin, &options, &found), GW_OK);
    char actual[64] = {};
    for (uint32_t i = 0, size = 0; i < found.count; i++)
        size += (uint32_t)snprintf(actual + size, sizeof actual - size, "%u ", found.ids[i]);
    assert_string_equal(actual, expected);
}

#define FIND(...) ((gw_find_options){__VA_ARGS__})

static void test_circle_sorts_by_distance_then_id_and_filters(void **state)
{
    gw_scene *scene = create_test_scene(state, "...#....\n"
                                               "........\n");
    gw_point origin = get_centre(2, 0);
    assert_found(state, scene, origin, FIND(.radius = 9), "");
    RUN_ORDERS(state, scene, 0, PLACE(9, 0.5F, 0.5F, GROUPS(1)), PLACE(2, 4.5F, 0.5F, GROUPS(2)),
               PLACE(5, 2.5F, 1.5F, GROUPS(6)), PLACE(1, 7.5F, 0.5F, GROUPS(0), BODY(0.5F)));
    assert_found(state, scene, origin, FIND(.radius = 4.49F), "5 2 9 ");
    assert_found(state, scene, origin, FIND(.radius = 4.5F), "5 2 9 1 ");
    assert_found(state, scene, origin, FIND(.radius = FLT_MAX, .groups = 2), "5 2 ");
    assert_found(state, scene, origin, FIND(.radius = 9, .need_sight = true, .count = 2), "5 9 ");
    RUN_ORDERS(state, scene, 0, {.type = GW_ORDER_REMOVE, .id = 5});
    assert_found(state, scene, origin, FIND(.radius = FLT_MAX), "2 9 1 ");
}

static void test_sector_and_rectangle_follow_heading(void **state)
{
    gw_scene *scene = create_test_scene(state, ".......\n.......\n.......\n.......\n.......\n");
    gw_point origin = get_centre(2, 2);
    RUN_ORDERS(state, scene, 0, PLACE(1, 5.5F, 2.5F), PLACE(2, 5.5F, 3.5F), PLACE(3, 0.5F, 2.5F),
               PLACE(4, 2.5F, 4.5F));
    assert_found(state, scene, origin, FIND(.radius = 4, .half_angle = 0.3F), "1 ");
    assert_found(state, scene, origin, FIND(.radius = 4, .half_angle = (float)M_PI_2), "4 1 2 ");
    assert_found(state, scene, origin, FIND(.radius = 4, .half_angle = 7), "3 4 1 2 ");
    assert_found(state, scene, origin, FIND(.radius = 3, .width = 2), "1 2 ");
    assert_found(state, scene, origin, FIND(.radius = 2, .width = 4, .heading = (float)M_PI_2),
                 "3 4 ");
    assert_found(state, scene, origin, FIND(.radius = 4, .half_angle = 0.1F, .heading = -9.42F),
                 "3 ");
}

static void test_invalid_arguments_are_rejected(void **state)
{
    static const struct {
        gw_point origin;
        gw_find_options options;
        gw_status expected;
    } cases[] = {
        {{NAN, 0}, {}, GW_NOT_FINITE},
        {{}, {.radius = -1}, GW_NEGATIVE},
        {{}, {.heading = INFINITY}, GW_NOT_FINITE},
        {{}, {.half_angle = -1}, GW_NEGATIVE},
        {{}, {.width = NAN}, GW_NOT_FINITE},
        {{}, {.half_angle = 1, .width = 1}, GW_BAD_RANGE},
        {{}, {.diagonals = (gw_diagonals)9}, GW_BAD_ENUM},
        {{-1, 0}, {.need_sight = true}, GW_OFF_MAP},
        {{-FLT_MAX, FLT_MAX}, {.radius = FLT_MAX, .heading = FLT_MAX, .width = FLT_MAX}, GW_OK},
    };
    gw_scene *scene = create_test_scene(state, "..\n");
    RUN_ORDERS(state, scene, 0, PLACE(1, 0.5F, 0.5F));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_status(gw_agents_find(get_search(state), scene, cases[i].origin, &cases[i].options,
                                     &(gw_found_agents){}),
                      cases[i].expected);
}

/// The distance from the shape to a position, in polar coordinates.
static double get_distance_to_shape(gw_point origin, const gw_find_options *options,
                                    gw_point position)
{
    double distance = get_distance(origin, position);
    double bearing = atan2((double)position.y - origin.y, (double)position.x - origin.x);
    double angle = fabs(remainder(bearing - options->heading, 2 * M_PI));
    if (options->width > 0)
        return hypot(
            fmax(fabs(distance * cos(angle) - options->radius / 2) - options->radius / 2, 0),
            fmax(distance * sin(angle) - options->width / 2, 0));
    angle = options->half_angle > 0 ? fmax(angle - options->half_angle, 0) : 0;
    double along_edge = distance * cos(angle);
    return hypot(along_edge - fmin(fmax(along_edge, 0), options->radius), distance * sin(angle));
}

static gw_find_options create_random_options(test_world *world)
{
    double cell_size = world->settings.cell_size;
    int32_t max_half_cells = random_one_in(&world->rng, 4) ? 300 : 30;
    gw_find_options options = {
        .radius = (float)(random_below(&world->rng, max_half_cells) * cell_size / 2)};
    int32_t shape = random_below(&world->rng, 3);
    options.heading = (float)get_random_between(world, -20, 20);
    options.half_angle = shape == 1 ? (float)get_random_between(world, 0, 3.5) : 0;
    options.width = shape == 2 ? (float)(get_random_between(world, 0, 12) * cell_size) : 0;
    options.groups = random_one_in(&world->rng, 2) ? 0 : (uint32_t)random_below(&world->rng, 8);
    options.need_sight = random_one_in(&world->rng, 3);
    options.diagonals = (gw_diagonals)random_below(&world->rng, 4);
    return options;
}

static int64_t found_total;
static gw_search *portable_search; ///< Repeats queries without vector instructions.

static void check_random_query(test_world *world, gw_search *search, gw_point origin)
{
    gw_agent agents[MAX_POPULATION];
    uint32_t agent_count = read_agents(world->scene, agents);
    gw_find_options options = create_random_options(world);
    gw_found_agents found;
    gw_status status = gw_agents_find(search, world->scene, origin, &options, &found);
    bool is_on_map = reference_is_on_map(reference_get_cached(world, (gw_mover){}), origin);
    assert_status(status, options.need_sight && !is_on_map ? GW_OFF_MAP : GW_OK);
    uint32_t ids[MAX_POPULATION];
    float distances[MAX_POPULATION];
    uint32_t listed_count = 0;
    for (uint32_t i = 0; status == GW_OK && i < agent_count; i++) {
        const gw_agent *agent = &agents[i];
        uint32_t rank = 0;
        while (rank < found.count && found.ids[rank] != agent->id)
            rank++;
        if (rank < found.count) {
            ids[rank] = agent->id;
            distances[rank] = (float)get_distance(origin, agent->position);
            listed_count++;
        }
        double gap = get_distance_to_shape(origin, &options, agent->position) - agent->body.radius;
        bool is_eligible =
            (!options.groups || options.groups & agent->body.groups) &&
            (!options.need_sight || has_sight(world, options.diagonals, origin, agent->position));
        double tolerance = 1e-9 * world->settings.cell_size;
        if (fabs(gap) > tolerance || gap == 0 || !is_eligible)
            assert_int_equal(rank < found.count, is_eligible && gap <= 0);
    }
    assert_int_equal(listed_count, found.count);
    for (uint32_t i = 1; i < listed_count; i++)
        assert_true(distances[i - 1] < distances[i] ||
                    (distances[i - 1] == distances[i] && ids[i - 1] < ids[i]));
    found_total += listed_count;
    if (listed_count < 2)
        return;
    options.count = random_one_in(&world->rng, 2) ? listed_count : listed_count / 2;
    assert_status(gw_agents_find(portable_search, world->scene, origin, &options, &found), GW_OK);
    assert_int_equal(found.count, options.count);
    assert_memory_equal(found.ids, ids, found.count * sizeof *ids);
}

static void run_find_trial(test_world *world, gw_search *search)
{
    gw_point origin = world_choose_point(world);
    for (int tick = 0; tick < 10; tick++) {
        run_random_tick(world, search, origin, random_one_in(&world->rng, 4) ? 0 : 50);
        for (int i = random_below(&world->rng, 8); i > 0; i--)
            check_random_query(world, search, get_random_point_near(world, origin, 8));
    }
}

static void test_results_equal_brute_force_while_agents_move(void **state)
{
    gw_search_def def = {.vectors = GW_VECTORS_PORTABLE};
    assert_status(gw_search_create(&def, &portable_search), GW_OK);
    run_trials(state, run_find_trial, 1);
    gw_search_destroy(portable_search);
    assert_true(found_total > 5000);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_circle_sorts_by_distance_then_id_and_filters),
        scene_test(test_sector_and_rectangle_follow_heading),
        scene_test(test_invalid_arguments_are_rejected),
        scene_test(test_results_equal_brute_force_while_agents_move),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
