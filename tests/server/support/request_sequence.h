/// Every kind of request and order, in a sequence in which none fails. It seeds the fuzzer and
/// drives the allocation-failure tests.
#pragma once

#include "test_client.h"

/// Appends step `index` to `self`. Returns false if `index` is past the last step.
bool append_sequence_step(request_buffer *self, size_t index);
