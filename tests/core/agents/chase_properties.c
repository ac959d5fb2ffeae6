/// A follower whose target is reachable and slower arrives, on any map and with any options.
#include "tick_fixture.h"
#include "tick_invariants.h"

#include <math.h>

enum { TARGET = 1, FOLLOWER = 2, MAX_ATTEMPTS = 40 };

typedef struct chase {
    test_world *world;
    tick_fixture fixture;
    gw_mover mover;
    float cell_size;
    gw_path_options options;
    gw_order follow;
    double length; ///< Of the paths from the follower to the target, and on through its waypoints.
} chase;

/// Draws a point that the follower's mover can walk to from `from`. Returns false if it finds none.
static bool draw_reachable_point(chase *self, gw_point from, gw_point *point, gw_path *path)
{
    gw_path_options options = {.mover = self->mover, .shape = GW_SHAPE_SMOOTH};
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        *point = world_choose_point(self->world);
        if (gw_path_find(self->fixture.search, self->world->scene, (gw_segment){from, *point},
                         &options, path) == GW_FOUND &&
            !path->link_count) {
            self->length += path->length;
            return true;
        }
    }
    return false;
}

static void draw_follow_order(chase *self)
{
    test_rng *rng = &self->world->rng;
    self->options = (gw_path_options){.shape = (gw_shape)random_below(rng, 4)};
    self->options.stop_range =
        random_one_in(rng, 4) ? 0 : (float)random_below(rng, 40) / 8 * self->cell_size;
    self->options.partial = random_one_in(rng, 3);
    self->options.need_sight = random_one_in(rng, 6);
    self->options.max_points = random_one_in(rng, 4) ? (uint32_t)random_below(rng, 4) : 0;
    self->follow = ORDER(FOLLOW, .id = FOLLOWER, .target = TARGET, .options = &self->options);
    self->follow.through_walls = random_one_in(rng, 4);
}

/// The target patrols, there and back, a path that the follower can walk too.
static bool start_chase(chase *self, float speed)
{
    gw_point start = world_choose_point(self->world), target, waypoint;
    gw_path path;
    if (!draw_reachable_point(self, start, &target, &path) ||
        !draw_reachable_point(self, target, &waypoint, &path))
        return false;
    gw_point *lap = test_malloc(2 * path.count * sizeof *lap);
    for (uint32_t i = 0; i < path.count; i++)
        lap[i] = lap[2 * path.count - 1 - i] = path.points[i];
    const gw_path_options *mover = OPTIONS(.mover = self->mover);
    give_order(&self->fixture, ORDER(PLACE, .id = TARGET, .point = target, .options = mover,
                                     .has_speed = true, .speed = 0.9F * speed));
    give_order(&self->fixture, ORDER(PLACE, .id = FOLLOWER, .point = start, .options = mover,
                                     .has_speed = true, .speed = speed));
    gw_order patrol =
        ORDER(WALK, .id = TARGET, .points = lap, .point_count = 2 * path.count, .loop = true);
    assert_status(give_order(&self->fixture, patrol), GW_OK);
    test_free(lap);
    draw_follow_order(self);
    assert_status(give_order(&self->fixture, self->follow), GW_OK);
    return true;
}

/// Returns the distance between the two movers' squares.
static double measure_gap(const chase *self)
{
    gw_agent follower = get_agent(self->world->scene, FOLLOWER);
    gw_point target = get_agent(self->world->scene, TARGET).position;
    double extent = (follower.mover.size - 1.0) * self->cell_size;
    return hypot(fmax(fabs((double)follower.position.x - target.x) - extent, 0),
                 fmax(fabs((double)follower.position.y - target.y) - extent, 0));
}

static bool run_until_arrival(chase *self, uint32_t duration_us, double timeout_s)
{
    const gw_tick_result *result = &self->fixture.result;
    for (int64_t elapsed_us = 0; (double)elapsed_us < timeout_s * 1e6; elapsed_us += duration_us) {
        gw_tick tick = {.duration_us = duration_us, .routes = true};
        assert_status(
            gw_scene_tick(self->fixture.search, self->world->scene, &tick, &self->fixture.result),
            GW_OK);
        assert_tick_invariants(self->world, result);
        for (size_t i = 0; i < result->events.count; i++) {
            if (result->events.ids[i] != FOLLOWER)
                continue;
            assert_int_equal(result->events.types[i], GW_EVENT_ARRIVED);
            return true;
        }
    }
    return false;
}

static void test_follower_of_a_reachable_slower_target_arrives_in_exact_range(void **state)
{
    static const uint32_t durations_us[] = {16667, 50000, 50000, 130000, 1000000};
    size_t chase_count = 0;
    for (uint64_t seed = 1; seed <= get_seed_count(400); seed++) {
        test_world *random_world =
            world_create(seed, (world_def){.costs = seed % 3 == 0, .scaled = seed % 2});
        reference_clear_cache();
        chase self = {.world = random_world,
                      .fixture = {.search = get_search(state), .scene = random_world->scene},
                      .mover = world_choose_mover(random_world),
                      .cell_size = (float)random_world->settings.cell_size};
        float speed = (float)(2 + random_below(&random_world->rng, 20)) * self.cell_size;
        if (start_chase(&self, speed)) {
            uint32_t duration_us = durations_us[random_below(&random_world->rng, 5)];
            // The follower gains a tenth of its speed, and a grid-aligned path is longer.
            if (!run_until_arrival(&self, duration_us, 3 + 20 * self.length / speed))
                fail_msg("seed %d: the follower never arrives", (int)seed);
            bool has_any_range = self.options.need_sight && self.options.stop_range == 0;
            assert_true(has_any_range ||
                        measure_gap(&self) <= self.options.stop_range + self.cell_size / 100);
            chase_count++;
        }
        world_destroy(random_world);
    }
    assert_true(chase_count > 100);
}

int main()
{
    const struct CMUnitTest tests[] = {
        scene_test(test_follower_of_a_reachable_slower_target_arrives_in_exact_range),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
