#include "handlers/snapshots.h"

#include "base/macros.h"
#include "base/work_costs.h"
#include "handlers/columns.h"
#include "handlers/orders.h"
#include "handlers/scene_writes.h"

#include <gridwalk/snapshot.h>

#include <string.h>
#include <zlib.h>

/// Small enough for a destination whose `max_frame_bytes` is far below this server's.
constexpr size_t MAX_PART_BYTES = 64 << 10;

status_code write_snapshot_groups(request_context *self, Gridwalk__V1__SceneContents *reply)
{
    // Half of a frame is left for the envelope.
    size_t half_frame_bytes = service_get_setting(self->service, SETTING_MAX_FRAME_BYTES) / 2 + 1;
    size_t part_size = MIN(MAX_PART_BYTES, half_frame_bytes);
    size_t size = gw_scene_snapshot_size(self->entry->scene);
    size_t part_count = (size + part_size - 1) / part_size;
    uint8_t *bytes = REQUEST_NEW_ARRAY(self, uint8_t, size);
    Gridwalk__V1__SnapshotPart **parts =
        request_new_messages(self, &gridwalk__v1__snapshot_part__descriptor, part_count);
    SET_COLUMN(reply, rebuild,
               request_new_messages(self, &gridwalk__v1__order_group__descriptor, part_count),
               part_count);
    if (self->arena.failed)
        return GW_OUT_OF_MEMORY;
    gw_scene_save(self->entry->scene, bytes);
    for (size_t i = 0; i < part_count; i++) {
        size_t offset = i * part_size;
        parts[i]->offset = offset;
        parts[i]->total_bytes = size;
        parts[i]->data = make_bytes(bytes + offset, MIN(part_size, size - offset));
        reply->rebuild[i]->type = GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_RESTORE;
        reply->rebuild[i]->snapshot = parts[i];
    }
    return GW_OK;
}

static status_code check_restore_tick(request_context *self, const Gridwalk__V1__Tick *tick)
{
    if (tick->duration_us)
        return request_fail(self, STATUS(BAD_REQUEST),
                            "a tick that restores must have a duration_us of 0, not %u",
                            tick->duration_us);
    status_code status = request_admit_batch(self, tick->n_orders, WORK_PER_ORDER);
    for (size_t i = 0; i < tick->n_orders && status == GW_OK; i++)
        status = check_restore_group(self, tick->orders[i]);
    if (status != GW_OK)
        return status;
    // Even a small snapshot can hold large obstacles, so no restore runs on a loop.
    uint64_t size = MIN(tick->orders[0]->snapshot->total_bytes, UINT32_MAX);
    uint64_t work = MAX(size * WORK_PER_SCENE_BYTE, MAX_SHORT_POOL_WORK);
    return request_fits_budget(self, work) ? GW_OK : GW_OVER_BUDGET;
}

static uint64_t compute_fingerprint(const Gridwalk__V1__Tick *tick)
{
    uint64_t checksum = 0;
    for (size_t i = 0; i < tick->n_orders; i++) {
        const Gridwalk__V1__SnapshotPart *part = tick->orders[i]->snapshot;
        const uint64_t header[] = {part->offset, part->total_bytes, part->data.len};
        checksum = crc32_z(checksum, (const uint8_t *)header, sizeof header);
        if (part->data.len)
            checksum = crc32_z(checksum, part->data.data, part->data.len);
    }
    return checksum;
}

static void discard_upload(snapshot_upload *upload)
{
    memory_free(upload->bytes);
    upload->bytes = nullptr;
    upload->size = upload->total_size = 0;
}

/// The buffer grows with the bytes that have arrived, whatever total a part declares.
static gw_status append_part(entry *scene, const Gridwalk__V1__SnapshotPart *part)
{
    snapshot_upload *upload = &scene->upload;
    if (part->offset == 0)
        upload->total_size = part->total_bytes;
    if (part->data.len == 0 || part->offset > upload->size ||
        part->total_bytes != upload->total_size ||
        part->offset + part->data.len > upload->total_size)
        return GW_BAD_SNAPSHOT;
    size_t size = part->offset + part->data.len;
    if (!upload->bytes || size > memory_get_block_size(upload->bytes)) {
        uint8_t *bytes =
            memory_resize(&scene->memory, upload->bytes, MIN(16 * size, upload->total_size));
        if (!bytes)
            return GW_OUT_OF_MEMORY;
        upload->bytes = bytes;
    }
    memcpy(upload->bytes + part->offset, part->data.data, part->data.len);
    upload->size = size;
    return GW_OK;
}

static gw_status restore_upload(request_context *self)
{
    gw_scene *scene = self->entry->scene;
    const snapshot_upload *upload = &self->entry->upload;
    gw_restore_options options = {.keep_tick_number = self->request->tick->number != 0};
    gw_status status = gw_scene_restore(scene, upload->bytes, upload->size, &options);
    for (uint32_t i = 0; status == GW_OK && i < gw_scene_obstacle_count(scene); i++)
        record_obstacle_area(self, &gw_scene_obstacle_at(scene, i)->area);
    return status;
}

/// Appends the parts of the tick, and restores the scene if they complete the snapshot.
static gw_status apply_parts(request_context *self)
{
    const Gridwalk__V1__Tick *tick = self->request->tick;
    snapshot_upload *upload = &self->entry->upload;
    gw_status status = GW_OK;
    for (size_t i = 0; i < tick->n_orders && status == GW_OK; i++)
        status = append_part(self->entry, tick->orders[i]->snapshot);
    if (status == GW_OK && upload->size < upload->total_size)
        return GW_OK;
    if (status == GW_OK)
        status = restore_upload(self);
    discard_upload(upload);
    return status;
}

/// Uses up the tick's number with an empty tick. That comes before the restore, so that it cannot
/// consume the events that the snapshot holds.
static status_code count_tick(request_context *self)
{
    gw_tick empty_tick = {.number = self->request->tick->number};
    if (empty_tick.number != self->entry->next_tick)
        return GW_BAD_TICK_NUMBER;
    // A tick that exceeds its budget is paused, and must resume on the same scene.
    self->must_finish = true;
    self->progress = self;
    gw_tick_result result;
    return gw_scene_tick(self->thread->search, self->entry->scene, &empty_tick, &result);
}

status_code handle_restore_tick(request_context *self)
{
    const Gridwalk__V1__Tick *tick = self->request->tick;
    status_code status = check_restore_tick(self, tick);
    if (status != GW_OK)
        return status;
    Gridwalk__V1__TickResult *reply = self->reply;
    reply->statuses = allocate_bytes(self, tick->n_orders);
    if (self->arena.failed)
        return GW_OUT_OF_MEMORY;

    snapshot_upload *upload = &self->entry->upload;
    uint64_t fingerprint = tick->number ? compute_fingerprint(tick) : 0;
    bool is_retry = tick->number && tick->number + 1 == self->entry->next_tick &&
                    tick->number == upload->tick_number && fingerprint == upload->tick_fingerprint;
    if (!is_retry) {
        status = tick->number ? count_tick(self) : GW_OK;
        if (status != GW_OK)
            return status;
        upload->tick_status = apply_parts(self);
        upload->tick_number = tick->number;
        upload->tick_fingerprint = fingerprint;
    }
    memset(reply->statuses.data, (int)upload->tick_status, tick->n_orders);
    record_item_limit(self, reply->statuses.data, tick->n_orders);
    return GW_OK;
}
