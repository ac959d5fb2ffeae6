/// Frees the layers that maps and scenes have derived for movers, when a memory limit is reached.
/// They are caches: otherwise queries for many kinds of mover could fill the server for good.
#pragma once

#include "dispatch/dispatcher.h"

/// Trims every scene and map that no request is using. It takes time in proportion to their number
/// and makes them derive their layers again, so it does nothing if it ran in the last second.
void reclaim_idle_entries(service *shared);

/// Trims the request's own scene, if it has locked one. If `limit` is SETTING_MAX_MEMORY, also
/// releases its map and trims the other entries. Call in a thread pool.
void reclaim_for_request(dispatcher *self, setting limit);
