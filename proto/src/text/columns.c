#include "columns.h"

#include "reflection.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

constexpr size_t MAX_COLUMNS = 32;

typedef struct column_reader {
    const gw_column *column;
    gw_array_view array;
    const uint32_t *counts; ///< Null unless each item has a list.
    size_t next_index;      ///< Of the next value.
} column_reader;

static size_t get_numbers_per_value(const gw_column *column)
{
    return column->format == GW_COLUMN_POINT || column->format == GW_COLUMN_CELL ? 2 : 1;
}

static bool is_absent(const void *message, const gw_column *column)
{
    const char *field = column->counts_field ? column->counts_field : column->field;
    return column->is_optional && gw_message_get_array(message, field).count == 0;
}

static bool is_valid_column(const void *message, const gw_column *column, size_t item_count)
{
    uint64_t value_count = item_count;
    if (column->counts_field) {
        gw_array_view counts = gw_message_get_array(message, column->counts_field);
        if (counts.count != item_count)
            return false;
        value_count = 0;
        for (size_t i = 0; i < item_count; i++)
            value_count += ((const uint32_t *)counts.values)[i];
    }
    return gw_message_get_array(message, column->field).count ==
           value_count * get_numbers_per_value(column);
}

bool gw_columns_are_valid(const void *message, const gw_column *columns, size_t item_count)
{
    for (const gw_column *column = columns; column->key; column++)
        if (!is_absent(message, column) && !is_valid_column(message, column, item_count))
            return false;
    return true;
}

json_t *gw_json_from_lower_case_enum(const char *name)
{
    if (strcmp(name, "UNSPECIFIED") == 0)
        return json_null();
    char text[32];
    snprintf(text, sizeof text, "%s", name);
    for (char *character = text; *character; character++)
        *character = (char)tolower((unsigned char)*character);
    return json_string_nocheck(text);
}

static json_t *convert_value(const column_reader *reader, size_t index)
{
    const gw_column *column = reader->column;
    const void *values = reader->array.values;
    if (column->format == GW_COLUMN_FLOAT)
        return gw_json_from_float(((const float *)values)[index]);
    if (column->format == GW_COLUMN_POINT)
        return gw_json_from_point((const float *)values + 2 * index);
    if (column->format == GW_COLUMN_CELL)
        return gw_json_from_cell((const int32_t *)values + 2 * index);
    uint32_t integer = reader->array.has_bytes ? ((const uint8_t *)values)[index]
                                               : ((const uint32_t *)values)[index];
    if (column->format == GW_COLUMN_INTEGER)
        return json_integer(integer);
    if (column->format == GW_COLUMN_FLAG)
        return json_boolean(integer);
    const char *name = gw_get_enum_name(column->enum_type, (int)integer);
    return column->format == GW_COLUMN_ENUM ? json_string_nocheck(name)
                                            : gw_json_from_lower_case_enum(name);
}

static json_t *convert_list(const column_reader *reader, size_t first_index, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = gw_json_append(list, convert_value(reader, first_index + i));
    return list;
}

static json_t *convert_item(const void *message, column_reader *readers, size_t reader_count,
                            size_t index)
{
    json_t *object = json_object();
    for (column_reader *reader = readers; reader < readers + reader_count; reader++) {
        size_t first_index = reader->next_index;
        reader->next_index += reader->counts ? reader->counts[index] : 1;
        if (reader->column->is_present && !reader->column->is_present(message, index))
            continue;
        object =
            gw_json_set(object, reader->column->key,
                        reader->counts ? convert_list(reader, first_index, reader->counts[index])
                                       : convert_value(reader, first_index));
    }
    return object;
}

json_t *gw_columns_to_json(const void *message, const gw_column *columns, size_t item_count)
{
    column_reader readers[MAX_COLUMNS];
    size_t reader_count = 0;
    for (const gw_column *column = columns; column->key; column++) {
        if (is_absent(message, column))
            continue;
        assert(reader_count < MAX_COLUMNS);
        column_reader *reader = &readers[reader_count++];
        *reader = (column_reader){column, .array = gw_message_get_array(message, column->field)};
        if (column->counts_field)
            reader->counts = gw_message_get_array(message, column->counts_field).values;
    }
    json_t *items = json_array();
    for (size_t i = 0; i < item_count; i++)
        items = gw_json_append(items, convert_item(message, readers, reader_count, i));
    return items;
}
