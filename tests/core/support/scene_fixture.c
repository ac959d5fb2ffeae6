#include "scene_fixture.h"

#include <stdlib.h>
#include <string.h>

int create_scene_fixture(void **state)
{
    scene_fixture *fixture = *state = calloc(1, sizeof *fixture);
    return fixture && gw_search_create(&(gw_search_def){}, &fixture->search) == GW_OK ? 0 : -1;
}

int destroy_scene_fixture(void **state)
{
    scene_fixture *fixture = *state;
    for (size_t i = 0; i < fixture->scene_count; i++)
        gw_scene_destroy(fixture->scenes[i]);
    gw_search_destroy(fixture->search);
    free(fixture);
    return 0;
}

static gw_scene *add_scene(scene_fixture *fixture, gw_map *map)
{
    assert_true(fixture->scene_count < sizeof fixture->scenes / sizeof(void *));
    gw_scene **scene = &fixture->scenes[fixture->scene_count++];
    assert_status(gw_scene_create(&(gw_scene_def){.map = map}, scene), GW_OK);
    return *scene;
}

gw_scene *create_test_scene_with_settings(void **state, const char *picture,
                                          gw_map_settings settings)
{
    uint8_t cells[4096];
    size_t count = 0;
    assert_true(strlen(picture) <= sizeof cells);
    for (const char *symbol = picture; *symbol; symbol++) {
        if (*symbol >= '2' && *symbol <= '9') {
            settings.costs[(uint8_t)*symbol] = (float)(*symbol - '0');
            cells[count++] = (uint8_t)*symbol;
        } else if (*symbol != '\n') {
            cells[count++] = *symbol == '#' ? GW_WALL : *symbol == '~' ? GW_LOW : GW_FLOOR;
        }
    }
    int32_t width = (int32_t)strcspn(picture, "\n");
    gw_map_def def = {.width = width,
                      .height = width ? (int32_t)count / width : 0,
                      .cells = cells,
                      .settings = settings};
    assert_int_equal(def.width * def.height, count);
    gw_map *map;
    assert_status(gw_map_create(&def, &map), GW_OK);
    gw_scene *scene = add_scene(*state, map);
    gw_map_release(map);
    return scene;
}

gw_scene *create_test_scene(void **state, const char *picture)
{
    return create_test_scene_with_settings(state, picture, (gw_map_settings){});
}

gw_scene *create_sibling_scene(void **state, const gw_scene *scene)
{
    return add_scene(*state, gw_scene_map(scene));
}

void put_wall(gw_scene *scene, uint32_t id, gw_rect rect)
{
    gw_obstacle wall = {.id = id, .cover = GW_WALL, .area = {.rect = rect}};
    assert_status(gw_scene_put_obstacle(scene, &wall), GW_OK);
}
