#include "handlers/convert.h"

#include "handlers/columns.h"

status_code path_options_from_wire(request_context *self, const Gridwalk__V1__PathOptions *message,
                                   gw_path_options *options)
{
    *options = (gw_path_options){};
    if (!message)
        return GW_OK;
    *options = (gw_path_options){
        .mover = mover_from_wire(message->mover),
        .shape = (gw_shape)message->shape,
        .partial = message->partial,
        .need_sight = message->need_sight,
        .stop_range = message->stop_range,
        .snap = message->snap,
        .max_cost = message->max_cost,
        .max_points = message->max_points,
        .avoid = (const gw_cell *)message->avoid,
        .avoid_count = message->n_avoid / 2,
    };
    return check_item_size(self, "avoid", message->n_avoid, 2);
}

gw_area area_from_wire(const Gridwalk__V1__Area *message)
{
    if (!message || message->n_cells % 2 != 0)
        return (gw_area){};
    return (gw_area){{message->x, message->y, message->width, message->height},
                     (const gw_cell *)message->cells,
                     message->n_cells / 2};
}

void area_to_wire(const gw_area *area, Gridwalk__V1__Area *message)
{
    SET_COLUMN(message, cells, area->cells, 2 * area->cell_count);
    if (area->cell_count)
        return;
    message->x = area->rect.x;
    message->y = area->rect.y;
    message->width = area->rect.width;
    message->height = area->rect.height;
}

gw_link link_from_wire(const Gridwalk__V1__Link *message)
{
    return (gw_link){.id = message->id,
                     .from = {message->from_x, message->from_y},
                     .to = {message->to_x, message->to_y},
                     .cost = message->cost,
                     .one_way = message->one_way};
}

void link_to_wire(const gw_link *link, Gridwalk__V1__Link *message)
{
    message->id = link->id;
    message->from_x = link->from.x;
    message->from_y = link->from.y;
    message->to_x = link->to.x;
    message->to_y = link->to.y;
    message->cost = link->cost;
    message->one_way = link->one_way;
}
