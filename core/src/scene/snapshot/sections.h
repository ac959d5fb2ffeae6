/// The sections of a snapshot, in the order of their bytes. Reading fills a new scene.
#pragma once

#include "scene/scene.h"
#include "scene/snapshot/codec.h"

/// The edited cells, the obstacles and the links.
void gw_code_terrain(gw_codec *codec, gw_scene *scene);

/// The edits that no tick has noticed yet. The scene must have a simulation, here and below.
void gw_code_pending_edits(gw_codec *codec, gw_scene *scene);

/// The agents, the sets and queues that they are in, and the pending events.
void gw_code_agents(gw_codec *codec, gw_scene *scene);

/// Codes one active agent, apart from its row of the segments. `*last_list` is the list that was
/// last coded, and null at first.
void gw_code_agent(gw_codec *codec, gw_agent_store *store, gw_agent_state *agent,
                   gw_shared_list **last_list);

/// When reading, the agents must have been checked.
void gw_code_bodies(gw_codec *codec, gw_agent_store *store);
