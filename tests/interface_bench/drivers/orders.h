/// Converts messages to the library's structs, which point into them. It validates nothing.
#pragma once

#include <gridwalk/frame.h>
#include <gridwalk/gridwalk.h>

/// Accepts null.
gw_mover convert_mover(const Gridwalk__V1__Mover *mover);

/// Accepts null.
gw_path_options convert_path_options(const Gridwalk__V1__PathOptions *options);

gw_area convert_area(const Gridwalk__V1__Area *area);

typedef struct order_list {
    gw_order *orders;
    size_t count;
    gw_path_options *options; ///< One for each group.
    gw_area *areas;           ///< One for each order.
} order_list;

order_list order_list_decode(const Gridwalk__V1__Tick *tick);

void order_list_free(order_list *list);
