/// Every answer and error that the library gives.
#pragma once

#include <gridwalk/base.h>

/// Name, number and message. The numbers fit a byte and are those of the wire; 0 is never used.
// clang-format off
#define GW_STATUS_LIST(X)                                                                          \
    X(OK,                 1, "done")                                                               \
    X(CLEAR,              2, "nothing is in the way")                                              \
    X(BLOCKED,            3, "something is in the way")                                            \
    X(OUT_OF_RANGE,       4, "the ends are max_range or more apart")                               \
    X(OFF_MAP,            5, "a position is outside the map")                                      \
    X(FOUND,              6, "a cheapest path was found")                                          \
    X(PARTIAL,            7, "the path ends as near to the goal as it can")                        \
    X(UNREACHABLE,        8, "no path leads to the goal")                                          \
    X(START_BLOCKED,      9, "the mover cannot stand at the start")                                \
    X(GOAL_BLOCKED,      10, "the mover cannot stand at the goal")                                 \
    X(LIMIT,             11, "every path costs more than max_cost")                                \
    X(TOO_FAR,           12, "the move is longer than its budget")                                 \
    X(OUT_OF_MEMORY,     32, "there is not enough memory")                                         \
    X(OVER_BUDGET,       33, "the search's budget of work ran out")                                \
    X(NOT_FINITE,        34, "a number is NaN or infinite")                                        \
    X(NEGATIVE,          35, "a range, distance, cost or speed is negative")                       \
    X(BAD_MOVER_SIZE,    36, "a mover's size must be from 1 to 16 cells")                          \
    X(BAD_ENUM,          37, "a diagonals rule, shape or order type is unknown")                   \
    X(BAD_MAP_SIZE,      38, "a map must have from 1 to 8192 cells on each side")                  \
    X(BAD_SCALE,         39, "cell_size must be positive, and large enough beside origin for "     \
                             "32-bit floats to tell 1/256 of a cell")                              \
    X(BAD_TERRAIN,       40, "a terrain byte has no entry in the map's terrain table")             \
    X(BAD_TERRAIN_COST,  41, "a terrain cost must be from 0.1 to 1000")                            \
    X(BAD_AREA,          42, "an area is empty or reaches outside the map")                        \
    X(BAD_COVER,         43, "an obstacle must be wall or low")                                    \
    X(READ_ONLY,         44, "a map cannot be changed: make a scene of it")                        \
    X(NO_SUCH_AGENT,     45, "the scene has no agent with that id")                                \
    X(NO_SUCH_TARGET,    46, "the scene has no other agent with the target's id")                  \
    X(BAD_TICK_NUMBER,   47, "the tick is neither the next one nor an exact repeat of the last")   \
    X(BAD_DURATION,      48, "a tick or a push may last at most a minute")                         \
    X(TOO_MANY_AGENTS,   49, "the scene is at its limit of agents")                                \
    X(TOO_MANY_OBSTACLES, 50, "the scene is at its limit of obstacles")                            \
    X(TOO_MANY_POINTS,   51, "the result would hold more points than the limit")                     \
    X(BAD_SNAPSHOT,      52, "the snapshot is damaged or truncated")                               \
    X(NEWER_SNAPSHOT,    53, "the snapshot's version is newer than this release reads")            \
    X(WRONG_MAP,         54, "the snapshot was saved on a map with a different hash")              \
    X(TOO_MANY_LINKS,    55, "the scene is at its limit of links")                                 \
    X(BAD_RADIUS,        56, "radius is over its limit in cells")                                  \
    X(BAD_MASS,          57, "mass must be between 1e-6 and 1e9")                          \
    X(BAD_RANGE,         58, "min_range is over stop_range, half_angle and width are both set, "   \
                             "or a view, radius, max_detour or link cost is over its limit")       \
    X(TOO_MANY_EVENTS,   59, "unnumbered ticks have queued too many events: send a numbered tick")
// clang-format on

typedef enum gw_status {
#define GW_STATUS_VALUE(name, number, message) GW_##name = (number),
    GW_STATUS_LIST(GW_STATUS_VALUE)
#undef GW_STATUS_VALUE
} gw_status;

/// Whether the call failed. Other statuses are answers: a blocked line is no error.
static inline bool gw_status_is_error(gw_status status)
{
    return status >= GW_OUT_OF_MEMORY;
}

/// The name without its prefix, such as "OFF_MAP".
GW_API const char *gw_status_name(gw_status status);

/// A sentence for people, in lower case with no full stop.
GW_API const char *gw_status_message(gw_status status);
