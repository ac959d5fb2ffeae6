#include "agents/query/shape.h"

#include "base/numbers.h"

constexpr double PI = 3.14159265358979323846;

/// The cosine and sine of `angle` by their Taylor series: those of C libraries differ in their last
/// bits. The float nearest to a multiple of a right angle gives that axis exactly.
static gw_unit_vector get_direction(float angle)
{
    enum { LAST_ORDER = 18 };
    double reduced = fmod(angle, 2 * PI);
    double quarter_turns = floor(reduced / (PI / 2) + 0.5);
    double x = (float)(quarter_turns * (PI / 2)) == angle ? 0 : reduced - quarter_turns * (PI / 2);
    double cosine = 1;
    double sine = 1;
    for (int order = LAST_ORDER; order > 0; order -= 2) {
        cosine = 1 - cosine * x * x / (order * (order - 1));
        sine = 1 - sine * x * x / (order * (order + 1));
    }
    sine *= x;
    const gw_unit_vector rotations[] = {
        {cosine, sine}, {-sine, cosine}, {-cosine, -sine}, {sine, -cosine}};
    return rotations[(int)quarter_turns & 3];
}

static gw_status check_shape(gw_point centre, const gw_find_options *options)
{
    if (!gw_point_is_finite(centre) || !isfinite(options->heading))
        return GW_NOT_FINITE;
    gw_status status = gw_check_non_negative(options->radius);
    if (status == GW_OK)
        status = gw_check_non_negative(options->half_angle);
    if (status == GW_OK)
        status = gw_check_non_negative(options->width);
    return status == GW_OK && options->half_angle > 0 && options->width > 0 ? GW_BAD_RANGE : status;
}

gw_status gw_init_query_shape(gw_query_shape *shape, gw_point centre,
                              const gw_find_options *options)
{
    *shape = (gw_query_shape){
        .centre = centre, .radius = options->radius, .half_width = options->width / 2.0};
    gw_status status = check_shape(centre, options);
    if (status != GW_OK)
        return status;
    if (options->width > 0) {
        shape->type = GW_QUERY_RECTANGLE;
    } else if (options->half_angle > 0 && options->half_angle < PI) {
        shape->type = GW_QUERY_SECTOR;
        shape->edge = get_direction(options->half_angle);
    }
    if (shape->type != GW_QUERY_CIRCLE)
        shape->axis = get_direction(options->heading);
    return GW_OK;
}

double gw_get_bounding_radius(const gw_query_shape *shape)
{
    // The factor keeps a rectangle's far corners inside despite rounding.
    return shape->type == GW_QUERY_RECTANGLE
               ? gw_length(shape->radius, shape->half_width) * (1 + FLT_EPSILON)
               : shape->radius;
}

bool gw_shape_touches_disc(const gw_query_shape *shape, gw_point position, double radius)
{
    // In the frame of the axis. Both shapes are symmetric about it.
    double dx = (double)position.x - shape->centre.x;
    double dy = (double)position.y - shape->centre.y;
    double x = dx * shape->axis.x + dy * shape->axis.y;
    double y = fabs(dy * shape->axis.x - dx * shape->axis.y);
    if (shape->type == GW_QUERY_RECTANGLE)
        return gw_length(x - gw_clamp_double(x, 0, shape->radius),
                         y - gw_clamp_double(y, 0, shape->half_width)) <= radius;
    gw_unit_vector edge = shape->edge;
    if (y * edge.x <= x * edge.y)
        return true;
    double projection = gw_clamp_double(x * edge.x + y * edge.y, 0, shape->radius);
    return gw_length(x - projection * edge.x, y - projection * edge.y) <= radius;
}
