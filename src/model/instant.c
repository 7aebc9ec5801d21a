#include "model/instant.h"

#define START_OF_YEAR_1 (-62135596800)
#define START_OF_YEAR_10000 253402300800

/* What follows the seconds of `13:00:00.25`. */
static slice find_fraction(slice written)
{
    const char *colon = memchr(written.data, ':', written.length);
    slice rest = slice_after(written, colon != NULL ? (size_t)(colon - written.data) : SIZE_MAX);
    size_t start = strlen(":00:00.");
    size_t end = start;

    if (rest.length <= start || rest.data[strlen(":00")] != ':' ||
        (rest.data[start - 1] != '.' && rest.data[start - 1] != ','))
        return SLICE("");
    while (end < rest.length && ascii_is_digit(rest.data[end]))
        end++;
    return slice_after(slice_first(rest, end), start);
}

instant instant_of(moment time, slice written, const time_zone *zone)
{
    int64_t seconds = moment_seconds(time);

    if (moment_kind_of(time) != MOMENT_INSTANT)
        seconds = time_zone_to_instant(zone, seconds);
    return (instant){seconds, find_fraction(written)};
}

bool instant_write(buffer *out, instant time)
{
    slice fraction = slice_first(time.fraction, INSTANT_MOST_DECIMALS);

    if (time.seconds < START_OF_YEAR_1 || time.seconds >= START_OF_YEAR_10000)
        return false;
    while (fraction.length > 0 && fraction.data[fraction.length - 1] == '0')
        fraction.length--;
    moment_write(out, moment_make(time.seconds, MOMENT_LOCAL));
    if (fraction.length > 0)
        buffer_append_byte(out, '.');
    buffer_append(out, fraction);
    buffer_append_byte(out, 'Z');
    return true;
}
