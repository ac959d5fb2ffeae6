#include "handlers/orders.h"

#include "base/work_costs.h"
#include "handlers/columns.h"
#include "handlers/convert.h"

#include <gridwalk/order_schema.h>

#include <string.h>

/// The column of an OrderGroup for one of GW_ORDER_FIELDS.
typedef struct order_column {
    const gw_order_field *field;
    const uint8_t *values;
    size_t size; ///< In numbers.
} order_column;

/// Writes the columns of `group` that are not empty, and returns their fields as a mask.
static uint32_t find_columns(const Gridwalk__V1__OrderGroup *group,
                             order_column columns[GW_ORDER_FIELD_COUNT], size_t *column_count)
{
#define REPEATED(column) (const uint8_t *)group->column, group->n_##column
#define VALUES_INTEGER REPEATED
#define VALUES_NUMBER REPEATED
#define VALUES_AMOUNT REPEATED
#define VALUES_DURATION REPEATED
#define VALUES_POINT REPEATED
#define VALUES_FLAG(column) group->column.data, group->column.len
#define ADD_COLUMN(NAME, member, column, kind, presence)                                           \
    columns[count] =                                                                               \
        (order_column){gw_get_order_field(GW_FIELD_INDEX_##NAME), VALUES_##kind(column)};          \
    if (columns[count].size && (GW_FIELD_##NAME & single_fields)) {                                \
        fields |= GW_FIELD_##NAME;                                                                 \
        count++;                                                                                   \
    }
    // With `counts`, the column `points` holds a list for each order.
    uint32_t single_fields = group->n_counts ? ~GW_FIELD_POINT : UINT32_MAX;
    uint32_t fields = 0;
    size_t count = 0;
    GW_ORDER_FIELDS(ADD_COLUMN)
    *column_count = count;
    return fields | (group->n_counts ? GW_FIELD_POINTS : 0) | (group->n_areas ? GW_FIELD_AREA : 0);
}

/// Returns the column of the lowest field in the mask `fields`.
static const char *get_column_name(uint32_t fields)
{
    size_t index = (size_t)__builtin_ctz(fields);
    if (index < GW_ORDER_FIELD_COUNT)
        return gw_get_order_field(index)->column;
    return fields & GW_FIELD_POINTS ? "counts" : "areas";
}

/// Returns null if the core has no such type.
static const gw_order_schema *get_schema(const Gridwalk__V1__OrderGroup *group)
{
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the callee checks the range.
    return gw_get_order_schema((gw_order_type)group->type);
}

static size_t count_orders(const Gridwalk__V1__OrderGroup *group)
{
    const gw_order_schema *schema = get_schema(group);
    return schema && schema->subject == GW_SUBJECT_NOTHING ? group->n_areas : group->n_ids;
}

/// Ignoring a column would let the caller believe that, for example, a move has set a speed.
static status_code check_fields(request_context *self, const gw_order_schema *schema,
                                uint32_t fields, size_t order_count)
{
    uint32_t extra_fields = fields & ~(schema->required_fields | schema->optional_fields);
    uint32_t missing_fields = order_count ? schema->required_fields & ~fields : 0;
    if (missing_fields)
        return request_fail(self, STATUS(BAD_REQUEST), "%s orders require the column %s",
                            schema->name, get_column_name(missing_fields));
    if (extra_fields)
        return request_fail(self, STATUS(BAD_REQUEST), "%s orders take no %s", schema->name,
                            get_column_name(extra_fields));
    return GW_OK;
}

static status_code check_sizes(request_context *self, const Gridwalk__V1__OrderGroup *group,
                               const order_column *columns, size_t column_count)
{
    size_t order_count = count_orders(group);
    const struct {
        const char *name;
        size_t size;
    } other_columns[] = {{"ids", group->n_ids},
                         {"tags", group->n_tags},
                         {"counts", group->n_counts},
                         {"areas", group->n_areas}};
    status_code status = GW_OK;
    for (size_t i = 0; i < COUNT_OF(other_columns) && status == GW_OK; i++)
        if (other_columns[i].size)
            status =
                check_column_size(self, other_columns[i].name, other_columns[i].size, order_count);
    for (size_t i = 0; i < column_count && status == GW_OK; i++)
        status = check_column_size(self, columns[i].field->column, columns[i].size,
                                   order_count * (columns[i].field->kind == GW_KIND_POINT ? 2 : 1));
    if (status == GW_OK && group->n_counts)
        status = check_point_counts(self, group->counts, order_count, group->n_points);
    return status;
}

static void copy_value(const order_column *column, size_t index, gw_order *order)
{
    uint8_t *member = (uint8_t *)order + column->field->offset;
    if (column->field->size == sizeof(uint32_t))
        memcpy(member, column->values + index * sizeof(uint32_t), sizeof(uint32_t));
    else if (column->field->kind == GW_KIND_POINT)
        memcpy(member, column->values + index * sizeof(gw_point), sizeof(gw_point));
    else
        *(bool *)member = column->values[index];
}

static status_code fill_orders(request_context *self, const Gridwalk__V1__OrderGroup *group,
                               const order_column *columns, size_t column_count, gw_order *orders)
{
    size_t order_count = count_orders(group);
    gw_path_options *options =
        group->options ? REQUEST_NEW_ARRAY(self, gw_path_options, 1) : nullptr;
    gw_area *areas = group->n_areas ? REQUEST_NEW_ARRAY(self, gw_area, order_count) : nullptr;
    if (self->arena.failed)
        return GW_OUT_OF_MEMORY;
    gw_order shared = {
        .type = (gw_order_type)group->type, .terrain = (uint8_t)group->terrain, .options = options};
    for (size_t i = 0; i < column_count; i++)
        if (columns[i].field->presence_offset)
            *((bool *)&shared + columns[i].field->presence_offset) = true;

    const gw_point *next_point = (const gw_point *)group->points;
    for (size_t i = 0; i < order_count; i++) {
        gw_order *order = &orders[i];
        *order = shared;
        order->id = group->n_ids ? group->ids[i] : 0;
        order->tag = group->n_tags ? group->tags[i] : 0;
        for (size_t k = 0; k < column_count; k++)
            copy_value(&columns[k], i, order);
        if (areas) {
            areas[i] = area_from_wire(group->areas[i]);
            order->area = &areas[i];
        }
        if (group->n_counts && group->counts[i]) {
            order->points = next_point;
            order->point_count = group->counts[i];
            next_point += order->point_count;
        }
    }
    return options ? path_options_from_wire(self, group->options, options) : GW_OK;
}

static status_code decode_group(request_context *self, const Gridwalk__V1__OrderGroup *group,
                                gw_order *orders)
{
    const gw_order_schema *schema = get_schema(group);
    if (group->type == GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_RESTORE || group->snapshot)
        return request_fail(self, STATUS(BAD_REQUEST),
                            "a tick with a snapshot must have only RESTORE groups");
    if (!schema)
        return request_fail(self, GW_BAD_ENUM, "%d is not an OrderType", (int)group->type);
    if (group->terrain >= GW_TERRAIN_COUNT)
        return request_fail(self, GW_BAD_TERRAIN, "terrain must be at most 255, not %u",
                            group->terrain);
    order_column columns[GW_ORDER_FIELD_COUNT];
    size_t column_count = 0;
    uint32_t fields = find_columns(group, columns, &column_count);
    status_code status = check_fields(self, schema, fields, count_orders(group));
    if (status == GW_OK)
        status = check_sizes(self, group, columns, column_count);
    return status == GW_OK ? fill_orders(self, group, columns, column_count, orders) : status;
}

status_code decode_orders(request_context *self, const Gridwalk__V1__Tick *message, gw_tick *tick)
{
    tick->order_count = 0;
    for (size_t i = 0; i < message->n_orders; i++)
        tick->order_count += count_orders(message->orders[i]);
    status_code status = request_admit_batch(self, tick->order_count, WORK_PER_ORDER);
    if (status != GW_OK)
        return status;
    gw_order *orders = REQUEST_NEW_ARRAY(self, gw_order, tick->order_count);
    tick->orders = orders;
    status = request_get_memory_status(self);
    for (size_t i = 0; i < message->n_orders && status == GW_OK; i++) {
        status = decode_group(self, message->orders[i], orders);
        orders += count_orders(message->orders[i]);
    }
    return status;
}

status_code check_restore_group(request_context *self, const Gridwalk__V1__OrderGroup *group)
{
    order_column columns[GW_ORDER_FIELD_COUNT];
    size_t column_count = 0;
    if (group->type == GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_RESTORE && group->snapshot &&
        !group->n_ids && !group->n_tags && !find_columns(group, columns, &column_count))
        return GW_OK;
    return request_fail(self, STATUS(BAD_REQUEST),
                        "in a tick that restores, every group must be a RESTORE with a snapshot "
                        "and no column");
}
