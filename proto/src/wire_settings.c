#include <gridwalk/wire_settings.h>

Gridwalk__V1__MapSettings *gw_settings_to_wire(const gw_map_settings *settings,
                                               gw_wire_settings *wire)
{
    Gridwalk__V1__MapSettings *message = &wire->message;
    gridwalk__v1__map_settings__init(message);
    message->cell_size = settings->cell_size;
    message->origin_x = settings->origin_x;
    message->origin_y = settings->origin_y;
    message->max_range = settings->max_range;
    message->index_off = settings->index_off;
    message->index_walkers = settings->index_walkers;
    message->index_flyers = settings->index_flyers;
    message->index_diagonals = settings->index_diagonals;
    message->costs = wire->cost_list;
    for (uint32_t terrain = GW_FIRST_COSTLY; terrain < GW_TERRAIN_COUNT; terrain++) {
        if (settings->costs[terrain] == 0)
            continue;
        Gridwalk__V1__TerrainCost *entry = &wire->costs[terrain];
        gridwalk__v1__terrain_cost__init(entry);
        entry->terrain = terrain;
        entry->cost = settings->costs[terrain];
        message->costs[message->n_costs++] = entry;
    }
    return message;
}

gw_status gw_settings_from_wire(const Gridwalk__V1__MapSettings *message, gw_map_settings *settings)
{
    *settings = (gw_map_settings){};
    if (!message)
        return GW_OK;
    if (message->index_walkers > UINT16_MAX || message->index_flyers > UINT16_MAX)
        return GW_BAD_MOVER_SIZE;
    settings->cell_size = message->cell_size;
    settings->origin_x = message->origin_x;
    settings->origin_y = message->origin_y;
    settings->max_range = message->max_range;
    settings->index_off = message->index_off;
    settings->index_walkers = (uint16_t)message->index_walkers;
    settings->index_flyers = (uint16_t)message->index_flyers;
    settings->index_diagonals = message->index_diagonals;
    for (size_t i = 0; i < message->n_costs; i++) {
        const Gridwalk__V1__TerrainCost *entry = message->costs[i];
        if (entry->terrain < GW_FIRST_COSTLY || entry->terrain >= GW_TERRAIN_COUNT)
            return GW_BAD_TERRAIN;
        if (entry->cost == 0) // In the struct, zero means no entry.
            return GW_BAD_TERRAIN_COST;
        settings->costs[entry->terrain] = entry->cost;
    }
    return GW_OK;
}
