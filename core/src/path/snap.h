/// The `snap` option: moving a blocked start to a passable cell.
#pragma once

#include "path/path_query.h"

/// Replaces `query->start`, the blocked cell of `point`, by the nearest passable cell within
/// `options->snap`. From under an obstacle, it crosses only cells that the terrain itself allows.
/// GW_OK, GW_START_BLOCKED if there is no such cell, or an error.
gw_status gw_snap_start(gw_path_query *query, gw_point point);
