/// Reads the map files that the server was given, and publishes them.
#pragma once

#include "request/service.h"

/// Blocks until done, and logs progress and errors. At start-up one invalid map fails the load. On
/// a reload, an invalid file leaves its old map in service, and the others are replaced.
[[nodiscard]] bool loader_run(service *shared, bool is_reload);
