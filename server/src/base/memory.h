/// Accounted memory. Quotas form a tree, and a block is charged to its quota and every ancestor.
/// All functions are thread-safe.
#pragma once

#include "base/settings.h"

#include <gridwalk/base.h>

#include <stdatomic.h>

typedef struct memory_quota {
    struct memory_quota *parent;
    size_t limit_bytes; ///< Zero means that only the ancestors' limits apply.
    setting limit;      ///< The setting that a rejection names.
    /// While set, this quota and its ancestors, except the root, may exceed their limits by 25%.
    bool allow_over_limit;
    atomic_size_t used_bytes;
    gw_allocator source; ///< The root's underlying allocator. Default: the C library.
} memory_quota;

/// Charges `bytes` that a library allocates by itself. Returns false if that would exceed a limit.
/// The root reserves its last sixteenth for small charges, so that large requests cannot starve
/// small ones.
[[nodiscard]] bool memory_charge(memory_quota *quota, size_t bytes);

/// Undoes `memory_charge`.
void memory_uncharge(memory_quota *quota, size_t bytes);

/// As `realloc`, but charges `quota`, and frees `block` if `bytes` is 0.
[[nodiscard]] void *memory_resize(memory_quota *quota, void *block, size_t bytes);

[[nodiscard]] void *memory_allocate_zeroed(memory_quota *quota, size_t bytes);

/// Accepts null.
void memory_free(void *block);

size_t memory_get_block_size(const void *block);

size_t memory_get_used_bytes(const memory_quota *quota);

/// Returns an allocator for the libraries that charges `quota`.
gw_allocator memory_make_allocator(memory_quota *quota);

/// Returns the limit that rejected this thread's last failed allocation, or SETTING_NONE if the
/// underlying allocator failed.
setting memory_get_last_rejection();
