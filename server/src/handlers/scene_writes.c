#include "handlers/scene_writes.h"

#include "base/work_costs.h"

#include <string.h>

uint64_t estimate_area_work(const request_context *self, const gw_area *area)
{
    if (area->cell_count)
        return WORK_PER_EDIT + area->cell_count * WORK_PER_LISTED_CELL;
    const gw_map_info *map = gw_map_describe(self->entry->map);
    gw_rect rect = area->rect;
    if (rect.width < 0 || rect.height < 0 || rect.width > map->width || rect.height > map->height)
        return WORK_PER_EDIT;
    return WORK_PER_EDIT + (uint64_t)rect.width * (uint64_t)rect.height * WORK_PER_BLOCK_CELL;
}

uint64_t estimate_removal_work(const request_context *self, size_t count)
{
    return count * self->entry->max_obstacle_work;
}

void record_obstacle_area(request_context *self, const gw_area *area)
{
    uint64_t work = estimate_area_work(self, area);
    if (work > self->entry->max_obstacle_work)
        self->entry->max_obstacle_work = work;
}

void record_item_limit(request_context *self, const uint8_t *statuses, size_t count)
{
    if (count == 0)
        return;
    if (memchr(statuses, GW_TOO_MANY_AGENTS, count))
        self->limit = SETTING_MAX_AGENTS;
    else if (memchr(statuses, GW_TOO_MANY_OBSTACLES, count))
        self->limit = SETTING_MAX_OBSTACLES;
    else if (memchr(statuses, GW_TOO_MANY_LINKS, count))
        self->limit = SETTING_MAX_LINKS;
    else if (memchr(statuses, GW_OUT_OF_MEMORY, count))
        self->limit = memory_get_last_rejection();
}
