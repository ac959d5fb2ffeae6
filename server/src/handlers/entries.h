/// What the handlers of maps and of scenes share.
#pragma once

#include "handlers/dynamic_array.h"

// These two copy all strings, because the entry may be freed before the reply is encoded.

[[nodiscard]] status_code describe_map(request_context *self, const entry *source,
                                       Gridwalk__V1__MapInfo *info);
[[nodiscard]] status_code describe_scene(request_context *self, const entry *scene,
                                         Gridwalk__V1__SceneInfo *info);

/// Appends to `messages` a pointer to a MapInfo or a SceneInfo for each entry of `kind`, by name.
[[nodiscard]] status_code describe_entries(request_context *self, entry_kind kind,
                                           dynamic_array *messages);

/// Returns true if freeing `source` is within this thread's budget.
bool can_free_within_budget(const request_context *self, const entry *source);

/// Removes `request->name`, which must be of `kind`, from the registry. Succeeds if it is absent.
[[nodiscard]] status_code remove_entry(request_context *self, entry_kind kind);

/// Returns the status for the `result` of changing `request->name`, an entry of `kind`.
[[nodiscard]] status_code convert_registry_result(request_context *self, entry_kind kind,
                                                  registry_result result);
