/// A scene's links, by id.
#pragma once

#include "base/id_table.h"

#include <gridwalk/scene.h>

typedef struct gw_links {
    gw_buffer list;      ///< Of `gw_link`.
    gw_id_table indexes; ///< From an id to its index in `list`.
    uint32_t limit;      ///< Zero for none.
    uint64_t version;    ///< Incremented by each change.
} gw_links;

/// Returns null if `id` is absent.
const gw_link *gw_links_find(const gw_links *links, uint32_t id);

void gw_links_destroy(gw_links *links, const gw_allocator *allocator);
