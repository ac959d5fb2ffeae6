#include "scene/tick_cache.h"

#include "base/layout.h"

#include <string.h>

static const void *copy_column(gw_layout *layout, const void *column, size_t bytes)
{
    void *copy = gw_layout_take(layout, bytes);
    return copy && bytes ? memcpy(copy, column, bytes) : column;
}

#define COPY_COLUMN(column, count)                                                                 \
    ((column) = copy_column(layout, column, (count) * sizeof *(column)))

static void copy_result(gw_tick_cache *cache, gw_layout *layout)
{
    gw_tick_result *result = &cache->result;
    COPY_COLUMN(result->statuses, cache->order_count);
    COPY_COLUMN(result->moved.ids, result->moved.count);
    COPY_COLUMN(result->moved.x, result->moved.count);
    COPY_COLUMN(result->moved.y, result->moved.count);
    COPY_COLUMN(result->moved.headings, result->moved.count);
    COPY_COLUMN(result->events.ids, result->events.count);
    COPY_COLUMN(result->events.tags, result->events.count);
    COPY_COLUMN(result->events.types, result->events.count);
    COPY_COLUMN(result->events.reasons, result->events.count);
    COPY_COLUMN(result->events.others, result->events.count);
    COPY_COLUMN(result->routes.ids, result->routes.count);
    COPY_COLUMN(result->routes.counts, result->routes.count);
    COPY_COLUMN(result->routes.points, result->routes.point_count);
}

bool gw_tick_cache_detach(gw_tick_cache *cache, const gw_allocator *allocator)
{
    if (cache->state != GW_CACHE_BORROWED)
        return true;
    gw_layout layout = {};
    copy_result(cache, &layout);
    layout = (gw_layout){.block = gw_buffer_reserve(&cache->copy, allocator, layout.bytes)};
    if (!layout.block)
        return false;
    copy_result(cache, &layout);
    cache->state = GW_CACHE_COPIED;
    return true;
}
