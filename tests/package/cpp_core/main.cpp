// Prints the statuses of two barrier checks, with the core linked into a C++ program.
#include <gridwalk/gridwalk.h>

#include <cstdio>

int main()
{
    const uint8_t cells[] = {GW_FLOOR, GW_FLOOR, GW_WALL, GW_FLOOR};
    gw_map_def def{};
    def.width = 4;
    def.height = 1;
    def.cells = cells;
    gw_map *map = nullptr;
    const gw_search_def search_def{};
    gw_search *search = nullptr;
    if (gw_search_create(&search_def, &search) != GW_OK || gw_map_create(&def, &map) != GW_OK)
        return 1;

    const auto check_barrier = [&](float goal_x) {
        const gw_barrier_options options{};
        const gw_segment segment{{0.5F, 0.5F}, {goal_x, 0.5F}};
        return gw_status_name(gw_barrier_check(search, gw_map_scene(map), segment, &options));
    };
    std::printf("%s %s\n", check_barrier(1.5F), check_barrier(3.5F));
    gw_search_destroy(search);
    gw_map_release(map);
}
