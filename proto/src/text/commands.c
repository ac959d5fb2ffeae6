/// The table of commands.
#include "command.h"
#include "reflection.h"

/// Sets the `counts` column of a batch whose one item has all of the `points`.
static bool set_point_count(gw_command *command, gw_parse_error *error)
{
    uint32_t count = (uint32_t)(gw_message_get_array(command->body, "points").count / 2);
    return gw_message_set_path(command->body, "counts", &count, 1, sizeof count) ||
           gw_set_parse_error(error, "out of memory");
}

static bool check_obstacle_area(gw_command *command, gw_parse_error *error)
{
    const Gridwalk__V1__Area *area = ((Gridwalk__V1__Obstacle *)command->body)->area;
    if (area && area->n_cells && (area->x || area->y || area->width || area->height))
        return gw_set_parse_error(error, "block: give COLUMN ROW WIDTH HEIGHT or cells=, not both");
    return true;
}

static bool omit_agents(gw_command *command, gw_parse_error *)
{
    ((Gridwalk__V1__ReadScene *)command->body)->omit_agents = true;
    return true;
}

static bool omit_edits(gw_command *command, gw_parse_error *)
{
    ((Gridwalk__V1__ReadScene *)command->body)->omit_edits = true;
    return true;
}

#define RESPONSE(member) .response_member = GRIDWALK__V1__RESPONSE__BODY_##member
#define ITEM(member, name) RESPONSE(member), .columns = gw_##name##_columns
#define REPLY(member, name) RESPONSE(member), .convert = gw_convert_##name##_reply
#define ORDER(type) "tick.orders", REPLY(TICK, order), .order_type = GW_ORDER_##type

#define SEGMENT "SCENE X1 Y1 X2 Y2"
#define QUERY " deadline_ms"

// clang-format off
static const command_definition definitions[] = {
    {{"barrier", SEGMENT, MOVER_OPTIONS " max_range" QUERY, "Test a segment for barriers."},
     "check_barriers", ITEM(BARRIERS, status)},
    {{"path", SEGMENT, MOVER_OPTIONS " " PATH_OPTIONS QUERY, "Find a cheapest path."},
     "find_paths", REPLY(PATHS, path)},
    {{"ray", SEGMENT, MOVER_OPTIONS " land groups radius" QUERY, "Find where a dash or an arrow stops."},
     "cast_rays", ITEM(HITS, ray)},
    {{"check", "SCENE BUDGET X Y [X Y]...", MOVER_OPTIONS " max_detour" QUERY, "Validate a player's move."},
     "check_moves", ITEM(VERDICTS, check), .finish = set_point_count},
    {{"points", "SCENE X Y RADIUS COUNT", MOVER_OPTIONS " seed anywhere" QUERY, "Pick positions to spawn or drop."},
     "pick_points", ITEM(POINTS, points)},
    {{"find", "SCENE X Y RADIUS", "heading half_angle width groups need_sight diagonals count" QUERY, "List the agents in a shape."},
     "find_agents", ITEM(FOUND_AGENTS, find)},
    {{"fov", "SCENE X Y RADIUS", "diagonals" QUERY, "Compute a field of view."},
     "compute_views", REPLY(VIEWS, view)},
    {{"read", "SCENE [COLUMN ROW WIDTH HEIGHT]", "bytes base" QUERY, "Show cells, obstacles included."},
     "read_region", REPLY(REGION, region)},

    {{"scene", "NAME MAP", "epoch idle_ms hash", "Create a live copy of a map."},
     "create_scene", REPLY(SCENE, scene)},
    {{"drop", "NAME", "epoch", "Drop a scene."},
     "drop_scene", REPLY(DONE, done)},
    {{"keep", "SCENE", "epoch", "Restart a scene's idle time."},
     "keep_alive", ITEM(STATUSES, status)},
    {{"block", "SCENE ID [COLUMN ROW WIDTH HEIGHT]", "cover cells epoch", "Put an obstacle."},
     "edit_scene.put_obstacles", ITEM(STATUSES, status), .finish = check_obstacle_area},
    {{"unblock", "SCENE ID", "epoch", "Remove an obstacle."},
     "edit_scene", ITEM(STATUSES, status)},
    {{"set", "SCENE COLUMN ROW WIDTH HEIGHT BYTE", "epoch", "Set terrain: 0 wall, 1 floor, 2 low."},
     "edit_scene.set_cells", ITEM(STATUSES, status)},
    {{"link", "SCENE ID X1 Y1 X2 Y2", "cost", "Join two positions. Needs cost=."}, ORDER(PUT_LINK)},
    {{"unlink", "SCENE ID", "", "Remove a link."}, ORDER(REMOVE_LINK)},
    {{"obstacles", "SCENE", "", "List obstacles, edits and links."},
     "read_scene", REPLY(CONTENTS, obstacles), .finish = omit_agents},

    {{"place", "SCENE ID X Y", "", "Add an agent, or move it at once."}, ORDER(PLACE)},
    {{"move", "SCENE ID X Y", "", "Send an agent to a point."}, ORDER(MOVE)},
    {{"follow", "SCENE ID TARGET", "offset", "Make an agent chase another."}, ORDER(FOLLOW)},
    {{"flee", "SCENE ID TARGET DISTANCE", "", "Send an agent away from another."}, ORDER(FLEE)},
    {{"walk", "SCENE ID X Y [X Y]...", "", "Send an agent through these points."}, ORDER(WALK),
     .finish = set_point_count},
    {{"steer", "SCENE ID VX VY", "", "Move an agent at a velocity."}, ORDER(STEER)},
    {{"push", "SCENE ID DX DY MILLISECONDS", "", "Dash an agent, or knock it back."}, ORDER(PUSH)},
    {{"speed", "SCENE ID SPEED", "", "Change an agent's speed."}, ORDER(SPEED)},
    {{"stop", "SCENE ID", "", "End an agent's order."}, ORDER(STOP)},
    {{"remove", "SCENE ID", "", "Remove an agent."}, ORDER(REMOVE)},
    {{"tick", "SCENE MILLISECONDS", "number routes quiet epoch", "Advance a scene's time."},
     "tick", REPLY(TICK, tick)},
    {{"agents", "SCENE", "id routes", "List a scene's agents."},
     "read_scene", REPLY(CONTENTS, agents), .finish = omit_edits},

    {{"maps", "", "", "List the maps."}, "list_maps", REPLY(MAPS, maps)},
    {{"describe", "NAME", "", "Describe a map, or a scene's map."}, "describe_map", REPLY(MAP, map)},
    {{"unload", "NAME", "", "Unload a map. Its scenes remain."}, "unload_map", REPLY(DONE, done)},
    {{"scenes", "", "", "List the scenes."}, "list_scenes", REPLY(SCENES, scenes)},
    {{"health", "", "", "Fail unless the server is ready."}, "get_health", REPLY(HEALTH, health)},
    {{"stats", "", "top", "Show counters and the costliest scenes."}, "get_stats", REPLY(STATS, stats)},
    {{"hello", "", "", "Show the server's version and limits."}, "hello", REPLY(WELCOME, welcome)},
};
// clang-format on

const command_definition *gw_get_command_definition(size_t index)
{
    return index < sizeof definitions / sizeof *definitions ? &definitions[index] : nullptr;
}
