/// Verifies the responses of a `scene_workload`. Each `check_` function returns the violation that
/// it finds, or null.
#include "scene_workload.h"

#include <inttypes.h>
#include <math.h>

/// Other bodies can push a body along, at up to this multiple of its own speed in all.
constexpr float MAX_BODY_SPEED_FACTOR = 1.5F;
constexpr float TOLERANCE_CELLS = 0.02F;

static const char *check_move(scene_workload *scene, uint32_t id, gw_point position)
{
    const load_options *options = scene->options;
    if (id >= options->player_count + options->monster_count)
        return "moved an agent that was never placed";
    if (!map_copy_is_floor(scene->map, map_copy_get_cell(scene->map, position)))
        return "put an agent in a wall";
    if (id < options->player_count)
        return nullptr;
    gw_point previous = scene->positions[id - options->player_count];
    scene->positions[id - options->player_count] = position;
    float max_cells = SPEED_CELLS_PER_SECOND / options->hz *
                      (options->radius_cells > 0 ? MAX_BODY_SPEED_FACTOR : 1);
    bool is_too_far = hypotf(position.x - previous.x, position.y - previous.y) >
                      scene_workload_to_units(scene, max_cells + TOLERANCE_CELLS);
    return is_too_far ? "moved an agent faster than its speed" : nullptr;
}

static const char *check_tick(scene_workload *scene, const Gridwalk__V1__TickResult *tick)
{
    if (tick->statuses.len == 0 || tick->n_x != tick->n_ids || tick->n_y != tick->n_ids)
        return "has columns of the wrong lengths";
    for (size_t i = 0; i < tick->n_ids; i++) {
        const char *violation = check_move(scene, tick->ids[i], (gw_point){tick->x[i], tick->y[i]});
        if (violation)
            return violation;
    }
    return nullptr;
}

static const char *check_found_agents(const scene_workload *scene,
                                      const Gridwalk__V1__FoundAgents *found)
{
    const load_options *options = scene->options;
    size_t id_count = 0;
    for (size_t i = 0; i < found->n_counts; i++)
        id_count += found->counts[i];
    if (found->statuses.len != options->find_count || found->n_counts != options->find_count ||
        found->n_ids != id_count)
        return "has columns of the wrong lengths";
    for (size_t i = 0; i < id_count; i++)
        if (found->ids[i] - options->player_count >= options->monster_count)
            return "found an agent that is not a monster";
    return nullptr;
}

bool scene_workload_verify(scene_workload *scene, request_kind kind,
                           const Gridwalk__V1__Response *response, cli_error *error)
{
    if (kind == KIND_CREATE)
        for (uint32_t i = 0; i < scene->options->monster_count; i++)
            scene->positions[i] = (gw_point){NAN, NAN};
    if (kind != KIND_TICK && kind != KIND_FIND)
        return true;
    ProtobufCBinaryData statuses =
        kind == KIND_TICK ? response->tick->statuses : response->found_agents->statuses;
    for (size_t i = 0; i < statuses.len; i++)
        if (gw_status_is_error(statuses.data[i]))
            return SET_ERROR(error, gw_status_name(statuses.data[i]), "an item of a %s in %s: %s",
                             kind_names[kind], scene->name, gw_status_message(statuses.data[i]));
    const char *violation = kind == KIND_TICK ? check_tick(scene, response->tick)
                                              : check_found_agents(scene, response->found_agents);
    return !violation || SET_ERROR(error, WRONG_REPLY, "%s %" PRIu64 " of %s %s", kind_names[kind],
                                   response->id, scene->name, violation);
}
