/// The table of requests. Adding one takes a message in the schema, a handler and a row.
#pragma once

#include "request/context.h"

enum {
    ALLOWED_BEFORE_AUTH = 1 << 0, ///< Is answered on a connection that has not presented the token.
    RESOLVES_NAME = 1 << 1, ///< `name` must be a map or a scene, which becomes the context's entry.
    LOCKS_SCENE = 1 << 2,   ///< If the entry is a scene, it is locked.
    KEEPS_ALIVE = 1 << 3,   ///< Restarts the scene's idle time.
    NEEDS_SCENE = 1 << 4,   ///< The entry must not be a map.
    /// Changes the server's state, so its epoch is checked and no limit withholds its reply.
    WRITES = 1 << 5,
    LOADS_MAP = 1 << 6, ///< Runs in the map pool.
    /// Its reply is bounded by the limits on scenes and maps, and not by `max_reply_bytes`.
    LISTS_SCENE = 1 << 7,

    READS = RESOLVES_NAME | LOCKS_SCENE,
    QUERIES = READS | KEEPS_ALIVE,
    WRITES_SCENE = QUERIES | NEEDS_SCENE | WRITES,
};

/// X(MEMBER of Request.body, its name, MEMBER of Response.body, its message type, flags). The
/// handler is `handle_<name>`.
// clang-format off
#define COMMAND_LIST(X)                                                                            \
    X(CHECK_BARRIERS, check_barriers, BARRIERS,     statuses,       QUERIES)                       \
    X(FIND_PATHS,     find_paths,     PATHS,        paths,          QUERIES)                       \
    X(CAST_RAYS,      cast_rays,      HITS,         hits,           QUERIES)                       \
    X(CHECK_MOVES,    check_moves,    VERDICTS,     verdicts,       QUERIES)                       \
    X(PICK_POINTS,    pick_points,    POINTS,       points,         QUERIES)                       \
    X(FIND_AGENTS,    find_agents,    FOUND_AGENTS, found_agents,   QUERIES)                       \
    X(COMPUTE_VIEWS,  compute_views,  VIEWS,        views,          QUERIES)                       \
    X(READ_REGION,    read_region,    REGION,       region,         READS)                         \
                                                                                                   \
    X(TICK,           tick,           TICK,         tick_result,    WRITES_SCENE)                  \
    X(EDIT_SCENE,     edit_scene,     STATUSES,     statuses,       WRITES_SCENE)                  \
    X(CREATE_SCENE,   create_scene,   SCENE,        scene_info,     WRITES)                        \
    X(DROP_SCENE,     drop_scene,     DONE,         empty,          WRITES)                        \
    X(READ_SCENE,     read_scene,     CONTENTS,     scene_contents, READS | NEEDS_SCENE | LISTS_SCENE) \
                                                                                                   \
    X(LOAD_MAP,       load_map,       MAP,          map_info,       WRITES | LOADS_MAP)            \
    X(DESCRIBE_MAP,   describe_map,   MAP,          map_info,       RESOLVES_NAME)                 \
    X(READ_MAP,       read_map,       GRID,         grid,           RESOLVES_NAME | LISTS_SCENE)   \
    X(UNLOAD_MAP,     unload_map,     DONE,         empty,          WRITES)                        \
                                                                                                   \
    X(HELLO,          hello,          WELCOME,      welcome,        ALLOWED_BEFORE_AUTH)           \
    X(LIST_MAPS,      list_maps,      MAPS,         map_list,       0)                             \
    X(LIST_SCENES,    list_scenes,    SCENES,       scene_list,     0)                             \
    X(KEEP_ALIVE,     keep_alive,     STATUSES,     statuses,       0)                             \
    X(GET_HEALTH,     get_health,     HEALTH,       health,         ALLOWED_BEFORE_AUTH)           \
    X(GET_STATS,      get_stats,      STATS,        stats,          0)
// clang-format on

#define DECLARE_HANDLER(MEMBER, name, ...) handler handle_##name;
COMMAND_LIST(DECLARE_HANDLER)
#undef DECLARE_HANDLER

typedef struct command {
    handler *handle;
    Gridwalk__V1__Response__BodyCase reply_member;
    const ProtobufCMessageDescriptor *reply_type;
    unsigned flags;
} command;

/// Returns the row for the body of `request`, or null if it has none that this server knows.
const command *command_find(const Gridwalk__V1__Request *request);
