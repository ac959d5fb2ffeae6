/// A parsed command, and a row of the table of commands.
#pragma once

#include "columns.h"

#include <gridwalk/text.h>
#include <gridwalk/tick.h>

#define MOVER_OPTIONS "size flies diagonals"
#define PATH_OPTIONS "shape partial stop_range need_sight snap max_cost max_points avoid"

/// Converts `body`, the member of Response.body that the command's row expects, into a reply.
typedef json_t *reply_converter(const gw_command *command, const void *body);

typedef struct command_definition {
    gw_syntax syntax;
    /// The path, from Request, of the message that the parameters fill.
    const char *body_path;
    Gridwalk__V1__Response__BodyCase response_member;
    /// For a batch of one item: the columns that follow its status in the reply.
    const gw_column *columns;
    reply_converter *convert; ///< For any other reply.
    /// If set, sets the fields that follow from the parameters, and checks their combination.
    bool (*finish)(gw_command *command, gw_parse_error *error);
    /// For a command that is one order in a tick of no duration. The table of orders gives its
    /// options, in addition to those of `syntax`.
    gw_order_type order_type;
} command_definition;

struct gw_command {
    const command_definition *definition;
    Gridwalk__V1__Request *request;
    void *body;            ///< The message at `definition->body_path`.
    int has_terrain_bytes; ///< The option `bytes`, which changes only the reply.
};

/// Returns null past the last row.
const command_definition *gw_get_command_definition(size_t index);

/// Converts a response to a batch of one item into its status and `columns`.
[[nodiscard]] json_t *gw_convert_item_reply(const void *body, const gw_column *columns);

// query_replies.c
extern const gw_column gw_status_columns[], gw_ray_columns[], gw_check_columns[],
    gw_points_columns[], gw_find_columns[];
reply_converter gw_convert_path_reply, gw_convert_view_reply, gw_convert_region_reply;

// scene_replies.c
reply_converter gw_convert_order_reply, gw_convert_tick_reply, gw_convert_agents_reply,
    gw_convert_obstacles_reply;

// server_replies.c
reply_converter gw_convert_done_reply, gw_convert_scene_reply, gw_convert_scenes_reply,
    gw_convert_map_reply, gw_convert_maps_reply, gw_convert_welcome_reply, gw_convert_health_reply,
    gw_convert_stats_reply;
