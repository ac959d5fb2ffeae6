#include "handlers/commands.h"

#define COMMAND(name, REPLY_MEMBER, reply_type, flags)                                             \
    {handle_##name, GRIDWALK__V1__RESPONSE__BODY_##REPLY_MEMBER,                                   \
     &gridwalk__v1__##reply_type##__descriptor, flags}

#define COMMAND_ROW(MEMBER, ...) [GRIDWALK__V1__REQUEST__BODY_##MEMBER] = COMMAND(__VA_ARGS__),

static const command commands[REQUEST_KIND_COUNT] = {COMMAND_LIST(COMMAND_ROW)};

/// With a grid, creating a scene may build a map.
static const command create_scene_from_grid =
    COMMAND(create_scene, SCENE, scene_info, WRITES | LOADS_MAP);

const command *command_find(const Gridwalk__V1__Request *request)
{
    unsigned kind = request->body_case;
    if (kind == GRIDWALK__V1__REQUEST__BODY_CREATE_SCENE && request->create_scene->grid)
        return &create_scene_from_grid;
    return kind < REQUEST_KIND_COUNT && commands[kind].handle ? &commands[kind] : nullptr;
}
