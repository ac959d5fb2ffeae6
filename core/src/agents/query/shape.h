/// The shapes of `gw_agents_find`, and whether a disc touches them.
#pragma once

#include <gridwalk/query.h>

typedef struct gw_unit_vector {
    double x, y;
} gw_unit_vector;

typedef struct gw_query_shape {
    enum { GW_QUERY_CIRCLE, GW_QUERY_SECTOR, GW_QUERY_RECTANGLE } type;
    gw_point centre;
    double radius, half_width;
    gw_unit_vector axis;
    gw_unit_vector edge; ///< Of a sector, in the frame of `axis`.
} gw_query_shape;

/// Validates the geometry of `options`. GW_OK or an error.
gw_status gw_init_query_shape(gw_query_shape *shape, gw_point centre,
                              const gw_find_options *options);

/// The radius of the circle about the centre that encloses `shape`.
double gw_get_bounding_radius(const gw_query_shape *shape);

/// Whether a disc touches a sector or a rectangle, given that it touches the bounding circle.
bool gw_shape_touches_disc(const gw_query_shape *shape, gw_point position, double radius);
