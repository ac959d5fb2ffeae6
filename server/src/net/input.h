/// A connection's input: splits its bytes into frames, and dispatches them.
#pragma once

#include "net/connection.h"

/// Reads once, and dispatches frames until they run out or the connection must pause.
void input_read(connection *self);

/// Dispatches the frames that an earlier turn left.
void input_resume(connection *self);
