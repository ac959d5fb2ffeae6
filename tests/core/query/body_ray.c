/// Rays against bodies: cases, and random scenes against a loop over all agents.
#include "query/support/population.h"

static const uint32_t no_agent = UINT32_MAX;

static gw_hit assert_hit(void **state, gw_scene *scene, gw_segment ray, gw_ray_options options,
                         uint32_t expected_agent)
{
    gw_hit hit;
    gw_status status = gw_ray_cast(get_search(state), scene, ray, &options, &hit);
    assert_true(status == GW_BLOCKED || (status == GW_CLEAR && !hit.has_agent));
    assert_int_equal(hit.has_agent ? hit.agent : no_agent, expected_agent);
    return hit;
}

#define RAY(...) ((gw_ray_options){__VA_ARGS__})

static void test_ray_stops_at_first_body_of_groups(void **state)
{
    gw_scene *scene = create_test_scene(state, "..........\n");
    RUN_ORDERS(state, scene, 0, PLACE(1, 2.5F, 0.5F, GROUPS(2)),
               PLACE(0, 4.5F, 0.5F, BODY(0.4F), GROUPS(2)),
               PLACE(3, 7.5F, 0.5F, BODY(0.4F), GROUPS(4)));
    gw_segment ray = {get_centre(0, 0), get_centre(9, 0)};
    assert_hit(state, scene, ray, RAY(), no_agent);
    assert_hit(state, scene, ray, RAY(.groups = 4), 3);
    gw_hit hit = assert_hit(state, scene, ray, RAY(.groups = 6, .radius = 0.1F), 0);
    assert_float_equal(hit.distance, 3.5F, 1e-6F);
    assert_near(hit.stop, 4, 0.5);
    assert_cell_equal(hit.normal, 0, 0);
    assert_status(gw_ray_cast(get_search(state), scene, ray, &RAY(.radius = NAN), &hit),
                  GW_NOT_FINITE);
}

static void test_body_at_start_is_hit_only_if_it_lies_ahead(void **state)
{
    gw_scene *scene = create_test_scene(state, "....\n");
    RUN_ORDERS(state, scene, 0, PLACE(1, 1.5F, 0.5F, BODY(0.4F)));
    assert_hit(state, scene, (gw_segment){get_centre(1, 0), get_centre(3, 0)}, RAY(.groups = 1),
               no_agent);
    assert_hit(state, scene, (gw_segment){{1.7F, 0.5F}, get_centre(3, 0)}, RAY(.groups = 1),
               no_agent);
    gw_hit hit =
        assert_hit(state, scene, (gw_segment){{1.3F, 0.5F}, get_centre(3, 0)}, RAY(.groups = 1), 1);
    assert_float_equal(hit.distance, 0, 0);
}

static void test_wide_projectile_does_not_hit_through_wall(void **state)
{
    gw_scene *scene = create_test_scene(state, "........\n"
                                               "########\n"
                                               "........\n");
    RUN_ORDERS(state, scene, 0, PLACE(1, 4.5F, 2.5F, BODY(0.4F)));
    gw_segment ray = {get_centre(0, 0), get_centre(7, 0)};
    assert_hit(state, scene, ray, RAY(.groups = 1, .radius = 2), no_agent);
    assert_status(gw_scene_set_cells(scene, &(gw_area){.rect = {4, 1, 1, 1}}, GW_LOW), GW_OK);
    assert_hit(state, scene, ray, RAY(.groups = 1, .radius = 2), 1);
}

/// The distance at which a projectile of `radius` first touches `agent`, by bisection.
static double find_contact_distance(gw_segment ray, double max_distance, double radius,
                                    const gw_agent *agent)
{
    double length = get_distance(ray.from, ray.to);
    double ux = ((double)ray.to.x - ray.from.x) / length;
    double uy = ((double)ray.to.y - ray.from.y) / length;
    double x = (double)agent->position.x - ray.from.x;
    double y = (double)agent->position.y - ray.from.y;
    double low = 0;
    double high = fmin(x * ux + y * uy, max_distance);
    if (!(x * ux + y * uy > 0) || hypot(x - high * ux, y - high * uy) > radius + agent->body.radius)
        return INFINITY;
    for (int i = 0; i < 60; i++) {
        double middle = (low + high) / 2;
        *(hypot(x - middle * ux, y - middle * uy) > radius + agent->body.radius ? &low : &high) =
            middle;
    }
    return high;
}

/// Whether no wall is within `cells` of `point` on both axes.
static bool is_far_from_walls(const test_world *world, gw_point point, int32_t cells)
{
    gw_cell middle = reference_get_cell(reference_get_cached(world, (gw_mover){}), point);
    for (int32_t y = middle.y - cells; y <= middle.y + cells; y++)
        for (int32_t x = middle.x - cells; x <= middle.x + cells; x++)
            if (world_get_terrain(world, x, y) == GW_WALL)
                return false;
    return true;
}

static int64_t hit_total;

static void check_random_ray(test_world *world, gw_search *search, gw_segment ray)
{
    double cell_size = world->settings.cell_size;
    gw_ray_options options = {.mover.flies = random_one_in(&world->rng, 2)};
    gw_hit wall;
    gw_status wall_status = gw_ray_cast(search, world->scene, ray, &options, &wall);
    options.groups = 1 + (uint32_t)random_below(&world->rng, 7);
    options.radius = random_one_in(&world->rng, 2) ? 0 : (float)(0.4 * cell_size);
    gw_hit hit;
    gw_status status = gw_ray_cast(search, world->scene, ray, &options, &hit);
    assert_status(status, hit.has_agent ? GW_BLOCKED : wall_status);
    assert_true(hit.has_agent || hit.distance == wall.distance);
    gw_agent agents[MAX_POPULATION];
    uint32_t count = wall_status == GW_START_BLOCKED ? 0 : read_agents(world->scene, agents);
    bool is_confirmed = false;
    double tolerance = 1e-4 * cell_size;
    for (uint32_t i = 0; i < count; i++) {
        const gw_agent *agent = &agents[i];
        if (agent->body.radius == 0 || !(agent->body.groups & options.groups))
            continue;
        // Tangents may go either way, so the two bounds use slightly different radii.
        double earliest =
            find_contact_distance(ray, wall.distance, options.radius + tolerance, agent);
        double latest =
            find_contact_distance(ray, wall.distance, options.radius - tolerance, agent);
        if (hit.has_agent && hit.agent == agent->id)
            is_confirmed =
                hit.distance >= earliest - tolerance && hit.distance <= latest + tolerance;
        else if (options.radius == 0 || is_far_from_walls(world, agent->position, 2))
            assert_true(hit.has_agent ? latest >= hit.distance - tolerance : isinf(latest));
    }
    assert_int_equal(is_confirmed, hit.has_agent);
    if (hit.has_agent)
        assert_true(reference_line_is_clear(reference_get_cached(world, options.mover), ray.from,
                                            hit.stop));
    hit_total += hit.has_agent;
}

static void run_ray_trial(test_world *world, gw_search *search)
{
    gw_point origin = world_choose_point(world);
    for (int tick = 0; tick < 10; tick++) {
        run_random_tick(world, search, origin, 50);
        for (int i = 0; i < 8; i++) {
            gw_segment ray = {.from = get_random_point_near(world, origin, 16)};
            ray.to = get_random_point_near(world, origin, 16);
            check_random_ray(world, search, ray);
        }
    }
}

static void test_hits_equal_brute_force_while_agents_move(void **state)
{
    run_trials(state, run_ray_trial, 1);
    assert_true(hit_total > 500);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_ray_stops_at_first_body_of_groups),
        scene_test(test_body_at_start_is_hit_only_if_it_lies_ahead),
        scene_test(test_wide_projectile_does_not_hit_through_wall),
        scene_test(test_hits_equal_brute_force_while_agents_move),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
