#pragma once

#include "request/service.h"

/// Returns the metrics in Prometheus's text format, for the caller to free, or null if allocation
/// fails. No label contains a name that a client chose.
[[nodiscard]] char *metrics_print(service *shared);
