/* Hours, days and longer stretches, on a time zone's clocks.
 *
 * A stretch is known by its start. An hour's is an instant, so that the hour which the clocks
 * repeat is two. Any other's is a wall time, so that a day is one however long it lasts. */
#ifndef AISLE_BASE_CALENDAR_H
#define AISLE_BASE_CALENDAR_H

#include "base/buffer.h"
#include "base/time_zone.h"

typedef enum calendar_unit {
    CALENDAR_HOUR,
    CALENDAR_DAY,
    CALENDAR_WEEK, /* from Monday */
    CALENDAR_MONTH,
    CALENDAR_QUARTER,
    CALENDAR_YEAR,
    CALENDAR_UNIT_COUNT,
} calendar_unit;

typedef struct calendar {
    calendar_unit unit;
    const time_zone *zone;
} calendar;

const char *calendar_unit_name(calendar_unit unit);

/* The start of the stretch that holds the instant. The instants from it to before *same_until are
 * all in that one. */
int64_t calendar_find(int64_t *same_until, calendar stretches, int64_t instant);

/* The same for a time on the zone's clocks. */
int64_t calendar_find_wall(calendar stretches, int64_t wall);

int64_t calendar_next(calendar stretches, int64_t start);

/* `2027-06-01T13:00:00+02:00` for an hour, and otherwise the first day: `2027-06-01`. */
void calendar_write(buffer *out, calendar stretches, int64_t start);

#endif
