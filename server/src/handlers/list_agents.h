/// Lists a scene's agents for ReadScene.
#pragma once

#include "request/context.h"

/// Sets `reply->agents` to the agents that the request selects.
[[nodiscard]] status_code list_agents(request_context *self, Gridwalk__V1__SceneContents *reply);
