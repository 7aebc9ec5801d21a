#include "index/distances.h"

#include "index/decoded_column.h"

#include <math.h>

/* A little less than the truth, so that rounding never rules out a place. */
#define KILOMETRES_PER_DEGREE 111.0

placed_offers placed_offers_of(const segment *offers, field which, arena *pool)
{
    placed_offers made = {.values = segment_column(offers, which)};

    made.points = decoded_points(offers, &made.values, pool);
    return made;
}

/* Most places are ruled out by their latitude, with no sine. */
static double distance_to(geo_point place, geo_circle around)
{
    double at_least = fabs(place.latitude - around.centre.latitude) * KILOMETRES_PER_DEGREE;

    return at_least <= around.kilometres ? geo_kilometres_between(around.centre, place) : INFINITY;
}

double placed_offers_distance(const placed_offers *self, size_t offer_number, geo_circle around)
{
    const column *values = &self->values;
    double least = INFINITY;

    if (values->dense != NULL)
        return distance_to(self->points[values->dense[offer_number]], around);
    for (size_t at = column_seek(values, 0, offer_number);
         at < values->sparse_count && values->sparse_offers[at] == offer_number; at++)
        least = fmin(least, distance_to(self->points[values->sparse_values[at] + 1], around));
    return least;
}
