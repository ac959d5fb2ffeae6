/// The queries of the library driver. Each is timed, and sets the answer.
#pragma once

#include <gridwalk/frame.h>
#include <gridwalk/gridwalk.h>

/// Returns false if `request` is not a query.
bool execute_query(gw_search *search, gw_scene *scene, const Gridwalk__V1__Request *request);
