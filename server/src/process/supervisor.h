/// The main thread: start-up, accepting, signals, reloads and shutdown.
#pragma once

#include "base/settings.h"

/// Serves until a signal stops it, and returns the exit status.
int supervisor_run(const settings *config);
