/// An arctangent of our own, since those of C libraries differ in their last bits.
#pragma once

#include "base/numbers.h"

/// `atan2(dy, dx)` to within a float's rounding, for any vector but zero. It has no branches.
static inline float gw_get_heading(double dx, double dy)
{
    static const double quarter_turn = 1.57079632679489661923;
    static const double tan_sixteenth_turn = 0.41421356237309504880;
    // By 2 * (dx < 0) + (|dy| > |dx|): the nearest axis, and which way the angle lies from it.
    static const double axes[] = {0, 1, 2, 1};
    static const double signs[] = {1, -1, -1, 1};

    double abs_x = fabs(dx);
    double abs_y = fabs(dy);
    double small = abs_x < abs_y ? abs_x : abs_y;
    double large = abs_x > abs_y ? abs_x : abs_y;
    // Measuring from the diagonal when that is nearer keeps the series short.
    double diagonal = small > large * tan_sixteenth_turn;
    double ratio = (small - diagonal * large) / (large + diagonal * small);
    double square = ratio * ratio;
    double fourth = square * square;
    double plus = 1 + fourth * (1.0 / 5 + fourth * (1.0 / 9 + fourth * (1.0 / 13)));
    double minus = 1.0 / 3 + fourth * (1.0 / 7 + fourth * (1.0 / 11 + fourth * (1.0 / 15)));
    double angle = ratio * (plus - square * minus) + diagonal * (quarter_turn / 2);

    int octant = 2 * (dx < 0) + (abs_y > abs_x);
    return (float)copysign(axes[octant] * quarter_turn + signs[octant] * angle, dy);
}
