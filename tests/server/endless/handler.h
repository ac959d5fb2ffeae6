/// In endless_server, a CheckBarriers or Tick with this id runs until it is cancelled. So the tests
/// of cancellation and fairness do not depend on any algorithm being slow.
#pragma once

#include <stdint.h>

constexpr uint64_t ENDLESS_REQUEST_ID = 0xe11d1e55;
