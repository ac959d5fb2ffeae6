/// The one table of orders: their fields, and which type reads which. It drives validation and
/// fingerprints in the core, decoding and export in the server, and the text commands.
#pragma once

#include <gridwalk/tick.h>

/// How a field is stored and validated.
typedef enum gw_field_kind {
    GW_KIND_INTEGER,  ///< uint32_t: an id or a bit mask.
    GW_KIND_FLAG,     ///< bool. A byte each on the wire.
    GW_KIND_NUMBER,   ///< A finite float.
    GW_KIND_AMOUNT,   ///< A finite float that is not negative.
    GW_KIND_DURATION, ///< uint32_t microseconds, at most GW_MAX_DURATION_US.
    GW_KIND_POINT,    ///< A finite gw_point.
} gw_field_kind;

// clang-format off

/// The fields with one value for each order: X(NAME, member of gw_order, column of OrderGroup,
/// kind, presence). The member is also the parameter's name in a text command. `presence` is KEEPS
/// if the field has a `has_` member, without which the agent keeps its value, and DEFAULTS if zero
/// is the default.
#define GW_ORDER_FIELDS(X)                                                                         \
    X(POINT,         point,         points,        POINT,    DEFAULTS)                             \
    X(SPEED,         speed,         speeds,        AMOUNT,   KEEPS)                                \
    X(HEADING,       heading,       headings,      NUMBER,   KEEPS)                                \
    X(TARGET,        target,        targets,       INTEGER,  DEFAULTS)                             \
    X(DURATION,      duration_us,   durations_us,  DURATION, DEFAULTS)                             \
    X(RADIUS,        radius,        radii,         AMOUNT,   KEEPS)                                \
    X(MASS,          mass,          masses,        AMOUNT,   KEEPS)                                \
    X(FIXED,         fixed,         fixed,         FLAG,     KEEPS)                                \
    X(GROUPS,        groups,        groups,        INTEGER,  KEEPS)                                \
    X(COLLIDES,      collides,      collides,      INTEGER,  KEEPS)                                \
    X(VIEW,          view,          views,         AMOUNT,   KEEPS)                                \
    X(VIEW_GROUPS,   view_groups,   view_groups,   INTEGER,  KEEPS)                                \
    X(VIEW_SIGHT,    view_sight,    view_sights,   FLAG,     KEEPS)                                \
    X(THROUGH_WALLS, through_walls, through_walls, FLAG,     DEFAULTS)                             \
    X(MIN_RANGE,     min_range,     min_ranges,    AMOUNT,   DEFAULTS)                             \
    X(LEASH,         leash,         leashes,       AMOUNT,   DEFAULTS)                             \
    X(DISTANCE,      distance,      distances,     AMOUNT,   DEFAULTS)                             \
    X(LOOP,          loop,          loops,         FLAG,     DEFAULTS)                             \
    X(EXIT,          exit,          exits,         POINT,    DEFAULTS)                             \
    X(COST,          cost,          costs,         AMOUNT,   DEFAULTS)                             \
    X(ONE_WAY,       one_way,       one_ways,      FLAG,     DEFAULTS)

enum {
#define GW_FIELD_INDEX(NAME, ...) GW_FIELD_INDEX_##NAME,
    GW_ORDER_FIELDS(GW_FIELD_INDEX)
#undef GW_FIELD_INDEX
    GW_ORDER_FIELD_COUNT
};

/// A set of fields is a mask of these bits.
enum : uint32_t {
#define GW_FIELD_BIT(NAME, ...) GW_FIELD_##NAME = 1U << GW_FIELD_INDEX_##NAME,
    GW_ORDER_FIELDS(GW_FIELD_BIT)
#undef GW_FIELD_BIT
    // The fields that an order holds by pointer.
    GW_FIELD_POINTS  = 1U << GW_ORDER_FIELD_COUNT, ///< `points` and `point_count`.
    GW_FIELD_AREA    = GW_FIELD_POINTS << 1,       ///< `area` and `terrain`.
    GW_FIELD_MOVER   = GW_FIELD_POINTS << 2,       ///< The mover of `options`.
    GW_FIELD_OPTIONS = GW_FIELD_POINTS << 3,       ///< The other members of `options`.

    GW_PLACE_FIELDS  = GW_FIELD_SPEED | GW_FIELD_HEADING | GW_FIELD_MOVER | GW_FIELD_RADIUS |
                       GW_FIELD_MASS | GW_FIELD_FIXED | GW_FIELD_GROUPS | GW_FIELD_COLLIDES |
                       GW_FIELD_VIEW | GW_FIELD_VIEW_GROUPS | GW_FIELD_VIEW_SIGHT,
    GW_FOLLOW_FIELDS = GW_FIELD_POINT | GW_FIELD_OPTIONS | GW_FIELD_THROUGH_WALLS |
                       GW_FIELD_MIN_RANGE | GW_FIELD_LEASH,
};

/// X(NAME, name, what `id` identifies, required fields, optional fields). Every order also has an
/// optional `tag`. The core applies an order with `gw_apply_<name>_order`.
#define GW_ORDER_TYPES(X)                                                                          \
    X(PLACE,           place,           ANY_AGENT, GW_FIELD_POINT,    GW_PLACE_FIELDS)             \
    X(MOVE,            move,            AGENT,     GW_FIELD_POINT,    GW_FIELD_OPTIONS)            \
    X(FOLLOW,          follow,          AGENT,     GW_FIELD_TARGET,   GW_FOLLOW_FIELDS)            \
    X(WALK,            walk,            AGENT,     GW_FIELD_POINTS,   GW_FIELD_LOOP)               \
    X(PUSH,            push,            AGENT,     GW_FIELD_POINT | GW_FIELD_DURATION, 0)          \
    X(SPEED,           speed,           AGENT,     GW_FIELD_SPEED,    0)                           \
    X(STOP,            stop,            AGENT,     0,                 0)                           \
    X(REMOVE,          remove,          ANY_AGENT, 0,                 0)                           \
    X(PUT_OBSTACLE,    put_obstacle,    EDIT,      GW_FIELD_AREA,     0)                           \
    X(REMOVE_OBSTACLE, remove_obstacle, EDIT,      0,                 0)                           \
    X(SET_CELLS,       set_cells,       NOTHING,   GW_FIELD_AREA,     0)                           \
    X(FLEE,            flee,            AGENT,     GW_FIELD_TARGET | GW_FIELD_DISTANCE, 0)         \
    X(STEER,           steer,           AGENT,     GW_FIELD_POINT,    0)                           \
    X(PUT_LINK,        put_link,        EDIT,      GW_FIELD_POINT | GW_FIELD_EXIT | GW_FIELD_COST, \
                                                                      GW_FIELD_ONE_WAY)            \
    X(REMOVE_LINK,     remove_link,     EDIT,      0,                 0)

// clang-format on

/// What the `id` of an order identifies.
typedef enum gw_order_subject {
    GW_SUBJECT_NOTHING,
    GW_SUBJECT_AGENT,     ///< An agent that exists.
    GW_SUBJECT_ANY_AGENT, ///< An agent that may be absent.
    GW_SUBJECT_EDIT,      ///< An obstacle or a link.
} gw_order_subject;

typedef struct gw_order_field {
    const char *name, *column;
    gw_field_kind kind;
    uint16_t offset, size;    ///< Of the member of `gw_order`.
    uint16_t presence_offset; ///< Of its `has_` member, or zero if it has none.
} gw_order_field;

typedef struct gw_order_schema {
    const char *name;
    gw_order_subject subject;
    uint32_t required_fields, optional_fields;
} gw_order_schema;

/// `index` must be below GW_ORDER_FIELD_COUNT.
static inline const gw_order_field *gw_get_order_field(size_t index)
{
#define GW_PRESENCE_KEEPS(member) offsetof(gw_order, has_##member)
#define GW_PRESENCE_DEFAULTS(member) 0
#define GW_FIELD_ROW(NAME, member, column, kind, presence)                                         \
    {#member,                                                                                      \
     #column,                                                                                      \
     GW_KIND_##kind,                                                                               \
     offsetof(gw_order, member),                                                                   \
     sizeof((gw_order){}.member),                                                                  \
     GW_PRESENCE_##presence(member)},
    static const gw_order_field fields[] = {GW_ORDER_FIELDS(GW_FIELD_ROW)};
#undef GW_FIELD_ROW
    return &fields[index];
}

/// Returns null if `type` is no order type.
static inline const gw_order_schema *gw_get_order_schema(gw_order_type type)
{
#define GW_SCHEMA_ROW(NAME, name, subject, required, optional)                                     \
    [GW_ORDER_##NAME] = {#name, GW_SUBJECT_##subject, required, optional},
    static const gw_order_schema schemas[] = {GW_ORDER_TYPES(GW_SCHEMA_ROW)};
#undef GW_SCHEMA_ROW
    return type != GW_ORDER_NONE && (size_t)type < sizeof schemas / sizeof *schemas ? &schemas[type]
                                                                                    : nullptr;
}
