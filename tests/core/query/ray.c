/// Rays against the terrain: cases, and random worlds against the reference.
#include "query/support/trials.h"

static gw_hit assert_ray(void **state, gw_scene *scene, gw_segment ray, gw_ray_options options,
                         gw_status expected)
{
    gw_hit hit;
    assert_status(gw_ray_cast(get_search(state), scene, ray, &options, &hit), expected);
    return hit;
}

static const gw_ray_options walker;

static void test_ray_hits_same_cell_from_both_sides(void **state)
{
    gw_scene *scene = create_test_scene(state, ".\n.\n#\n.\n.\n.\n");
    gw_hit down = assert_ray(state, scene, (gw_segment){get_centre(0, 0), get_centre(0, 5)}, walker,
                             GW_BLOCKED);
    gw_hit up = assert_ray(state, scene, (gw_segment){get_centre(0, 5), get_centre(0, 0)}, walker,
                           GW_BLOCKED);
    assert_cell_equal(down.cell, 0, 2);
    assert_cell_equal(up.cell, 0, 2);
    assert_cell_equal(down.normal, 0, -1);
    assert_cell_equal(up.normal, 0, 1);
    assert_near(down.stop, 0.5, 1.996);
    assert_near(up.stop, 0.5, 3.004);
    assert_float_equal(down.distance, 1.5F, 0);
    assert_float_equal(up.distance, 2.5F, 0);
}

static void test_map_edge_stops_ray_of_any_length(void **state)
{
    gw_scene *scene = create_test_scene(state, "....\n....\n");
    gw_hit hit = assert_ray(state, scene, (gw_segment){get_centre(2, 0), {-3e38F, 1e38F}}, walker,
                            GW_BLOCKED);
    assert_cell_equal(hit.cell, -1, 1);
    assert_near(hit.stop, 0.004, 1.333);
    assert_ray(state, scene, (gw_segment){get_centre(-1, 0), get_centre(1, 0)}, walker,
               GW_START_BLOCKED);
    assert_ray(state, scene, (gw_segment){get_centre(0, 0), {NAN, 0}}, walker, GW_NOT_FINITE);
}

static void test_ray_into_corner_has_normal_of_blocked_faces(void **state)
{
    gw_segment diagonal = {get_centre(0, 0), get_centre(1, 1)};
    gw_scene *seam = create_test_scene(state, ".#\n#.\n");
    gw_hit both = assert_ray(state, seam, diagonal, walker, GW_BLOCKED);
    assert_cell_equal(both.normal, -1, -1);
    assert_ray(state, seam, diagonal, (gw_ray_options){.mover.diagonals = GW_DIAGONALS_ALWAYS},
               GW_CLEAR);
    gw_hit flat =
        assert_ray(state, create_test_scene(state, "..\n##\n"), diagonal, walker, GW_BLOCKED);
    assert_cell_equal(flat.normal, 0, -1);
}

static void test_large_mover_hits_cell_in_its_footprint(void **state)
{
    gw_scene *scene = create_test_scene(state, "......\n"
                                               "......\n"
                                               ".....#\n");
    gw_hit hit = assert_ray(state, scene, (gw_segment){get_centre(1, 1), get_centre(5, 1)},
                            (gw_ray_options){.mover.size = 3}, GW_BLOCKED);
    assert_cell_equal(hit.cell, 5, 2);
    assert_near(hit.stop, 3.996, 1.5);
}

static void test_land_stops_where_walker_can_stand(void **state)
{
    gw_scene *scene = create_test_scene(state, ".~.~~#\n");
    gw_ray_options landing = {.mover.flies = true, .land = true};
    gw_hit hit = assert_ray(state, scene, (gw_segment){get_centre(0, 0), get_centre(5, 0)}, landing,
                            GW_BLOCKED);
    assert_near(hit.stop, 2.996, 0.5);
    hit = assert_ray(state, scene, (gw_segment){get_centre(0, 0), get_centre(4, 0)}, landing,
                     GW_CLEAR);
    assert_near(hit.stop, 2.996, 0.5);
    assert_ray(state, scene, (gw_segment){get_centre(3, 0), get_centre(4, 0)}, landing,
               GW_START_BLOCKED);
}

static void run_ray_trial(test_world *world, gw_search *search)
{
    gw_ray_options options = {.mover = world_choose_mover(world)};
    options.land = random_one_in(&world->rng, 3);
    gw_segment ray = {.from = world_choose_point(world)};
    ray.to = world_choose_point(world);
    gw_hit hit;
    gw_status status = gw_ray_cast(search, world->scene, ray, &options, &hit);

    gw_mover landed = {.size = options.mover.size};
    bool lands = options.land && options.mover.flies;
    bool may_lack_landing =
        lands && !is_passable_point(reference_get_cached(world, landed), ray.from);
    const reference *oracle = reference_get_cached(world, options.mover);
    if (!is_passable_point(oracle, ray.from) || (may_lack_landing && status == GW_START_BLOCKED)) {
        assert_status(status, GW_START_BLOCKED);
        return;
    }
    bool clear =
        is_passable_point(oracle, ray.to) && reference_line_is_clear(oracle, ray.from, ray.to);
    assert_status(status, clear ? GW_CLEAR : GW_BLOCKED);
    assert_true(reference_line_is_clear(oracle, ray.from, hit.stop));
    assert_true(is_passable_point(lands ? reference_get_cached(world, landed) : oracle, hit.stop));
    double gap = (hit.distance - get_distance(ray.from, hit.stop)) / world->settings.cell_size;
    // No position lies within 1/256 of a grid line, so none may be on a ray that slowly crosses
    // one.
    double slope = fminf(fabsf(ray.to.x - ray.from.x), fabsf(ray.to.y - ray.from.y)) /
                   get_distance(ray.from, ray.to);
    assert_true(gap > -0.02 && (lands || gap < 0.5 || gap * slope < 2.0 / 256));
    if (clear)
        return;
    uint8_t hit_terrain = world_get_terrain(world, hit.cell.x, hit.cell.y);
    assert_true(hit_terrain == GW_WALL || (hit_terrain == GW_LOW && !options.mover.flies));
    assert_true(hit.normal.x || hit.normal.y);
    assert_true((float)hit.normal.x * (ray.to.x - ray.from.x) <= 0);
    assert_true((float)hit.normal.y * (ray.to.y - ray.from.y) <= 0);
}

static void test_ray_stops_with_clear_line_just_before_wall(void **state)
{
    run_trials(state, run_ray_trial, 150);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_ray_hits_same_cell_from_both_sides),
        scene_test(test_map_edge_stops_ray_of_any_length),
        scene_test(test_ray_into_corner_has_normal_of_blocked_faces),
        scene_test(test_large_mover_hits_cell_in_its_footprint),
        scene_test(test_land_stops_where_walker_can_stand),
        scene_test(test_ray_stops_with_clear_line_just_before_wall),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
