/// A server inside the test's own process, for tests that must inspect or control its memory.
#pragma once

#include "net/server.h"

/// `flags` ends with null, and must outlive the server. Returns false if it cannot start.
bool embedded_start(server *self, char **flags, gw_allocator source);

/// Returns the blocking client socket of a new connection.
int embedded_connect(server *self);

/// Removes every map and scene, and returns the bytes still charged: those of the empty registry.
size_t embedded_remove_entries(server *self);
