/// Transposes the packed columns of a response into JSON objects, one for each item.
#pragma once

#include <gridwalk/reply.h>

typedef enum gw_column_format {
    GW_COLUMN_INTEGER, ///< From fixed32 or a byte, as are the next three.
    GW_COLUMN_FLAG,
    GW_COLUMN_ENUM,            ///< The name of a value of `enum_type`.
    GW_COLUMN_LOWER_CASE_ENUM, ///< The same as a command spells it; null for UNSPECIFIED.
    GW_COLUMN_FLOAT,
    GW_COLUMN_POINT, ///< Two floats.
    GW_COLUMN_CELL,  ///< Two of sfixed32.
} gw_column_format;

/// A table of them ends with a row whose `key` is null.
typedef struct gw_column {
    const char *key;   ///< In each JSON object.
    const char *field; ///< Of the message.
    gw_column_format format;
    bool is_optional; ///< It may be empty, and then no object has `key`.
    /// If set, an item has a list of values, whose length is in the column of this name.
    const char *counts_field;
    const ProtobufCEnumDescriptor *enum_type;
    /// If set, decides whether an item has `key`. All columns have been validated by then.
    bool (*is_present)(const void *message, size_t index);
} gw_column;

/// Returns true if each of `columns` of `message` has the length that `item_count` items need.
[[nodiscard]] bool gw_columns_are_valid(const void *message, const gw_column *columns,
                                        size_t item_count);

/// Returns an array of `item_count` objects. The columns must be valid.
[[nodiscard]] json_t *gw_columns_to_json(const void *message, const gw_column *columns,
                                         size_t item_count);

/// Converts the `name` of an enum value as GW_COLUMN_LOWER_CASE_ENUM does.
[[nodiscard]] json_t *gw_json_from_lower_case_enum(const char *name);
