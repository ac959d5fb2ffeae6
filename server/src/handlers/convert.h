/// Converts between the schema's messages and the core's structs. The core validates the values.
#pragma once

#include "request/context.h"

/// Accepts null.
static inline gw_mover mover_from_wire(const Gridwalk__V1__Mover *mover)
{
    if (!mover)
        return (gw_mover){};
    return (gw_mover){mover->size, mover->flies, (gw_diagonals)mover->diagonals};
}

/// Accepts null.
[[nodiscard]] status_code path_options_from_wire(request_context *self,
                                                 const Gridwalk__V1__PathOptions *message,
                                                 gw_path_options *options);

/// Null, or an odd number of coordinates, gives an empty area, which the core rejects.
gw_area area_from_wire(const Gridwalk__V1__Area *message);

void area_to_wire(const gw_area *area, Gridwalk__V1__Area *message);

gw_link link_from_wire(const Gridwalk__V1__Link *message);

void link_to_wire(const gw_link *link, Gridwalk__V1__Link *message);
