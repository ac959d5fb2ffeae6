/// Snapshots: a scene's exact state as bytes, the same on every CPU and readable by later releases.
#pragma once

#include <gridwalk/scene.h>

/// The size of the snapshot that `gw_scene_save` would write now.
GW_API size_t gw_scene_snapshot_size(const gw_scene *scene);

/// Writes `gw_scene_snapshot_size` bytes: the edits, obstacles, links, agents and pending events,
/// but not the map. Saving changes nothing in the scene.
GW_API void gw_scene_save(const gw_scene *scene, uint8_t *snapshot);

typedef struct gw_snapshot_info {
    uint32_t version;
    uint64_t map_hash; ///< `gw_map_info.hash` of the map that it needs.
    uint64_t next_tick;
} gw_snapshot_info;

/// Checks the header and the checksum. GW_OK, GW_BAD_SNAPSHOT or GW_NEWER_SNAPSHOT.
GW_API GW_NODISCARD gw_status gw_snapshot_describe(const uint8_t *snapshot, size_t size,
                                                   gw_snapshot_info *info);

typedef struct gw_restore_options {
    bool keep_tick_number; ///< Default: the scene continues from the snapshot's `next_tick`.
} gw_restore_options;

/// Replaces everything in `scene`, whose later ticks then equal the saved scene's bit for bit. The
/// bytes need not be trusted. After an error the scene is unchanged: GW_BAD_SNAPSHOT,
/// GW_NEWER_SNAPSHOT, GW_WRONG_MAP, GW_OUT_OF_MEMORY, or that of one of the scene's limits.
GW_API GW_NODISCARD gw_status gw_scene_restore(gw_scene *scene, const uint8_t *snapshot,
                                               size_t size, const gw_restore_options *options);
