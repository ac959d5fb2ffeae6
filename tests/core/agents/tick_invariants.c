#include "tick_invariants.h"

#include "tick_fixture.h"

void assert_tick_invariants(const test_world *random_world, const gw_tick_result *result)
{
    for (size_t i = 0; i < result->moved.count; i++) {
        gw_agent agent = get_agent(random_world->scene, result->moved.ids[i]);
        gw_point at = {result->moved.x[i], result->moved.y[i]};
        const reference *expected = reference_get_cached(random_world, agent.mover);
        assert_true(reference_get_cost(expected, reference_get_cell(expected, at)) > 0);
        assert_memory_equal(&agent.position, &at, sizeof at);
    }
    const gw_point *points = result->routes.points;
    for (size_t i = 0; i < result->routes.count; points += result->routes.counts[i++]) {
        gw_agent agent = get_agent(random_world->scene, result->routes.ids[i]);
        const reference *expected = reference_get_cached(random_world, agent.mover);
        for (uint32_t k = 1; k < result->routes.counts[i]; k++)
            if (!reference_line_is_clear(expected, points[k - 1], points[k]))
                fail_msg("segment %u of agent %u, from (%g, %g) to (%g, %g), is blocked", k,
                         agent.id, (double)points[k - 1].x, (double)points[k - 1].y,
                         (double)points[k].x, (double)points[k].y);
    }
}
