/// Batches of paths, in which adjacent items with one goal can share their work.
#include "path/group.h"
#include "path/path.h"
#include "path/path_output.h"

static GW_DEFINE_SCRATCH(column_scratch);

typedef struct batch {
    gw_path_query query;
    const gw_segment *ends;
    size_t answered_count;
    int64_t initial_work, max_work;
    uint32_t *counts, *link_counts;
    float *lengths, *costs;
    uint8_t *statuses, *flags;
} batch;

static bool is_over_cap(const batch *self)
{
    return self->answered_count &&
           self->query.search->path_work - self->initial_work > self->max_work;
}

static gw_status answer_next_item(batch *self)
{
    if (!gw_consume_path_budget(self->query.search, GW_WORK_BATCH_ITEM))
        return GW_OVER_BUDGET;
    size_t i = self->answered_count++;
    gw_path path;
    gw_status status = gw_query_run(&self->query, self->ends[i], &path);
    if (gw_status_is_error(status) && status != GW_NOT_FINITE)
        return status;
    self->statuses[i] = (uint8_t)status;
    self->flags[i] = path.flags;
    self->counts[i] = path.count;
    self->link_counts[i] = path.link_count;
    self->lengths[i] = path.length;
    self->costs[i] = path.cost;
    self->query.output_point_count += path.count;
    self->query.output_link_count += path.link_count;
    return GW_OK;
}

/// Returns the bounding box of the starts that are on the map, or of `goal` if none is.
static gw_box get_start_bounds(const batch *self, size_t first, size_t end, gw_cell goal)
{
    gw_box box = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (size_t i = first; i < end; i++) {
        gw_fixed position;
        if (gw_locate_point(&self->query.movement.view.transform, self->ends[i].from, &position))
            box = gw_box_extend(box, gw_fixed_to_cell(position));
    }
    return box.low.x <= box.high.x ? box : (gw_box){goal, goal};
}

/// Answers the items up to `end`, which have one goal: each with its own search, until that has
/// cost so much that continuing would cost more than one search back from the goal.
static gw_status answer_group(batch *self, size_t end)
{
    gw_path_query *query = &self->query;
    size_t first = self->answered_count;
    gw_fixed goal;
    gw_locate_point(&query->movement.view.transform, self->ends[first].to, &goal);
    gw_path_group group = {.starts = get_start_bounds(self, first, end, gw_fixed_to_cell(goal)),
                           .failed_region = GW_NO_INDEX};
    gw_box bounds = gw_box_extend(group.starts, gw_fixed_to_cell(goal));
    int64_t shared_work = (int64_t)(bounds.high.x - bounds.low.x + 1) *
                          (bounds.high.y - bounds.low.y + 1) * GW_WORK_BACKWARD_SEARCH_CELL;

    int64_t work_before = query->search->path_work;
    gw_status status = GW_OK;
    query->group = &group;
    for (size_t i = first; i < end && status == GW_OK && !is_over_cap(self); i++) {
        int64_t spent = query->search->path_work - work_before;
        group.should_share_search |=
            i > first && spent / (int64_t)(i - first) > shared_work / (int64_t)(end - i);
        status = answer_next_item(self);
    }
    query->group = nullptr;
    return status;
}

/// Returns one past the last item that can be in a group with the next one.
static size_t find_group_end(const batch *self, size_t count)
{
    size_t end = self->answered_count + 1;
    gw_point goal = self->ends[self->answered_count].to;
    // Which cells `avoid` masks depends on the start, so each item has a different grid.
    while (end < count && gw_points_equal(self->ends[end].to, goal) &&
           !self->query.options->avoid_count)
        end++;
    return end;
}

static bool reserve_columns(batch *self, size_t count)
{
    constexpr size_t ITEM_BYTES = 2 * sizeof(uint32_t) + 2 * sizeof(float) + 2;
    self->counts = gw_scratch_reserve(self->query.search, &column_scratch, count * ITEM_BYTES);
    if (!self->counts)
        return false;
    self->link_counts = self->counts + count;
    self->lengths = (float *)(self->link_counts + count);
    self->costs = self->lengths + count;
    self->statuses = (uint8_t *)(self->costs + count);
    self->flags = self->statuses + count;
    return true;
}

gw_status gw_path_find_many_capped(gw_search *search, gw_scene *scene, const gw_segment *ends,
                                   size_t count, const gw_path_options *options, int64_t max_work,
                                   gw_paths *paths, size_t *answered_count)
{
    *paths = (gw_paths){};
    *answered_count = 0;
    batch self;
    self.ends = ends;
    self.answered_count = 0;
    self.initial_work = search->path_work;
    self.max_work = max_work;
    gw_status status = gw_query_init(&self.query, search, scene, options);
    if (status == GW_OK && !reserve_columns(&self, count))
        status = GW_OUT_OF_MEMORY;
    while (status == GW_OK && self.answered_count < count && !is_over_cap(&self)) {
        size_t end = find_group_end(&self, count);
        status = end - self.answered_count > 1 ? answer_group(&self, end) : answer_next_item(&self);
    }
    if (status != GW_OK)
        return status;
    size_t link_count = self.query.output_link_count;
    *paths = (gw_paths){
        .statuses = self.statuses,
        .flags = self.flags,
        .counts = self.counts,
        .lengths = self.lengths,
        .costs = self.costs,
        .points = gw_scratch_get(search, &gw_path_point_scratch)->buffer.data,
        .point_count = self.query.output_point_count,
        .link_counts = link_count ? self.link_counts : nullptr,
        .links = link_count ? gw_scratch_get(search, &gw_path_link_scratch)->buffer.data : nullptr,
        .link_count = link_count};
    *answered_count = self.answered_count;
    return GW_OK;
}

gw_status gw_path_find_many(gw_search *search, gw_scene *scene, const gw_segment *ends,
                            size_t count, const gw_path_options *options, gw_paths *paths)
{
    size_t answered_count;
    return gw_path_find_many_capped(search, scene, ends, count, options, INT64_MAX, paths,
                                    &answered_count);
}
