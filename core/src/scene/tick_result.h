/// Assembles the result of a tick.
#pragma once

#include "agents/tick_context.h"

/// Completes `context->output->result` once the last phase has run.
void gw_finish_tick_result(const gw_tick_context *context);
