#include "orders.h"

#include "driver.h"

#include <gridwalk/order_schema.h>

#include <stdlib.h>
#include <string.h>

gw_mover convert_mover(const Gridwalk__V1__Mover *mover)
{
    return mover ? (gw_mover){mover->size, mover->flies, (gw_diagonals)mover->diagonals}
                 : (gw_mover){};
}

gw_path_options convert_path_options(const Gridwalk__V1__PathOptions *options)
{
    if (!options)
        return (gw_path_options){};
    return (gw_path_options){
        convert_mover(options->mover),
        (gw_shape)options->shape,
        options->partial,
        options->need_sight,
        options->stop_range,
        options->snap,
        options->max_cost,
        options->max_points,
        (const gw_cell *)options->avoid,
        options->n_avoid / 2,
    };
}

gw_area convert_area(const Gridwalk__V1__Area *area)
{
    return (gw_area){.rect = {area->x, area->y, area->width, area->height}};
}

static void copy_field(gw_order *order, const gw_order_field *field, const void *value)
{
    memcpy((uint8_t *)order + field->offset, value, field->size);
    if (field->presence_offset)
        *((bool *)order + field->presence_offset) = true;
}

/// Copies item `index` of each non-empty column of GW_ORDER_FIELDS into `order`.
static void copy_fields(const Gridwalk__V1__OrderGroup *group, size_t index, gw_order *order)
{
#define SCALAR(column)                                                                             \
    if (group->n_##column)                                                                         \
        copy_field(order, field, &group->column[index]);
#define COPY_INTEGER SCALAR
#define COPY_NUMBER SCALAR
#define COPY_AMOUNT SCALAR
#define COPY_DURATION SCALAR
#define COPY_POINT(column)                                                                         \
    if (group->n_##column && !group->n_counts)                                                     \
        copy_field(order, field, &group->column[2 * index]);
#define COPY_FLAG(column)                                                                          \
    if (group->column.len)                                                                         \
        copy_field(order, field, &(bool){group->column.data[index]});
#define COPY_FIELD(NAME, member, column, kind, presence)                                           \
    field = gw_get_order_field(GW_FIELD_INDEX_##NAME);                                             \
    COPY_##kind(column)
    const gw_order_field *field = nullptr;
    GW_ORDER_FIELDS(COPY_FIELD)
}

static void add_group(order_list *list, const Gridwalk__V1__OrderGroup *group,
                      const gw_path_options *options)
{
    const gw_point *points = (const gw_point *)group->points;
    for (size_t i = 0; i < group->n_ids; i++, list->count++) {
        gw_order *order = &list->orders[list->count];
        *order = (gw_order){
            .type = (gw_order_type)group->type,
            .id = group->ids[i],
            .terrain = (uint8_t)group->terrain,
            .options = group->options ? options : nullptr,
        };
        copy_fields(group, i, order);
        if (group->n_counts) {
            order->points = points;
            order->point_count = group->counts[i];
            points += order->point_count;
        } else if (group->n_areas) {
            list->areas[list->count] = convert_area(group->areas[i]);
            order->area = &list->areas[list->count];
        }
    }
}

order_list order_list_decode(const Gridwalk__V1__Tick *tick)
{
    size_t count = 0;
    for (size_t i = 0; i < tick->n_orders; i++)
        count += tick->orders[i]->n_ids;
    order_list list = {.orders = driver_allocate(count, sizeof(gw_order)),
                       .options = driver_allocate(tick->n_orders, sizeof(gw_path_options)),
                       .areas = driver_allocate(count, sizeof(gw_area))};
    for (size_t i = 0; i < tick->n_orders; i++) {
        list.options[i] = convert_path_options(tick->orders[i]->options);
        add_group(&list, tick->orders[i], &list.options[i]);
    }
    return list;
}

void order_list_free(order_list *list)
{
    free(list->orders);
    free(list->options);
    free(list->areas);
}
