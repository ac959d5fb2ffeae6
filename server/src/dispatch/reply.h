/// Encodes the reply or error of a finished request for its connection.
#pragma once

#include "dispatch/dispatcher.h"

/// `result` is the status of the last stage. A reply that is too long or cannot be allocated
/// becomes an error. Returns the status that the client receives.
[[nodiscard]] status_code reply_write(dispatcher *self, status_code result);
