#include "base/calendar.h"

#include "base/clock.h"

enum {
    DAYS_PER_WEEK = 7,
    FIRST_MONDAY = 4 * SECONDS_PER_DAY, /* of 1970 */
    TM_FIRST_YEAR = 1900,
    QUARTER_HOUR = SECONDS_PER_HOUR / 4,
};

static const int months_in[CALENDAR_UNIT_COUNT] = {
    [CALENDAR_MONTH] = 1, [CALENDAR_QUARTER] = 3, [CALENDAR_YEAR] = 12};

const char *calendar_unit_name(calendar_unit unit)
{
    static const char *const names[] = {"hour", "day", "week", "month", "quarter", "year"};

    return names[unit];
}

/* Never negative, also before 1970. */
static int64_t remainder_of(int64_t time, int64_t length)
{
    return (time % length + length) % length;
}

static struct tm parts_of(int64_t wall)
{
    struct tm parts;

    ASSERT(gmtime_r(&(time_t){(time_t)wall}, &parts) != NULL);
    return parts;
}

/* The start of the months that hold the time, or of so many such stretches later. */
static int64_t start_of_months(int64_t wall, int months, int later)
{
    struct tm parts = parts_of(wall);
    int first = (parts.tm_mon / months + later) * months;

    return timegm(&(struct tm){.tm_year = parts.tm_year, .tm_mon = first, .tm_mday = 1});
}

int64_t calendar_find_wall(calendar stretches, int64_t wall)
{
    switch (stretches.unit) {
    case CALENDAR_HOUR:
        return time_zone_to_instant(stretches.zone, wall) - remainder_of(wall, SECONDS_PER_HOUR);
    case CALENDAR_DAY:
        return wall - remainder_of(wall, SECONDS_PER_DAY);
    case CALENDAR_WEEK:
        return wall - remainder_of(wall - FIRST_MONDAY, (int64_t)DAYS_PER_WEEK * SECONDS_PER_DAY);
    default:
        return start_of_months(wall, months_in[stretches.unit], 0);
    }
}

int64_t calendar_find(int64_t *same_until, calendar stretches, int64_t instant)
{
    bool is_hour = stretches.unit == CALENDAR_HOUR;
    int64_t length = is_hour ? SECONDS_PER_HOUR : SECONDS_PER_DAY;
    int64_t wall = time_zone_to_wall(stretches.zone, instant);
    int64_t left = length - remainder_of(wall, length);

    /* No zone's clocks change twice in a day. */
    bool is_steady = time_zone_to_wall(stretches.zone, instant + left - 1) == wall + left - 1;

    *same_until = instant + (is_steady ? left : 1);
    return is_hour ? instant + left - length : calendar_find_wall(stretches, wall);
}

int64_t calendar_next(calendar stretches, int64_t start)
{
    int64_t next = start;
    int64_t unused;

    switch (stretches.unit) {
    case CALENDAR_HOUR:
        /* Some clocks change by half an hour. */
        for (int64_t later = start + QUARTER_HOUR; next <= start; later += QUARTER_HOUR)
            next = calendar_find(&unused, stretches, later);
        return next;
    case CALENDAR_DAY:
        return start + SECONDS_PER_DAY;
    case CALENDAR_WEEK:
        return start + (int64_t)DAYS_PER_WEEK * SECONDS_PER_DAY;
    default:
        return start_of_months(start, months_in[stretches.unit], 1);
    }
}

void calendar_write(buffer *out, calendar stretches, int64_t start)
{
    bool is_hour = stretches.unit == CALENDAR_HOUR;
    int64_t wall = is_hour ? time_zone_to_wall(stretches.zone, start) : start;
    int offset = abs((int)(wall - start));
    struct tm parts = parts_of(wall);

    buffer_printf(out, "%04d-%02d-%02d", parts.tm_year + TM_FIRST_YEAR, parts.tm_mon + 1,
                  parts.tm_mday);
    if (is_hour)
        buffer_printf(out, "T%02d:%02d:00%c%02d:%02d", parts.tm_hour, parts.tm_min,
                      wall < start ? '-' : '+', offset / SECONDS_PER_HOUR,
                      offset % SECONDS_PER_HOUR / SECONDS_PER_MINUTE);
}
