/// A connection's timeouts, which share one timer.
#pragma once

#include "net/connection.h"

/// Starts or stops each timeout according to the connection's state, and sets the timer.
void timeouts_update(connection *self);
