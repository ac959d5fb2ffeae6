/// The stages of a request: decoding, admission, locking its scene, and its handler.
#pragma once

#include "dispatch/dispatcher.h"

/// Results that no client sees.
enum { RESULT_WAITING_FOR_SCENE = STATUS_CODE_COUNT, RESULT_ABANDONED };

[[nodiscard]] status_code stages_decode(dispatcher *self, const uint8_t *message, size_t size);

/// Runs the stages that remain. After RESULT_WAITING_FOR_SCENE, `self` belongs to the scene's
/// queue.
[[nodiscard]] status_code stages_run(dispatcher *self);

/// Returns a request that has left a scene's queue to its loop. Accepts null.
void stages_wake_waiter(task *waiter);

/// Unlocks the request's scene, if it holds the lock, and wakes the next request that waits for it.
void stages_unlock_scene(dispatcher *self);
