/* How far a segment's offers are from a point, by the nearest of each one's places. */
#ifndef AISLE_INDEX_DISTANCES_H
#define AISLE_INDEX_DISTANCES_H

#include "index/segment.h"

typedef struct placed_offers {
    column values;
    const geo_point *points; /* as decoded_points gives them */
} placed_offers;

placed_offers placed_offers_of(const segment *offers, field which, arena *pool);

/* In kilometres. Infinite if the offer has no place, and may be so if none is in the circle. */
double placed_offers_distance(const placed_offers *self, size_t offer_number, geo_circle around);

#endif
