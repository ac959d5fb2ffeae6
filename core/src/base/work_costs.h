/// The table of work costs: what each operation charges to a search's budget, in one section for
/// each layer. A unit is roughly a nanosecond. A `_FACTOR` multiplies a cost, and a `_PER_UNIT`
/// divides a count.
///
/// The costs of paths and agents decide which agents replan in a tick, so changing one changes the
/// golden hash.
#pragma once

#include "base/work_costs/agents.h"
#include "base/work_costs/grid.h"
#include "base/work_costs/index.h"
#include "base/work_costs/path.h"
#include "base/work_costs/query.h"
#include "base/work_costs/terrain.h"
