/// Move checks on random worlds, against a plain visibility graph and against legal walks.
#include "query/support/trials.h"
#include "query/support/visibility_graph.h"

#include <float.h>

enum { MAX_WAYPOINTS = 12, MAX_SAMPLES = 256 };

static int64_t detour_count; ///< Of the steps tested, those with no clear line.

static gw_status check_move(test_world *world, gw_search *search, gw_move move)
{
    return gw_move_check(search, world->scene, &move, &(gw_verdict){});
}

static void run_step_trial(test_world *world, gw_search *search)
{
    double cell_size = world->settings.cell_size;
    gw_point ends[2] = {world_choose_point(world)};
    gw_move move = {world_choose_mover(world), ends, 2, FLT_MAX, (float)(10 * cell_size)};
    const reference *oracle = reference_get_cached(world, move.mover);
    int32_t max_cells = random_one_in(&world->rng, 20) ? 16 : 5;
    for (int attempts = 1 + random_below(&world->rng, 12); attempts; attempts--) {
        ends[1] = get_random_point_near(world, ends[0], max_cells);
        if (is_passable_point(oracle, ends[1]) && !is_segment_free(oracle, ends[0], ends[1]))
            break;
    }
    gw_status status = check_move(world, search, move);
    if (!is_passable_point(oracle, ends[0]) || !is_passable_point(oracle, ends[1])) {
        assert_true(status == GW_BLOCKED || status == GW_OFF_MAP);
        return;
    }
    double straight = get_distance(ends[0], ends[1]);
    double tolerance = 1e-5 * cell_size + 4 * FLT_EPSILON * (fabsf(ends[0].x) + fabsf(ends[0].y)) +
                       8 * FLT_EPSILON * straight;
    double max_length = straight + move.max_detour;
    bool is_clear = reference_line_is_clear(oracle, ends[0], ends[1]);
    double length =
        is_clear ? straight
                 : get_shortest_route_length(oracle, ends[0], ends[1], max_length + tolerance);
    if (length > max_length - tolerance) {
        assert_true(status == GW_BLOCKED || isfinite(length));
        return;
    }
    detour_count += !is_clear;
    move.budget = (float)(length + 1e-6 * cell_size);
    assert_status(check_move(world, search, move), GW_OK);
    move.budget = (float)fmax(length - tolerance, 0);
    assert_true(length == 0 || check_move(world, search, move) != GW_OK);
    move.budget = FLT_MAX;
    move.max_detour = (float)(length - straight + 1e-5 * cell_size);
    assert_status(check_move(world, search, move), GW_OK);
    move.max_detour = (float)(length - straight - tolerance);
    assert_true(move.max_detour <= 0 || check_move(world, search, move) == GW_BLOCKED);
}

static void test_step_is_charged_length_of_visibility_graph_route(void **state)
{
    detour_count = 0;
    run_trials(state, run_step_trial, 80);
    assert_true(detour_count > 500);
}

/// A polyline that touches no wall.
typedef struct walk {
    gw_point waypoints[MAX_WAYPOINTS];
    size_t count;
    double length;
} walk;

/// A point near `origin`, usually within a thousandth of a cell of a vertex of the mover's grid.
static gw_point get_random_waypoint(test_world *world, const reference *oracle, gw_point origin)
{
    gw_point point = get_random_point_near(world, origin, 3);
    if (random_one_in(&world->rng, 4) || !reference_is_on_map(oracle, point))
        return point;
    point = reference_get_centre(oracle, reference_get_cell(oracle, point));
    double offset = (0.5 - get_random_between(world, 0, 1e-3)) * world->settings.cell_size;
    point.x += (float)(random_one_in(&world->rng, 2) ? offset : -offset);
    point.y += (float)(random_one_in(&world->rng, 2) ? offset : -offset);
    return point;
}

static walk create_legal_walk(test_world *world, const reference *oracle, gw_point start)
{
    walk result = {{start}, 1, 0};
    for (int attempt = 0; attempt < 60 && result.count < MAX_WAYPOINTS; attempt++) {
        gw_point last = result.waypoints[result.count - 1];
        gw_point next = get_random_waypoint(world, oracle, last);
        if (is_passable_point(oracle, next) && is_segment_free(oracle, last, next)) {
            result.waypoints[result.count++] = next;
            result.length += get_distance(last, next);
        }
    }
    return result;
}

static gw_point get_point_at(const walk *route, double distance)
{
    for (size_t i = 1; i < route->count; i++) {
        gw_point a = route->waypoints[i - 1];
        gw_point b = route->waypoints[i];
        double fraction = distance / get_distance(a, b);
        if (fraction < 1)
            return (gw_point){(float)(a.x + ((double)b.x - a.x) * fraction),
                              (float)(a.y + ((double)b.y - a.y) * fraction)};
        distance -= get_distance(a, b);
    }
    return route->waypoints[route->count - 1];
}

static void run_walk_trial(test_world *world, gw_search *search)
{
    gw_point samples[MAX_SAMPLES] = {world_choose_point(world)};
    gw_move move = {.mover = world_choose_mover(world), .points = samples, .count = 1};
    const reference *oracle = reference_get_cached(world, move.mover);
    if (!is_passable_point(oracle, samples[0]))
        return;
    walk route = create_legal_walk(world, oracle, samples[0]);
    double interval = get_random_between(world, 0.05, 4) * world->settings.cell_size;
    for (double distance = 0; distance < route.length && move.count < MAX_SAMPLES;) {
        distance = fmin(distance + interval, route.length);
        gw_point previous = samples[move.count - 1];
        gw_point sample = get_point_at(&route, distance);
        if (!is_passable_point(oracle, sample))
            break; // Rounding to a float has moved it into a wall.
        detour_count += !reference_line_is_clear(oracle, previous, sample);
        samples[move.count++] = sample;
        move.budget = (float)distance;
    }
    assert_status(check_move(world, search, move), GW_OK);
}

static void test_no_sampling_of_legal_walk_is_rejected(void **state)
{
    detour_count = 0;
    run_trials(state, run_walk_trial, 40);
    assert_true(detour_count > 500);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_step_is_charged_length_of_visibility_graph_route),
        scene_test(test_no_sampling_of_legal_walk_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
