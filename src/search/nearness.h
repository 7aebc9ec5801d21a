/* The parameters `near`, `radius` and `near_field`. */
#ifndef AISLE_SEARCH_NEARNESS_H
#define AISLE_SEARCH_NEARNESS_H

#include "search/reading.h"

#define DISTANCE_NAME "distance"

typedef struct nearness {
    const geo_point *origin; /* NULL without `near` */
    field which;
    filter within; /* takes everything unless there is a radius */
} nearness;

/* *out lives in the reading's arena. */
status nearness_read(nearness *out, const reading *within, json_object *parameters, error *err);

/* STATUS_INVALID if the sort is by a distance, and there is no `near`. */
status nearness_check_sort(const nearness *self, const reading *within, field which, error *err);

/* Adds `distance_km` to the open object of a hit that has a place. */
void nearness_write(buffer *out, const nearness *self, const offer *item);

#endif
