#include "model/geo_point.h"

#include <math.h>

#define MEAN_RADIUS_KM 6371.0088
#define RADIANS_PER_DEGREE (M_PI / 180)

enum { MOST_LATITUDE = 90, MOST_LONGITUDE = 180, MOST_CHARACTERS = 64 };

/* strtod would also take `nan` and `0x10`, and is several times slower. */
static bool parse_degrees(double *out, slice text, double most)
{
    bool is_negative = slice_starts_with(text, SLICE("-"));
    size_t start = is_negative || slice_starts_with(text, SLICE("+"));
    bool has_point = false;
    double digits = 0;
    double scale = 1;

    for (size_t i = start; i < text.length; i++) {
        if (text.data[i] == '.' && !has_point) {
            has_point = true;
            continue;
        }
        if (!ascii_is_digit(text.data[i]))
            return false;
        digits = digits * 10 + (text.data[i] - '0');
        scale *= has_point ? 10 : 1;
    }
    *out = (is_negative ? -digits : digits) / scale;
    return text.length > start + has_point && text.length <= MOST_CHARACTERS && fabs(*out) <= most;
}

bool geo_point_parse(geo_point *out, slice text)
{
    slice latitude;

    return slice_split(&latitude, &text, ',') &&
           parse_degrees(&out->latitude, slice_trim(latitude), MOST_LATITUDE) &&
           parse_degrees(&out->longitude, slice_trim(text), MOST_LONGITUDE);
}

static double haversine(double degrees)
{
    double sine = sin(degrees * RADIANS_PER_DEGREE / 2);

    return sine * sine;
}

double geo_kilometres_between(geo_point from, geo_point to)
{
    double across = cos(from.latitude * RADIANS_PER_DEGREE) * cos(to.latitude * RADIANS_PER_DEGREE);
    double sum =
        haversine(to.latitude - from.latitude) + across * haversine(to.longitude - from.longitude);

    return 2 * MEAN_RADIUS_KM * asin(sqrt(fmin(sum, 1)));
}
