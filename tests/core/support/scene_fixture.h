/// Small scenes drawn in a test: `#` is wall, `.` floor, `~` low, and a digit floor of that cost.
#pragma once

#include "test.h"

/// The scenes that a test has created, and a search. `*state` holds one under `scene_test`.
typedef struct scene_fixture {
    gw_search *search;
    gw_scene *scenes[8];
    size_t scene_count;
} scene_fixture;

int create_scene_fixture(void **state);
int destroy_scene_fixture(void **state);

#define scene_test(test)                                                                           \
    cmocka_unit_test_setup_teardown(test, create_scene_fixture, destroy_scene_fixture)

/// Each row ends in a newline. The scene lasts until the test ends.
gw_scene *create_test_scene(void **state, const char *picture);
gw_scene *create_test_scene_with_settings(void **state, const char *picture,
                                          gw_map_settings settings);

/// Another scene of the same map.
gw_scene *create_sibling_scene(void **state, const gw_scene *scene);

static inline gw_search *get_search(void **state)
{
    return ((scene_fixture *)*state)->search;
}

static inline gw_point get_centre(int x, int y)
{
    return (gw_point){(float)x + 0.5F, (float)y + 0.5F};
}

void put_wall(gw_scene *scene, uint32_t id, gw_rect rect);

#define OPTIONS(...) (&(gw_path_options){__VA_ARGS__})

/// To within the rounding of a position.
#define assert_near(point, expected_x, expected_y)                                                 \
    do {                                                                                           \
        assert_float_equal((point).x, (float)(expected_x), 0.006F);                                \
        assert_float_equal((point).y, (float)(expected_y), 0.006F);                                \
    } while (0)
