/// Decides when a running handler must stop, move to another thread, or yield.
#pragma once

#include "dispatch/dispatcher.h"

/// Returns true if the server is stopping, or the client has disconnected and the request need not
/// finish.
bool preemption_is_abandoned(const dispatcher *self);

/// Returns true if the scene that the request has locked has been dropped or replaced.
static inline bool preemption_has_lost_scene(const dispatcher *self)
{
    return self->locked && self->context.entry->removed;
}

/// Returns true for either of those, or if the deadline had passed at the last clock reading.
bool preemption_is_cancelled(const dispatcher *self);

/// Gives the thread's search the budget for one run of the handler.
void preemption_set_budget(dispatcher *self);

/// Reads the clock, and charges the request's scene for the time since the last reading.
void preemption_account_time(dispatcher *self);
