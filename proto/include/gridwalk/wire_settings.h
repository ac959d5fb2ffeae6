/// Converts a map's settings between the core's struct and the schema's message.
#pragma once

#include <gridwalk/frame.h>
#include <gridwalk/map.h>

/// A MapSettings and the storage that it points to. It must not be moved once it is filled.
typedef struct gw_wire_settings {
    Gridwalk__V1__MapSettings message;
    Gridwalk__V1__TerrainCost costs[GW_TERRAIN_COUNT], *cost_list[GW_TERRAIN_COUNT];
} gw_wire_settings;

/// Fills `wire`, and returns its message.
Gridwalk__V1__MapSettings *gw_settings_to_wire(const gw_map_settings *settings,
                                               gw_wire_settings *wire);

/// A null `message` gives the defaults. Rejects only values that `settings` cannot represent;
/// `gw_map_create` validates the rest.
[[nodiscard]] gw_status gw_settings_from_wire(const Gridwalk__V1__MapSettings *message,
                                              gw_map_settings *settings);
