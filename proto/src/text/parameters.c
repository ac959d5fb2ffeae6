/// The operands and options of the commands. The last of a row's field paths may be one of Request.
#include "command.h"

#include <gridwalk/order_schema.h>

#define HELP(value, phrase) .value_syntax = (value), .description = (phrase)
#define FLAG(phrase) HELP("true", phrase)
#define MOVER(field) "mover." field " options.mover." field

// clang-format off

// The help for each of GW_ORDER_FIELDS that is an option.
#define HELP_POINT
#define HELP_SPEED         HELP("S", "world units a second")
#define HELP_HEADING       HELP("RADIANS", "the direction that it faces: atan2(dy, dx)")
#define HELP_TARGET
#define HELP_DURATION
#define HELP_RADIUS        HELP("DISTANCE", "of the disc that other bodies avoid; 0 is no body")
#define HELP_MASS          HELP("M", "the lighter body gives way more")
#define HELP_FIXED         FLAG("other bodies never displace it")
#define HELP_GROUPS        HELP("MASK", "its groups, for collisions and queries")
#define HELP_COLLIDES      HELP("MASK", "the groups that it collides with")
#define HELP_VIEW          HELP("DISTANCE", "report the agents that enter or leave this range")
#define HELP_VIEW_GROUPS   HELP("MASK", "the groups that it sees")
#define HELP_VIEW_SIGHT    FLAG("it sees only along a clear line")
#define HELP_THROUGH_WALLS FLAG("the target can be in range without a clear line")
#define HELP_MIN_RANGE     HELP("DISTANCE", "back away from a target that is nearer")
#define HELP_LEASH         HELP("DISTANCE", "end the order this far from where it began")
#define HELP_DISTANCE
#define HELP_LOOP          FLAG("repeat the points until the next order")
#define HELP_EXIT
#define HELP_COST          HELP("COST", "required: as a distance on plain floor")
#define HELP_ONE_WAY       FLAG("usable only from the first position to the second")

#define VALUE_INTEGER  GW_VALUE_MASK
#define VALUE_FLAG     GW_VALUE_FLAG
#define VALUE_NUMBER   GW_VALUE_FLOAT
#define VALUE_AMOUNT   GW_VALUE_FLOAT
#define VALUE_DURATION GW_VALUE_UINT32
#define VALUE_POINT    GW_VALUE_VECTOR

/// An order's field is the option of its name, and the operand of that name in upper case.
#define ORDER_FIELD(NAME, member, column, kind, presence)                                          \
    {#member " " #NAME, VALUE_##kind, .field_paths = #column, HELP_##NAME},

const gw_parameter gw_command_parameters[] = {
    // Operands
    {"SCENE NAME", GW_VALUE_TEXT, .field_paths = "scenes name"},
    {"MAP", GW_VALUE_TEXT, .field_paths = "map"},
    {"X2 Y2", GW_VALUE_FLOAT, .field_paths = "segments exits"},
    {"X Y X1 Y1 DX DY VX VY", GW_VALUE_FLOAT, .field_paths = "segments centres points"},
    {"COLUMN", GW_VALUE_INT32, .field_paths = "x area.x"},
    {"ROW", GW_VALUE_INT32, .field_paths = "y area.y"},
    {"WIDTH", GW_VALUE_INT32, .field_paths = "width area.width"},
    {"HEIGHT", GW_VALUE_INT32, .field_paths = "height area.height"},
    {"BYTE", GW_VALUE_BYTE, .field_paths = "terrain"},
    {"BUDGET", GW_VALUE_FLOAT, .field_paths = "budgets"},
    {"RADIUS", GW_VALUE_FLOAT, .field_paths = "radius radii"},
    {"ID id", GW_VALUE_UINT32, "id ids remove_obstacles", HELP("ID", "list only this agent")},
    {"TARGET", GW_VALUE_UINT32, .field_paths = "targets"},
    {"MILLISECONDS", GW_VALUE_MILLISECONDS, .field_paths = "duration_us durations_us"},

    // Movers
    {"size", GW_VALUE_COUNT, MOVER("size"), HELP("CELLS", "the side of the mover's square, from 1 to 16")},
    {"flies", GW_VALUE_FLAG, MOVER("flies"), FLAG("crosses low terrain, as sight and arrows do")},
    {"diagonals", GW_VALUE_CHOICE, "diagonals " MOVER("diagonals"),
     HELP("strict|none|one_side|always", "which corners it may cut; none takes four directions")},

    // Paths
    {"shape", GW_VALUE_CHOICE, "options.shape",
     HELP("default|corners|cells|smooth", "a point at each turn, in each cell, or at any angle")},
    {"partial", GW_VALUE_FLAG, "options.partial", FLAG("if the goal is unreachable, end as near as possible")},
    {"stop_range", GW_VALUE_FLOAT, "options.stop_range", HELP("DISTANCE", "end this near to the goal")},
    {"need_sight", GW_VALUE_FLAG, "need_sight", FLAG("only agents in sight of X Y"), .commands = "find"},
    {"need_sight", GW_VALUE_FLAG, "options.need_sight", FLAG("end where the goal is in sight")},
    {"snap", GW_VALUE_FLOAT, "options.snap", HELP("DISTANCE", "move a blocked start to a free cell this near")},
    {"max_cost", GW_VALUE_POSITIVE, "options.max_cost", HELP("COST", "answer LIMIT if the path costs more")},
    {"max_points", GW_VALUE_COUNT, "options.max_points", HELP("N", "return only the first points")},
    {"avoid", GW_VALUE_CELLS, "options.avoid", HELP("X,Y,X,Y...", "cells to treat as wall")},

    // Other queries
    {"deadline_ms", GW_VALUE_COUNT, "deadline_ms", HELP("N", "fail after this long; default: the server's")},
    {"max_range", GW_VALUE_POSITIVE, "max_range", HELP("DISTANCE", "answer OUT_OF_RANGE if the ends are this far apart")},
    {"land", GW_VALUE_FLAG, "land", FLAG("stop a flyer where a walker can stand")},
    {"groups", GW_VALUE_MASK, "groups", HELP("MASK", "also stop at a body of these groups"), .commands = "ray"},
    {"radius", GW_VALUE_FLOAT, "radius", HELP("DISTANCE", "of the projectile, against bodies"), .commands = "ray"},
    {"max_detour", GW_VALUE_POSITIVE, "max_detour",
     HELP("DISTANCE", "the most that a step may exceed a straight line; default 4 cells")},
    {"seed", GW_VALUE_UINT64, "seed", HELP("N", "draw them at random, not nearest first")},
    {"anywhere", GW_VALUE_FLAG, "anywhere", FLAG("include cells that are unreachable within the radius")},
    {"heading", GW_VALUE_FLOAT, "headings", HELP("RADIANS", "the direction of a sector or a rectangle"), .commands = "find"},
    {"half_angle", GW_VALUE_POSITIVE, "half_angles", HELP("RADIANS", "search a sector")},
    {"width", GW_VALUE_POSITIVE, "widths", HELP("DISTANCE", "search a rectangle of length RADIUS")},
    {"groups", GW_VALUE_MASK, "groups", HELP("MASK", "only agents of these groups"), .commands = "find"},
    {"count COUNT", GW_VALUE_COUNT, "count", HELP("N", "list at most this many")},
    {"base", GW_VALUE_FLAG, "base_map", FLAG("read the scene's map, without edits and obstacles")},
    {"bytes", GW_VALUE_FLAG, FLAG("give terrain bytes, not symbols"), .offset = offsetof(gw_command, has_terrain_bytes)},

    // Scenes
    {"epoch", GW_VALUE_UINT64, "epoch", HELP("N", "the run of the scene's creator; lower ones are rejected")},
    {"idle_ms", GW_VALUE_UINT32, "idle_ms", HELP("N", "drop the scene when it has been unused this long")},
    {"hash", GW_VALUE_HASH, "map_hash", HELP("HEX", "require this version of the map")},
    // The empty choice stands for floor, so that each index is a terrain byte.
    {"cover", GW_VALUE_CHOICE, "cover", HELP("wall||low", "low stops walkers, and not flyers")},
    {"cells", GW_VALUE_CELLS, "area.cells", HELP("X,Y,X,Y...", "these cells, instead of a block")},
    {"top", GW_VALUE_COUNT, "scenes", HELP("N", "the number of scenes to list; default 10")},

    // Ticks
    {"offset", GW_VALUE_VECTOR, "points", HELP("DX,DY", "aim this far from the target")},
    {"tag", GW_VALUE_UINT32, "tags", HELP("N", "for the order's events to echo")},
    {"routes", GW_VALUE_FLAG, "routes", FLAG("list each agent's route"), .commands = "agents"},
    {"routes", GW_VALUE_FLAG, "tick.routes", FLAG("list the routes that are new or changed")},
    {"number", GW_VALUE_UINT64, "number", HELP("N", "count the tick, so that sending it twice is safe")},
    {"quiet", GW_VALUE_FLAG, "quiet", FLAG("list no agents, events or routes")},
    GW_ORDER_FIELDS(ORDER_FIELD)
    {},
};
// clang-format on
