/// Carries a scene's snapshot in RESTORE groups: out in ReadScene.rebuild, and back in ticks.
#pragma once

#include "request/context.h"

/// Saves the request's scene into `reply->rebuild`.
[[nodiscard]] status_code write_snapshot_groups(request_context *self,
                                                Gridwalk__V1__SceneContents *reply);

/// Handles a tick whose first group is a RESTORE.
handler handle_restore_tick;
