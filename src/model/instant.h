/* The value of a field that is declared as a time: a point in UTC, to the nanosecond. */
#ifndef AISLE_MODEL_INSTANT_H
#define AISLE_MODEL_INSTANT_H

#include "base/time_zone.h"
#include "model/moment.h"

enum { INSTANT_MOST_DECIMALS = 9 };

typedef struct instant {
    int64_t seconds;
    slice fraction; /* the digits after the point */
} instant;

/* A date or a wall-clock time is in the zone. The fraction is borrowed from `written`, the text
 * that the moment was read from. */
instant instant_of(moment time, slice written, const time_zone *zone);

/* As in `2027-06-01T11:00:00.25Z`. False outside the years 1 to 9999. */
bool instant_write(buffer *out, instant time);

#endif
