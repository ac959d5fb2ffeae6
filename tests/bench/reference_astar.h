/// A reference A* with a binary heap, as a game server would have of its own: the baseline for what
/// has no listed length, and the oracle for those answers.
#pragma once

#include "bench.h"

typedef struct reference_astar reference_astar;

/// Takes the scene as it is now, for a mover that cuts no corners.
reference_astar *create_reference_astar(gw_scene *scene, gw_mover mover);
void destroy_reference_astar(reference_astar *self);

/// The cheapest cost in cells; infinite if there is no path.
double find_reference_cost(reference_astar *self, const query *request);

/// Times a pass over the queries, for `time_best_pass`.
double time_reference_pass(bench *context, void *self);
