/// The context in which a handler runs one request.
#pragma once

#include "request/service.h"

#include <gridwalk/arena.h>
#include <gridwalk/frame.h>

/// A Status of the schema. The values below 64 are the core's `gw_status`.
typedef unsigned status_code;

#define STATUS(name) GRIDWALK__V1__STATUS__STATUS_##name

typedef struct request_context {
    service *service;
    thread_context *thread; ///< Of the thread that is running it now.
    gw_arena arena;
    const Gridwalk__V1__Request *request;
    entry *entry; ///< The map or scene named by `request->name`. A scene is locked.
    void *reply;  ///< The command's reply message, initialized to its defaults.

    /// The state of a handler that resumes after GW_OVER_BUDGET. Null on its first run.
    void *progress;
    /// Set while the scene is half updated, so that a disconnect does not cancel the request.
    bool must_finish;
    /// The limit that rejected the request or some of its items.
    setting limit;
    /// Persists across the requests of a connection.
    bool authenticated;
} request_context;

/// Fills in `self->reply` and returns GW_OK, or returns an error. With GW_OVER_BUDGET it has
/// changed nothing or has saved its `progress`, and is run again on a thread with a larger budget.
typedef status_code handler(request_context *self);

/// Sets the error message, and returns `code`. The core's statuses have a default message.
[[gnu::format(printf, 3, 4)]] status_code request_fail(request_context *self, status_code code,
                                                       const char *format, ...);

/// Sets the error message to `cause` and the name and value of `limit`. Returns STATUS(OVER_LIMIT).
status_code request_reject(request_context *self, setting limit, const char *cause);

/// Returns true if `work_units` that the core does not count are within this thread's budget for
/// one request. Otherwise the handler should return GW_OVER_BUDGET.
[[nodiscard]] static inline bool request_fits_budget(const request_context *self,
                                                     uint64_t work_units)
{
    return work_units <= self->thread->max_work;
}

/// Returns GW_OK if `count` items are within `max_batch_items` and this thread's budget.
[[nodiscard]] status_code request_admit_batch(request_context *self, size_t count,
                                              uint64_t work_per_item);

/// Returns GW_OK if a reply of about `bytes` is within `max_reply_bytes` and this thread's budget.
[[nodiscard]] status_code request_admit_reply(request_context *self, uint64_t bytes);

/// Returns GW_OK if `name`, a string of the request, is a valid name for a map or scene.
[[nodiscard]] status_code request_check_name(request_context *self, const char *name);

/// Returns a new reference to the entry named `name`, a string of the request, or null.
[[nodiscard]] entry *request_find_entry(request_context *self, const char *name);

/// Returns the error for a name that `request_find_entry` did not find.
[[nodiscard]] status_code request_fail_unknown_name(request_context *self, const char *name);

/// Returns GW_OK if the request's epoch equals that of `scene` or either is 0, STALE_EPOCH if it
/// is lower, and NO_SUCH_NAME if it is higher, since that run has not created its scene yet.
[[nodiscard]] status_code request_compare_epoch(const request_context *self, const entry *scene);

/// Returns GW_OK if `item` is a scene that the request's epoch may write.
[[nodiscard]] status_code request_check_writable(request_context *self, const entry *item);

// These allocate from the request's arena. A failure returns null and sets `self->arena.failed`.

#define REQUEST_NEW_ARRAY(self, type, count)                                                       \
    ((type *)gw_arena_allocate(&(self)->arena, (count) * sizeof(type)))

void *request_new_message(request_context *self, const ProtobufCMessageDescriptor *type);

/// Returns an array of pointers to `count` new messages, for a repeated field.
void *request_new_messages(request_context *self, const ProtobufCMessageDescriptor *type,
                           size_t count);

char *request_copy_string(request_context *self, const char *text);

/// Returns GW_OUT_OF_MEMORY if any allocation from the arena failed, and otherwise GW_OK.
[[nodiscard]] static inline status_code request_get_memory_status(const request_context *self)
{
    return self->arena.failed ? GW_OUT_OF_MEMORY : GW_OK;
}
