/// Every map is allocated together with a read-only scene, for queries on the map itself.
#include "scene/scene.h"

typedef struct map_with_scene {
    gw_map map;
    gw_scene scene;
} map_with_scene;

gw_status gw_map_create(const gw_map_def *def, gw_map **map)
{
    gw_status status = gw_map_build(def, sizeof(map_with_scene), map);
    if (status == GW_OK)
        gw_map_scene(*map)->terrain =
            (gw_terrain_state){.map = *map, .read_only = true, .overlay = {.map = *map}};
    return status;
}

gw_scene *gw_map_scene(gw_map *map)
{
    return &((map_with_scene *)map)->scene;
}
