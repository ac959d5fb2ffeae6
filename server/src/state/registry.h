/// The namespace that maps and scenes share. All functions are thread-safe.
#pragma once

#include "state/entry.h"

typedef struct registry {
    pthread_mutex_t mutex;
    memory_quota *quota;
    entry **entries; ///< Sorted by name.
    size_t size, capacity;
    size_t limits[ENTRY_KIND_COUNT];
    atomic_size_t counts[ENTRY_KIND_COUNT];
} registry;

void registry_init(registry *self, memory_quota *quota, const settings *config);

/// Releases every entry.
void registry_destroy(registry *self);

/// Returns a new reference, or null.
[[nodiscard]] entry *registry_find(registry *self, const char *name);

typedef enum registry_result {
    REGISTRY_DONE,
    REGISTRY_RACED, ///< The name no longer refers to `old_entry`.
    REGISTRY_FULL,
    REGISTRY_NO_MEMORY,
} registry_result;

/// Retains `new_entry` and replaces `old_entry`, which has the same name and kind. Adds if
/// `old_entry` is null; removes, without allocating, if `new_entry` is null. The caller must hold a
/// reference to `old_entry`.
registry_result registry_swap(registry *self, entry *old_entry, entry *new_entry);

/// Adds a map, or replaces the one with its name. REGISTRY_RACED if a scene has the name.
[[nodiscard]] registry_result registry_put_map(registry *self, entry *new_entry);

typedef void registry_visitor(void *context, entry *item);

/// Visits the entries of `kind` in name order, with no lock held during `visit`. Entries that
/// are added or removed meanwhile may be missed.
void registry_visit(registry *self, entry_kind kind, registry_visitor *visit, void *context);

/// Calls `visit` if `item` is registered and only the caller holds a reference to it. No other
/// thread can look up any name meanwhile.
void registry_visit_if_unused(registry *self, entry *item, registry_visitor *visit, void *context);
