/// Line-of-sight tests, singly and in batches.
#include "grid/line_kernels.h"
#include "terrain/mover_view.h"

#include <gridwalk/query.h>

typedef struct barrier_checker {
    gw_search *search;
    gw_mover_view view;
    double max_range;
} barrier_checker;

static gw_status init_checker(barrier_checker *self, gw_search *search, gw_scene *scene,
                              const gw_barrier_options *options)
{
    float range = options->max_range != 0 ? options->max_range
                                          : gw_get_terrain(scene)->map->info.settings.max_range;
    self->search = search;
    self->max_range = range != 0 ? range : INFINITY;
    gw_status status = gw_check_non_negative(range);
    return status == GW_OK ? gw_view_init(&self->view, search, scene, options->mover) : status;
}

static gw_status check_line(const barrier_checker *self, gw_segment segment)
{
    gw_fixed from;
    gw_fixed to;
    int32_t status =
        gw_classify_trivial_line(&self->view.transform, self->max_range, segment, &from, &to);
    if (status)
        return (gw_status)status;
    if (!gw_consume_budget(self->search, gw_get_line_work(&self->view, from, to)))
        return GW_OVER_BUDGET;
    return gw_view_line_is_clear(&self->view, from, to) ? GW_CLEAR : GW_BLOCKED;
}

gw_status gw_barrier_check(gw_search *search, gw_scene *scene, gw_segment segment,
                           const gw_barrier_options *options)
{
    barrier_checker self;
    gw_status status = init_checker(&self, search, scene, options);
    return status == GW_OK ? check_line(&self, segment) : status;
}

/// Tests a batch with the vector kernel. Returns a bit for each line that it left undecided.
static uint64_t check_batch(const barrier_checker *self, const gw_segment *segments, size_t count,
                            uint8_t *statuses)
{
    enum { MIN_BATCH_LINES = 4 };
    if (count < MIN_BATCH_LINES)
        return gw_low_bits((int32_t)count);
    const gw_mover_view *view = &self->view;
    gw_line_batch batch = {view->passable, view->transform, self->max_range, segments, count};
    uint64_t undecided = view->kernels->test_line_batch(&batch, statuses);
    for (size_t i = 0; gw_cuts_corners(view->mover.diagonals) && i < count; i++)
        undecided |= (uint64_t)(statuses[i] == GW_BLOCKED) << i;
    return undecided;
}

gw_status gw_barrier_check_many(gw_search *search, gw_scene *scene, const gw_segment *segments,
                                size_t count, const gw_barrier_options *options, uint8_t *statuses)
{
    barrier_checker self;
    gw_status status = init_checker(&self, search, scene, options);
    if (status != GW_OK)
        return status;
    for (size_t first = 0; first < count; first += GW_BATCH_LINES) {
        size_t line_count = count - first < GW_BATCH_LINES ? count - first : GW_BATCH_LINES;
        if (!gw_consume_budget(search, GW_WORK_BARRIER_LINE * (int64_t)line_count))
            return GW_OVER_BUDGET;
        uint64_t undecided = check_batch(&self, segments + first, line_count, statuses + first);
        for (; undecided; undecided &= undecided - 1) {
            size_t i = first + (size_t)__builtin_ctzll(undecided);
            status = check_line(&self, segments[i]);
            if (status == GW_OVER_BUDGET)
                return status;
            statuses[i] = (uint8_t)status;
        }
    }
    return GW_OK;
}
