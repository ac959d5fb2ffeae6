/// A long batch is searched in chunks, so that one which exceeds its thread's budget resumes at the
/// chunk that it had reached.
#include "base/work_costs.h"
#include "handlers/columns.h"
#include "handlers/commands.h"
#include "handlers/convert.h"
#include "handlers/dynamic_array.h"

#include <string.h>

constexpr size_t MIN_CHUNK_ITEMS = 64;
constexpr size_t REPLY_BYTES_PER_PATH = 14;

typedef struct batch_progress {
    size_t done_count;
    uint8_t *statuses, *flags;
    uint32_t *counts, *link_counts;
    float *lengths, *costs;
    dynamic_array points, links;
} batch_progress;

static status_code set_link_columns(request_context *self, const gw_paths *paths, size_t count)
{
    Gridwalk__V1__Paths *reply = self->reply;
    SET_COLUMN(reply, link_counts, paths->link_counts, count);
    NEW_COLUMN(self, reply, link_ids, paths->link_count);
    NEW_COLUMN(self, reply, link_indexes, paths->link_count);
    for (size_t i = 0; i < paths->link_count && !self->arena.failed; i++) {
        reply->link_ids[i] = paths->links[i].id;
        reply->link_indexes[i] = paths->links[i].index;
    }
    return request_get_memory_status(self);
}

static status_code set_path_columns(request_context *self, const gw_paths *paths, size_t count)
{
    Gridwalk__V1__Paths *reply = self->reply;
    reply->statuses = make_bytes(paths->statuses, count);
    reply->flags = make_bytes(paths->flags, count);
    SET_COLUMN(reply, counts, paths->counts, count);
    SET_COLUMN(reply, lengths, paths->lengths, count);
    SET_COLUMN(reply, costs, paths->costs, count);
    SET_COLUMN(reply, points, paths->points, 2 * paths->point_count);
    return paths->link_count ? set_link_columns(self, paths, count) : GW_OK;
}

/// Adjacent items with one goal stay in one chunk, because they share a search.
static size_t get_chunk_size(const gw_segment *ends, size_t count)
{
    size_t size = count < MIN_CHUNK_ITEMS ? count : MIN_CHUNK_ITEMS;
    while (size < count && ends[size].to.x == ends[size - 1].to.x &&
           ends[size].to.y == ends[size - 1].to.y)
        size++;
    return size;
}

static status_code start_batch(request_context *self, size_t count)
{
    status_code status = request_admit_reply(self, count * REPLY_BYTES_PER_PATH);
    if (status != GW_OK)
        return status;
    batch_progress *progress = REQUEST_NEW_ARRAY(self, batch_progress, 1);
    uint8_t *bytes = REQUEST_NEW_ARRAY(self, uint8_t, 2 * count);
    uint32_t *integers = REQUEST_NEW_ARRAY(self, uint32_t, 2 * count);
    float *floats = REQUEST_NEW_ARRAY(self, float, 2 * count);
    if (!progress || !bytes || !integers || !floats)
        return GW_OUT_OF_MEMORY;
    *progress = (batch_progress){.statuses = bytes,
                                 .flags = bytes + count,
                                 .counts = integers,
                                 .link_counts = integers + count,
                                 .lengths = floats,
                                 .costs = floats + count};
    self->progress = progress;
    return GW_OK;
}

static status_code append_chunk(request_context *self, const gw_paths *chunk, size_t size)
{
    batch_progress *progress = self->progress;
    size_t offset = progress->done_count;
    memcpy(progress->statuses + offset, chunk->statuses, size);
    memcpy(progress->flags + offset, chunk->flags, size);
    memcpy(progress->counts + offset, chunk->counts, size * sizeof *chunk->counts);
    memcpy(progress->lengths + offset, chunk->lengths, size * sizeof *chunk->lengths);
    memcpy(progress->costs + offset, chunk->costs, size * sizeof *chunk->costs);
    if (chunk->link_count)
        memcpy(progress->link_counts + offset, chunk->link_counts, size * sizeof(uint32_t));
    else
        memset(progress->link_counts + offset, 0, size * sizeof(uint32_t));
    progress->done_count += size;
    status_code status = dynamic_array_append(self, &progress->points, chunk->points,
                                              chunk->point_count * sizeof *chunk->points);
    if (status != GW_OK)
        return status;
    return dynamic_array_append(self, &progress->links, chunk->links,
                                chunk->link_count * sizeof *chunk->links);
}

static status_code find_in_chunks(request_context *self, const gw_segment *ends, size_t count,
                                  const gw_path_options *options, gw_paths *paths)
{
    status_code status = self->progress ? GW_OK : start_batch(self, count);
    if (status != GW_OK)
        return status;
    const batch_progress *progress = self->progress;
    while (status == GW_OK && progress->done_count < count) {
        const gw_segment *chunk = ends + progress->done_count;
        size_t size = get_chunk_size(chunk, count - progress->done_count);
        status = gw_path_find_many(self->thread->search, self->entry->scene, chunk, size, options,
                                   paths);
        if (status == GW_OK)
            status = append_chunk(self, paths, size);
    }
    *paths = (gw_paths){.statuses = progress->statuses,
                        .flags = progress->flags,
                        .counts = progress->counts,
                        .lengths = progress->lengths,
                        .costs = progress->costs,
                        .points = progress->points.values,
                        .point_count = progress->points.size_bytes / sizeof(gw_point),
                        .link_counts = progress->link_counts,
                        .links = progress->links.values,
                        .link_count = progress->links.size_bytes / sizeof(gw_path_link)};
    return status;
}

status_code handle_find_paths(request_context *self)
{
    const Gridwalk__V1__FindPaths *query = self->request->find_paths;
    gw_path_options options;
    status_code status = path_options_from_wire(self, query->options, &options);
    if (status == GW_OK)
        status = admit_column(self, "segments", query->n_segments, 4, WORK_PER_QUERY);
    if (status != GW_OK)
        return status;

    const gw_segment *ends = (const gw_segment *)query->segments;
    size_t count = query->n_segments / 4;
    gw_paths paths;
    if (get_chunk_size(ends, count) == count)
        status = gw_path_find_many(self->thread->search, self->entry->scene, ends, count, &options,
                                   &paths);
    else
        status = find_in_chunks(self, ends, count, &options, &paths);
    return status == GW_OK ? set_path_columns(self, &paths, count) : status;
}
